"""Whether commands can be trusted: they keep coming, from one commander, and are fresh.

Each status of the guard carries a ticket, which is its own steady time, and each command returns
the newest ticket. A command is thus no older than its ticket, whatever the two clocks say.
"""

import math
from dataclasses import dataclass

from ispace_guard.senders import commanders

SILENCE_LIMIT = 0.3  # seconds without a command
# Seconds from a ticket's issue, which bound the motion after a stop that is stuck in the link.
# The way there and back and both heartbeats' periods have to fit in.
TICKET_LIFE = 0.4


@dataclass(frozen=True)
class Heartbeat:
    """One `ispace/command`."""

    sender: str = ""
    guard: str = ""  # who issued the ticket
    ticket: float = -math.inf
    arming_id: int = 0
    linear: float = 0.0
    angular: float = 0.0
    goal_id: int = 0
    goal: tuple[float, float] = (0.0, 0.0)
    stop_id: int = 0


class Link:
    """The commands that reach the guard called `name`."""

    def __init__(self, name: str) -> None:
        self.last = Heartbeat()
        self.commanders = commanders()
        self._name = name
        self._heard_at = -math.inf

    def hear(self, beat: Heartbeat, now: float) -> None:
        """Notes a command."""
        self.last = beat
        self._heard_at = now
        self.commanders.hear(beat.sender, now)

    def fault(self, now: float) -> str:
        """Why the last command must not move the robot now, or ""."""
        beat = self.last
        if now - self._heard_at > SILENCE_LIMIT:
            return f"the guard heard no command for {SILENCE_LIMIT} s"
        if beat.guard != self._name:
            return "the commands do not answer this guard"
        if not 0 <= now - beat.ticket <= TICKET_LIFE:
            return f"commands reach the guard over {TICKET_LIFE} s late: check the link and load"
        if not math.isfinite(beat.linear + beat.angular + sum(beat.goal)):
            return "a command held a value that is not a number"
        return ""
