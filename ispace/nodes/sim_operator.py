"""Simulated people in a simulated room, before its four cameras."""

import math
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.time import Time
from std_msgs.msg import Empty, String

from ispace import topics
from ispace.nodes.sim_robot import follow_odometry
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.ros.cameras_out import CameraOutlet
from ispace.ros.stepping import Stepping, until
from ispace.sim.room import Renderer, exposures, furnished_room
from ispace.sim.script import Script, World
from ispace_gestures.engagement import State
from ispace_gestures.faults import STALE_AFTER
from ispace_gestures.gesturebase import STOP
from ispace_guard.link import SILENCE_LIMIT
from ispace_hand.points import Array
from ispace_msgs import msg
from ispace_vision.geometry.camera_info import info_from_lens

RATE = 15.0  # pictures of each camera per simulated second
_EPOCH = 1.0  # seconds, since ROS takes a time of 0 for none
_ROBOT_WITHIN = 60.0  # seconds


class SimOperatorNode(IspaceNode):
    """Only pixels and CameraInfo leave it. It ends with 0 if the robot did as told, else 1.

    It plays no faster than real time, and waits for each picture's result.
    """

    def __init__(self) -> None:
        super().__init__("sim_operator")
        self._room = furnished_room()
        self._renderer = Renderer(self._room)
        self._world = World()
        self._script = Script(self._world, self.get_logger().info)
        self._outlets = [
            CameraOutlet(self, name, f"{name}/image_raw", info_from_lens(camera))
            for name, camera in zip(self._room.names, self._room.rig.cameras, strict=True)
        ]
        self._has_odometry = False
        self._guard_status: Any = None
        self.create_subscription(msg.State, topics.STATE, self._on_state, LATCHED)
        self.create_subscription(msg.Gesture, topics.GESTURE, self._on_gesture, STREAM)
        self.create_subscription(msg.GuardStatus, topics.GUARD_STATUS, self._on_guard, STREAM)
        self.create_subscription(Odometry, topics.ODOMETRY, self._on_odometry, STREAM)
        self.create_subscription(Empty, topics.STOP, self._on_stop, STREAM)
        self.create_subscription(String, topics.LABEL, self._on_label, STREAM)
        self._stepping = Stepping(self)
        self._stepping.run(self._play())

    def _play(self) -> Iterator[None]:
        publishers = [each for outlet in self._outlets for each in outlet.publishers]
        yield from self._stepping.handshake(publishers)
        for outlet in self._outlets:
            outlet.publish(None, Time(seconds=_EPOCH).to_msg())
        deadline = time.monotonic() + _ROBOT_WITHIN
        while not self._has_odometry:
            if time.monotonic() > deadline:
                self.get_logger().error(f"FAILED: nothing came on {topics.ODOMETRY}")
                self.exit_code = 1
                return
            yield
        yield from self._perform()

    def _perform(self) -> Iterator[None]:
        acting = self._script.run()
        step: Iterator[None] = iter(())
        offset = -math.inf  # from the scene's time to the steady clock
        sent_at: dict[int, float] = {}
        for camera, t in exposures(len(self._outlets), RATE):
            self._world.t = t
            try:
                next(acting)
            except StopIteration as end:
                self.exit_code = 0 if end.value else 1
                return
            image = self._render(camera, t)  # while the nodes still work on the picture before
            yield from step
            now = time.monotonic()
            offset = max(offset, now - t)
            yield from until(t + offset)
            # Only where a real robot listens does the gestures node time the frames in real time.
            if not self._is_sandboxed and now - sent_at.get(camera, now) > STALE_AFTER / 2:
                self._world.stalls += 1
            sent_at[camera] = now
            send = partial(self._outlets[camera].publish, image, Time(seconds=_EPOCH + t).to_msg())
            step = self._stepping.step(_EPOCH + t, [self._room.names[camera]], send)
            next(step, None)

    def _render(self, camera: int, t: float) -> Array:
        poses = [self._script.operator.at(t), self._script.passer_by.at(t)]
        return self._renderer.render(camera, poses, [self._world.robot]).image

    def _on_state(self, message: Any) -> None:
        self._world.state = State(message.state)
        self._world.reason = message.reason
        self._world.operator = message.operator_id

    def _on_gesture(self, message: Any) -> None:
        self._world.stop_gestures += message.name == STOP

    def _on_guard(self, status: Any) -> None:
        """The guard keeps real time, so a starved process makes it trip, or fall silent."""
        before, self._guard_status = self._guard_status or status, status
        has_tripped = status.tripped_id != before.tripped_id and status.stop_id == before.stop_id
        if has_tripped or status.ticket - before.ticket > SILENCE_LIMIT:
            self._world.stalls += 1

    def _on_odometry(self, message: Any) -> None:
        self._has_odometry = True
        follow_odometry(self._world.robot, message)

    def _on_stop(self, _: Any) -> None:
        self._world.is_halted = True

    def _on_label(self, message: Any) -> None:
        self._world.is_halted |= bool(message.data)
