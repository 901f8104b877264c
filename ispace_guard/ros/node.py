"""The only node that talks to the robot. It needs nothing but rclpy and messages."""

import time
from dataclasses import asdict
from typing import Any

from std_msgs.msg import Empty

from ispace_guard import topics
from ispace_guard.guard import Guard, Orders, State
from ispace_guard.link import Heartbeat
from ispace_guard.memory import MemoryFile, memory_path
from ispace_guard.parameters import GUARD_PARAMETERS
from ispace_guard.ros.base import STREAM, CheckedNode
from ispace_guard.ros.buttons import Buttons
from ispace_guard.ros.navigator import Navigator
from ispace_guard.ros.velocity import VelocityPublisher
from ispace_guard.senders import own_name
from ispace_msgs.msg import Command, GuardStatus

_TICK = 0.025  # seconds
_REPORT_INTERVAL = 0.045  # seconds: every other tick
_LAST_CANCEL = 2.0  # seconds to wait at shutdown for a cancel to be confirmed
_NO_NAVIGATOR = "nothing offers navigate_to_pose, so it could not be cancelled"


class GuardNode(CheckedNode):
    """Runs on the robot's own computer, so that a lost link stops the robot."""

    def __init__(self) -> None:
        super().__init__("guard", GUARD_PARAMETERS.values())
        self._name = own_name()
        self._file = MemoryFile(memory_path(self.get_namespace()))
        limits = self.settings["max_linear"], self.settings["max_angular"]
        self._guard = Guard(self._name, limits, self._file.load(), time.monotonic())
        self._velocity = VelocityPublisher(self)
        self._listeners = 0
        self._base_was_found = False
        self._navigator = Navigator(self, self._guard.goals, self._step)
        self._buttons = Buttons(self)
        self._goal_frame = ""
        self._status = self.create_publisher(GuardStatus, topics.GUARD_STATUS, STREAM)
        self._reported = asdict(self._guard.report)
        self._reported_at = 0.0
        self._commands = self.create_subscription(Command, topics.COMMAND, self._on_command, STREAM)
        self.create_subscription(Empty, topics.STOP, self._on_stop, STREAM)
        self.create_subscription(GuardStatus, topics.GUARD_STATUS, self._on_status, STREAM)
        self.every(_TICK, self._tick)
        self.every(0.25, self._look_around)

    def close(self) -> None:
        """Stops the robot, and waits for it to have heard."""
        self.destroy_subscription(self._commands)
        self._guard.trip("the guard is shutting down", time.monotonic())
        self._step()
        goals, deadline = self._guard.goals, time.monotonic() + _LAST_CANCEL
        while (now := time.monotonic()) < deadline and (
            goals.to_cancel(now) or any(pose.unwanted for pose in goals.queue)
        ):
            self.executor.spin_once(timeout_sec=_TICK)
        self._step()
        self._velocity.flush()

    def _on_command(self, command: Any) -> None:
        self._goal_frame = command.goal_frame
        x, y = command.goal.tolist()
        beat = Heartbeat(
            sender=command.sender,
            guard=command.guard,
            ticket=command.ticket,
            arming_id=command.arming_id,
            linear=command.linear,
            angular=command.angular,
            goal_id=command.goal_id,
            goal=(x, y),
            stop_id=command.stop_id,
        )
        self._read_buttons()
        self._carry_out(self._guard.hear(beat, time.monotonic()))

    def _on_stop(self, _: Any) -> None:
        self._guard.stop(time.monotonic())
        self._step()

    def _on_status(self, status: Any) -> None:
        self._guard.guards.hear(status.sender, time.monotonic())

    def _tick(self) -> None:
        self._read_buttons()
        self._greet_the_base()
        self._step()

    def _step(self) -> None:
        self._carry_out(self._guard.tick(time.monotonic()))

    def _read_buttons(self) -> None:
        for publisher, pressed in self._buttons.messages():
            now = time.monotonic()
            if not pressed and self._guard.emergency.holders:
                self._note_buttons(now)
            self._guard.emergency.hear(publisher, pressed)
            if pressed:  # it counts even if the next message releases it
                self._guard.stop(now, self._guard.emergency.reason)

    def _note_buttons(self, now: float) -> None:
        if now >= self._guard.discovered_at:
            self._guard.emergency.note_publishers(self.publisher_ids(self._buttons.topic))

    def _greet_the_base(self) -> None:
        """The first zeros go out before anybody is found, so each newcomer gets its own."""
        now = time.monotonic()
        if self._base_was_found and now >= self._guard.discovered_at:
            return
        if now < self._guard.discovered_at and self._guard.state is not State.DRIVING:
            self._velocity.follow_subscribers()
        before, self._listeners = self._listeners, self._velocity.listeners
        if self._listeners > before:
            self._base_was_found = True
            self._guard.send_zeros(now)

    def _look_around(self) -> None:
        self._buttons.follow_publishers()
        self._note_buttons(time.monotonic())
        self._navigator.follow_servers()
        if self._guard.state is not State.DRIVING:
            self._velocity.follow_subscribers()

    def _carry_out(self, orders: Orders) -> None:
        if orders.velocity:
            self._velocity.publish(*orders.velocity)
        self._navigator.cancel(orders.cancel, orders.cancel_all)
        self._file.save(self._guard.memory)
        self._guard.defect = self._file.problem
        if orders.goal and not self._file.problem:
            self._navigator.send(orders.goal, self._goal_frame)
        self._report()

    def _report(self) -> None:
        guard, now, report = self._guard, time.monotonic(), asdict(self._guard.report)
        if report == self._reported and now - self._reported_at < _REPORT_INTERVAL:
            return
        if report["tripped_id"] != self._reported["tripped_id"]:
            self.get_logger().warning(f"stopped: {guard.report.reason}")
        self._reported, self._reported_at = report, now
        can_cancel = self._navigator.available
        status = GuardStatus(
            **report,
            can_cancel=can_cancel,
            sender=self._name,
            ticket=now,
            state=guard.state.value,
            hindrance=guard.hindrance(now),
            goal_refusal=guard.goals.refusal(now) if can_cancel else _NO_NAVIGATOR,
        )
        self._status.publish(status)
