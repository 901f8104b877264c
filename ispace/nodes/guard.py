"""The only node that talks to the robot. It needs nothing but rclpy and messages."""

import time
from typing import Any

from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Bool, Empty

from ispace import topics
from ispace.nodes.base import LATCHED, STREAM, IspaceNode
from ispace.nodes.navigator import Navigator
from ispace.nodes.velocity_out import VelocityPublisher
from ispace_gestures.guard import STOP_PRESSED, Guard, Heartbeat, Orders
from ispace_msgs.msg import Command, GuardStatus

_TICK = 0.025  # seconds
_LAST_CANCEL = 2.0  # seconds to wait at shutdown for a cancel to be confirmed


class GuardNode(IspaceNode):
    """Runs on the robot's own computer, so that a lost link stops the robot."""

    def __init__(self) -> None:
        super().__init__("guard")
        self._guard = Guard(self.settings["max_linear"], self.settings["max_angular"])
        self._velocity = VelocityPublisher(self)
        self._navigator = Navigator(self, self._guard.navigator_reports)
        self._status = self.create_publisher(GuardStatus, topics.GUARD_STATUS, STREAM)
        self._goal_frame, self._reported, self._commanded_at = "", (0, 0), 0.0
        self._commands = self.create_subscription(Command, topics.COMMAND, self._on_command, STREAM)
        self._stop_topic = self.resolve_topic_name(self.settings["emergency_stop"])
        # Best effort and volatile is the one QoS that hears every publisher.
        self.create_subscription(
            Bool, self._stop_topic, self._on_emergency, qos_profile_sensor_data
        )
        self._latched_stop: Any = None
        self.create_subscription(Empty, topics.STOP, self._on_stop, STREAM)
        self.every(_TICK, self._tick)
        self.every(0.25, self._look_around)

    def close(self) -> None:
        """Stops the robot, and waits for it to have heard."""
        self.destroy_subscription(self._commands)
        self._guard.trip("the guard is shutting down", time.monotonic())
        self._tick()
        deadline = time.monotonic() + _LAST_CANCEL
        while self._guard.owns_goal and time.monotonic() < deadline:
            self.executor.spin_once(timeout_sec=_TICK)
        self._tick()
        self._velocity.flush()

    def _on_command(self, command: Any) -> None:
        self._goal_frame = command.goal_frame
        x, y = command.goal.tolist()
        beat = Heartbeat(
            command.arming_id, command.linear, command.angular, command.goal_id, (x, y)
        )
        self._carry_out(self._guard.hear(beat, time.monotonic()))

    def _on_emergency(self, message: Any) -> None:
        self._carry_out(self._guard.emergency_stop(message.data, time.monotonic()))

    def _on_stop(self, _: Any) -> None:
        self._guard.trip(STOP_PRESSED, time.monotonic())
        self._tick()

    def _tick(self) -> None:
        self._carry_out(self._guard.tick(time.monotonic()))

    def _look_around(self) -> None:
        stops = self.get_publishers_info_by_topic(self._stop_topic)
        if not self._latched_stop and any(
            s.qos_profile.durability == LATCHED.durability for s in stops
        ):
            # It may have been pressed before we started.
            self._latched_stop = self.create_subscription(
                Bool, self._stop_topic, self._on_emergency, LATCHED
            )
        if time.monotonic() - self._commanded_at > 0.5:
            self._velocity.follow_subscribers()
        self._report()

    def _carry_out(self, orders: Orders) -> None:
        if orders.velocity:
            self._velocity.publish(*orders.velocity)
            self._commanded_at = time.monotonic()
        if orders.cancel:
            self._navigator.cancel()
        if orders.goal:
            self._navigator.send(orders.goal, self._goal_frame)
        if self._reported != (self._guard.tripped_id, self._guard.ended_goal_id):
            if self._reported[0] != self._guard.tripped_id:
                self.get_logger().warning(f"stopped: {self._guard.reason}")
            self._report()

    def _report(self) -> None:
        guard = self._guard
        self._reported = guard.tripped_id, guard.ended_goal_id
        status = GuardStatus(tripped_id=guard.tripped_id, ended_goal_id=guard.ended_goal_id)
        status.reason, status.can_cancel = guard.reason, self._navigator.available
        self._status.publish(status)
