"""Chooses which pictures to look at, when they come faster than they can be."""

from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")

_KEPT = (
    3  # pictures of each source, so that one which arrives a little later still finds its fellow
)
_FELLOWS = 0.017  # seconds between pictures of one moment: half a period at 30 Hz


class Backlog(Generic[T]):
    """Drops the same moments from all sources. On their own, each would drop different ones."""

    def __init__(self) -> None:
        self._waiting: dict[int, deque[tuple[float, T]]] = {}
        self._t = 0.0  # of the moment that was begun last
        self._served: set[int] = set()  # the sources that it has had

    def add(self, source: int, t: float, picture: T) -> None:
        """Takes a picture with its stamp in seconds."""
        self._waiting.setdefault(source, deque(maxlen=_KEPT)).append((t, picture))

    def take(self) -> dict[int, T]:
        """By source: the rest of the last moment, or else the newest moment that all have."""
        waiting = {source: queue for source, queue in sorted(self._waiting.items()) if queue}
        due = [
            source
            for source, queue in waiting.items()
            if source not in self._served and any(abs(t - self._t) < _FELLOWS for t, _ in queue)
        ]
        if waiting and not due:
            due = list(waiting)
            self._t = min(queue[-1][0] for queue in waiting.values())
            self._served.clear()
        self._served.update(due)
        return {source: self._pop_nearest(waiting[source]) for source in due}

    def _pop_nearest(self, queue: deque[tuple[float, T]]) -> T:
        nearest = min(range(len(queue)), key=lambda index: abs(queue[index][0] - self._t))
        for _ in range(nearest):
            queue.popleft()
        return queue.popleft()[1]
