"""Runs the simulated graph, and films it from the topics that any other node could read."""

from collections.abc import Callable, Sequence
from pathlib import Path

import rclpy
from rclpy.signals import SignalHandlerOptions

from ispace import topics
from ispace.files.media import writing_video
from ispace.graph.parameters import DEFAULTS
from ispace.graph.runner import Processes
from ispace.nodes.sim_operator import RATE
from ispace.overlay import draw_views, with_banner, with_path
from ispace.ros.base import IspaceNode
from ispace.ros.graph_view import GraphView
from ispace_guard.layout import NodeSpec
from ispace_guard.signals import interruptions
from ispace_hand.points import Array
from ispace_hand.postures import Postures
from ispace_msgs.msg import Gesture
from ispace_vision.input.frames import Frame


class _Filming(IspaceNode):
    def __init__(self, vision: NodeSpec, write: Callable[[Array], None]) -> None:
        super().__init__("demo", namespace=vision.namespace)
        self._write = write
        self._seen = GraphView(self)
        self._seen.watch_robot()
        self._seen.watch_frames(DEFAULTS | vision.parameters, self._film)
        self._seen.follow(
            Gesture,
            topics.GESTURE,
            lambda gesture: self.get_logger().info(f"recognised {gesture.name}"),
        )

    def _film(self, frame: Frame, postures: Postures) -> None:
        seen = self._seen
        picture = draw_views(with_path(frame, list(seen.path)), postures, seen.operator)
        self._write(with_banner(picture, seen.state, seen.reason, seen.velocity))


def run_demo(specs: Sequence[NodeSpec], video: Path) -> int:
    """Returns 0 if the robot did as told."""
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    with (
        interruptions() as interrupted,
        writing_video(video, RATE) as write,
        Processes(specs) as processes,
    ):
        node = _Filming(next(spec for spec in specs if spec.name == "vision"), write)
        while (code := processes.supervise()) is None and not interrupted.is_set():
            rclpy.spin_once(node, timeout_sec=0.05)
        finished = processes.running["sim_operator"].poll() == 0
        node.destroy_node()
    rclpy.shutdown()
    print(f"The robot {'did' if finished else 'did not do'} as told. The video is {video}.")
    return 0 if finished else code or 1
