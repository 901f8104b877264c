"""The emergency stop, which each publisher holds and releases for itself."""

from collections.abc import Collection, Iterable

HELD = "the emergency stop is held"
ORPHANED = f"{HELD} by a publisher that has left. Publish false on it once to release it."


class EmergencyStop:
    """Publishers are known by their DDS ids."""

    def __init__(self, holders: Iterable[str] = ()) -> None:
        self.holders = set(holders)
        self._departed: set[str] = set()  # the holders that can no longer release
        self._said: dict[str, bool] = {}

    @property
    def reason(self) -> str:
        """Why nothing may move, or ""."""
        if not self.holders:
            return ""
        return ORPHANED if self.holders <= self._departed else HELD

    def hear(self, publisher: str, pressed: bool) -> None:
        """Takes a message.

        `ros2 topic pub` presses with one process and releases with the next, so a false also
        releases those who have left. It has to be news, though: a second button that has been
        saying false all along must not release the first when that one loses power.
        """
        is_news = self._said.get(publisher) != pressed
        self._said[publisher] = pressed
        self._departed.discard(publisher)
        if pressed:
            self.holders.add(publisher)
            return
        self.holders.discard(publisher)
        if is_news:
            self.holders -= self._departed

    def note_publishers(self, present: Collection[str]) -> None:
        """Takes the publishers that exist, once there has been time to discover them all."""
        self._departed = self.holders - set(present)
