"""The commander's end of its link to the guard."""

import secrets
import time
from collections.abc import Callable
from typing import Any

from rclpy.duration import Duration

from ispace import topics
from ispace.ros.base import STREAM, IspaceNode
from ispace.ros.readiness import reaches
from ispace_guard.senders import guards, own_name
from ispace_msgs.msg import Command, GuardStatus

NO_GUARD = "no guard answers. Start robot.launch.py in this namespace, or leave out guard:=false."
# Seconds for which a stop is repeated to a guard that has not answered it: time for a restart. A
# guard that starts much later must not cancel a goal that somebody has sent since.
_STOP_REPEATED = 5.0


class GuardLink:
    """Sends commands with the guard's newest ticket, and calls back with each of its statuses."""

    def __init__(self, node: IspaceNode, on_status: Callable[[Any], None]) -> None:
        self._node = node
        self._name = own_name()
        self._on_status = on_status
        self._guards = guards()
        self._status = GuardStatus()
        self._stop_id = 0
        self._stopped_at = 0.0
        self._commands = node.create_publisher(Command, topics.COMMAND, STREAM)
        node.create_subscription(GuardStatus, topics.GUARD_STATUS, self._hear, STREAM)

    @property
    def is_met(self) -> bool:
        """Whether a guard is heard, and hears us."""
        is_heard = self._guards.any_heard(time.monotonic())
        return is_heard and reaches(self._node, self._commands, "guard")

    @property
    def hindrance(self) -> str:
        """Why the robot must not be armed, or ""."""
        now = time.monotonic()
        if not self._guards.any_heard(now):
            return NO_GUARD
        return self._guards.rivalry(now) or str(self._status.hindrance)

    @property
    def goal_refusal(self) -> str:
        """Why the guard would not send a goal, or ""."""
        return str(self._status.goal_refusal)

    def stop(self) -> None:
        """From the next command on, asks the guard to stop the robot, whoever started it."""
        self._stop_id = 1 + secrets.randbits(31)
        self._stopped_at = time.monotonic()

    def send(self, command: Any) -> None:
        """Fills in the link's part of the command, and publishes it."""
        command.sender = self._name
        command.guard = self._status.sender
        command.ticket = self._status.ticket
        if time.monotonic() - self._stopped_at < _STOP_REPEATED:
            command.stop_id = self._stop_id
        self._commands.publish(command)

    def flush(self) -> None:
        """Waits until the guard has what was sent."""
        self._commands.wait_for_all_acked(Duration(seconds=0.3))

    def _hear(self, status: Any) -> None:
        self._status = status
        self._guards.hear(status.sender, time.monotonic())
        if status.stop_id == self._stop_id:
            self._stop_id = 0
        self._on_status(status)
