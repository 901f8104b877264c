"""Follows the graph from outside, for nodes that only show what happens."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from nav_msgs.msg import Odometry

from ispace import topics
from ispace.nodes.sim_robot import follow_odometry
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.ros.conversions import read_postures
from ispace.sim.robot import Robot
from ispace_hand.postures import Postures
from ispace_msgs import msg

if TYPE_CHECKING:
    from ispace.ros.frames_in import FrameSubscription
    from ispace_vision.input.frames import Frame

_KEPT = 8  # frames
_PATH_POSES, _PATH_STEP = 600, 0.02  # metres between them


class GraphView:
    """The latest of everything. Until it is closed, it costs the other nodes a subscriber."""

    def __init__(
        self, node: IspaceNode, on_postures: Callable[[Postures, Any], None] | None = None
    ) -> None:
        self.state, self.reason = "disarmed", ""
        self.operator = 0
        self.velocity = (0.0, 0.0)
        self.goal: tuple[float, float] | None = None
        self.postures: deque[Postures] = deque(maxlen=_KEPT)
        self.path: deque[tuple[float, float, float]] = deque(maxlen=_PATH_POSES)  # x, y, heading
        self._node, self._notify = node, on_postures
        self._cameras: FrameSubscription | None = None
        self._subscriptions: list[Any] = []
        self.follow(msg.State, topics.STATE, self._on_state, LATCHED)
        self.follow(msg.Command, topics.COMMAND, self._on_command)
        self.follow(msg.Postures, topics.POSTURES, self._on_postures)

    def follow(
        self, kind: Any, topic: str, callback: Callable[[Any], None], qos: Any = STREAM
    ) -> None:
        """Subscribes until this is closed."""
        self._subscriptions.append(self._node.create_subscription(kind, topic, callback, qos))

    def watch_robot(self) -> None:
        """Keeps the robot's `path`, from its odometry."""
        self.follow(Odometry, topics.ODOMETRY, partial(self._on_odometry, Robot()))

    def watch_frames(
        self, settings: dict[str, Any], on_seen: Callable[["Frame", Postures], None]
    ) -> None:
        """Calls back with each frame and the postures that were found in it."""
        from ispace.ros.frames_in import FrameSubscription  # OpenCV costs memory until it is needed

        self._cameras = FrameSubscription(self._node, settings, on_seen)

    def close(self) -> None:
        """Unsubscribes from everything."""
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)
        if self._cameras:
            self._cameras.close()

    def _on_state(self, message: Any) -> None:
        self.state, self.reason = message.state, message.reason
        self.operator = message.operator_id

    def _on_command(self, message: Any) -> None:
        self.velocity = message.linear, message.angular
        self.goal = (float(message.goal[0]), float(message.goal[1])) if message.goal_id else None

    def _on_odometry(self, robot: Robot, message: Any) -> None:
        follow_odometry(robot, message)
        pose = round(robot.x, 3), round(robot.y, 3), round(robot.heading, 3)
        if len(self.path) > 1 and math.dist(self.path[-2][:2], pose[:2]) < _PATH_STEP:
            self.path[-1] = pose
        else:
            self.path.append(pose)

    def _on_postures(self, message: Any) -> None:
        self.postures.append(read_postures(message))
        if self._notify:
            self._notify(self.postures[-1], message.header)
        if self._cameras:
            self._cameras.add(self.postures[-1])
