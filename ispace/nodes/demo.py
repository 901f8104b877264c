"""Runs the simulated graph, and films it from the topics that any other node could read."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rclpy
from nav_msgs.msg import Odometry
from rclpy.signals import SignalHandlerOptions

from ispace import topics
from ispace.files.media import writing_video
from ispace.graph.layout import NodeSpec
from ispace.graph.runner import Processes, interruptions
from ispace.nodes.base import STREAM, IspaceNode
from ispace.nodes.sim_operator import RATE
from ispace.nodes.sim_robot import follow_odometry
from ispace.nodes.spectator import Spectator
from ispace.overlay import draw_path, draw_views, with_banner
from ispace.sim.robot import Robot
from ispace_hand.points import Array
from ispace_hand.postures import Postures
from ispace_msgs.msg import Gesture
from ispace_vision.finder import Frame


class _Filming(IspaceNode):
    def __init__(self, vision: NodeSpec, write: Callable[[Array], None]) -> None:
        super().__init__("demo", namespace=vision.namespace)
        self._write, self._robot = write, Robot()
        self._path = [(0.0, 0.0, 0.0)]
        self._goal: Sequence[float] | None = None
        self._seen = Spectator(self)
        self._seen.watch_frames(vision.parameters, self._film)
        self.create_subscription(
            Odometry, topics.ODOMETRY, partial(follow_odometry, self._robot), STREAM
        )
        self.create_subscription(Gesture, topics.GESTURE, self._on_gesture, STREAM)

    def _on_gesture(self, message: Any) -> None:
        self.get_logger().info(f"recognised {message.name}")

    def _film(self, frame: Frame, postures: Postures) -> None:
        seen, robot = self._seen, self._robot
        self._path.append((robot.x, robot.y, robot.heading))
        self._goal = seen.goal or self._goal
        picture = np.hstack(
            [draw_views(frame, postures.postures), draw_path(self._path, self._goal)]
        )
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
        while (code := processes.exit_code()) is None and not interrupted.is_set():
            rclpy.spin_once(node, timeout_sec=0.05)
        finished = processes.running["sim_operator"].poll() == 0
        node.destroy_node()
    rclpy.shutdown()
    print(f"The robot {'did' if finished else 'did not do'} as told. The video is {video}.")
    return 0 if finished else code or 1
