"""A simulated operator in front of two simulated cameras."""

import time
from functools import partial
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry

from ispace import topics
from ispace.files.placement import read_placement
from ispace.graph.layout import SIMULATED_CALIBRATION
from ispace.nodes.sim_robot import follow_odometry
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.ros.cameras_out import CameraPublishers
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.script import Script, World
from ispace.sim.studio import Studio, stereo_rig
from ispace_msgs.msg import GuardStatus, Postures, State

RATE = 15.0  # frames per second, which leaves room for everything on two cores
_START_WITHIN = 60.0  # seconds


class SimOperatorNode(IspaceNode):
    """Only pixels and CameraInfo leave it. It ends with 0 if the robot did as told, else 1."""

    def __init__(self) -> None:
        super().__init__("sim_operator")
        rig = stereo_rig(
            baseline=0.6, meeting_at=0.9, placement=read_placement(SIMULATED_CALIBRATION)
        )
        self._studio, self._world = Studio(rig), World()
        self._actor = Actor(Person(), np.array([0.0, 0.05, 0.9]))
        self._script = Script(self._actor, self._world, rig.scene, self.get_logger().info).run()
        self._cameras = CameraPublishers(self, topics.IMAGES, rig)
        self._started_at = time.monotonic()
        self._awaited = {topics.POSTURES, topics.STATE, topics.GUARD_STATUS, topics.ODOMETRY}
        for kind, topic, qos in (
            (Postures, topics.POSTURES, STREAM),
            (State, topics.STATE, LATCHED),
            (GuardStatus, topics.GUARD_STATUS, STREAM),
            (Odometry, topics.ODOMETRY, STREAM),
        ):
            self.create_subscription(kind, topic, partial(self._notice, topic), qos)
        self.every(1 / RATE, self._frame)

    def _notice(self, topic: str, message: Any) -> None:
        if topic != topics.POSTURES or not message.fault:
            self._awaited.discard(topic)
        if topic == topics.STATE:
            self._world.state, self._world.reason = message.state, message.reason
        elif topic == topics.ODOMETRY:
            follow_odometry(self._world.robot, message)

    def _frame(self) -> None:
        stamp, self._world.t = self.get_clock().now().to_msg(), time.monotonic() - self._started_at
        if not self._awaited:
            try:
                next(self._script)
            except StopIteration as end:
                self.exit_code = 0 if end.value else 1
        elif self._world.t > _START_WITHIN:
            self.get_logger().error(f"FAILED: nothing came on {', '.join(sorted(self._awaited))}")
            self.exit_code = 1
        self._cameras.publish(self._studio.images([self._actor.figure(self._world.t)]), stamp)
