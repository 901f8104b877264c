"""Tells guards and commanders apart by their messages. ROS lists a killed node for 20 s more."""

import os
import secrets
import socket

_GONE_AFTER = 0.5  # seconds: ten of their heartbeats


def own_name() -> str:
    """A name by which a person can find this process, and that no other process has."""
    return f"process {os.getpid()} on {socket.gethostname()} ({secrets.token_hex(3)})"


class Senders:
    """Those who were heard lately, of a role that only one may have."""

    def __init__(self, role: str, remedy: str) -> None:
        self._role = role
        self._remedy = remedy
        self._heard: dict[str, tuple[float, float]] = {}  # when first, and when last

    def hear(self, name: str, now: float) -> None:
        """Notes a message."""
        self._heard = self._recent(now)
        first, _ = self._heard.get(name, (now, now))
        self._heard[name] = first, now

    def any_heard(self, now: float) -> bool:
        """Whether there is one at all."""
        return bool(self._recent(now))

    def rivalry(self, now: float) -> str:
        """Names them if two run at once. One that follows another's end is no rival."""
        recent = self._recent(now)
        newest_start = max((first for first, _ in recent.values()), default=now)
        rivals = sorted(name for name, (_, last) in recent.items() if last >= newest_start)
        if len(rivals) < 2:
            return ""
        return f"a second {self._role} is running: {' and '.join(rivals)}. {self._remedy}"

    def _recent(self, now: float) -> dict[str, tuple[float, float]]:
        return {name: times for name, times in self._heard.items() if now - times[1] <= _GONE_AFTER}


def guards() -> Senders:
    """For the messages of `ispace/guard`."""
    return Senders("guard", "Keep one; give guard:=false where it runs on the robot.")


def commanders() -> Senders:
    """For the messages of `ispace/command`."""
    return Senders("commander", "End one gestures node, or give it another namespace.")
