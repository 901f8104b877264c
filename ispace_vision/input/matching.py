"""Matches several streams by stamp, in the same way live and in replay."""

from collections import deque
from collections.abc import Sequence
from itertools import combinations
from typing import Generic, TypeVar

T = TypeVar("T")

DEFAULT_MAX_SKEW = 0.035  # seconds: just over half a period at 15 Hz
_QUEUE = 32  # items that one stream may run ahead of the others: a quarter second at 120 Hz
_HISTORY = 16  # stamps from which a stream's habits are told
# Of a period. A free-running camera always has a picture within half of one, while the
# neighbouring picture of a synchronised camera is a whole one away.
_NEAREST = 0.55
_SAME_RATE = 0.9  # periods closer than this differ only by jitter
_SAME_TRIGGER = 0.002  # seconds within which stamps count as one exposure


class _Stream(Generic[T]):
    def __init__(self) -> None:
        self.waiting: deque[tuple[float, T]] = deque(maxlen=_QUEUE)
        self.stamps: deque[float] = deque(maxlen=_HISTORY)
        self.period = 0.0  # seconds; 0 until known
        self._intervals: deque[float] = deque(maxlen=_HISTORY)

    def add(self, t: float, item: T) -> None:
        interval = t - self.stamps[-1] if self.stamps else 0.0
        if interval < 0:  # a bag looped: what this stream sent before will never match
            self.waiting.clear()
        elif interval > 0:
            self._intervals.append(interval)
            # The lower quartile, since dropped pictures lengthen many and jitter shortens a few.
            self.period = sorted(self._intervals)[len(self._intervals) // 4]
        self.stamps.append(t)
        self.waiting.append((t, item))

    def nearest(self, t: float) -> tuple[float, T]:
        return min(reversed(self.waiting), key=lambda entry: round(abs(entry[0] - t), 6))

    def is_synchronised_with(self, other: "_Stream[T]") -> bool:
        if min(self.period, other.period) < _SAME_RATE * max(self.period, other.period):
            return False
        shared = sum(any(abs(a - b) < _SAME_TRIGGER for b in other.stamps) for a in self.stamps)
        return 2 * shared > len(self.stamps)


class Matcher(Generic[T]):
    """Gives one item of each stream at a time, at the slowest stream's rate. None is used twice."""

    def __init__(self, streams: int, max_skew: float = DEFAULT_MAX_SKEW) -> None:
        """`max_skew` is the seconds by which two streams' items may differ.

        More than two free-running streams cannot all be that close, so they match their nearest.
        """
        self.max_skew = max_skew
        self._streams = [_Stream[T]() for _ in range(streams)]

    def add(self, stream: int, t: float, item: T) -> None:
        """Takes an item with its stamp in seconds."""
        self._streams[stream].add(t, item)

    def take(self, among: Sequence[int] | None = None) -> dict[int, tuple[float, T]] | None:
        """The newest complete set of stamps and items, by stream. Older ones are dropped."""
        indices = range(len(self._streams)) if among is None else among
        streams = [self._streams[index] for index in indices]
        if not streams or not all(stream.waiting for stream in streams):
            return None
        slowest = max(stream.period for stream in streams)
        pace = next(stream for stream in streams if stream.period >= _SAME_RATE * slowest)
        for t, _ in reversed(pace.waiting):
            picks = [stream.nearest(t) for stream in streams]
            if self._belong_together(streams, [stamp for stamp, _ in picks], pace, t):
                for stream, (used, _) in zip(streams, picks, strict=True):
                    while stream.waiting and stream.waiting[0][0] <= used:
                        stream.waiting.popleft()
                return dict(zip(indices, picks, strict=True))
        return None

    def _belong_together(
        self, streams: list[_Stream[T]], stamps: list[float], pace: _Stream[T], t: float
    ) -> bool:
        limit = self.max_skew if len(self._streams) == 2 else float("inf")
        for stream, stamp in zip(streams, stamps, strict=True):
            if abs(stamp - t) > min(self._reach(stream, pace), limit):
                return False
        return not any(
            abs(a - b) > self._reach(first, second) and first.is_synchronised_with(second)
            for (first, a), (second, b) in combinations(zip(streams, stamps, strict=True), 2)
        )

    def _reach(self, first: _Stream[T], second: _Stream[T]) -> float:
        periods = [period for period in (first.period, second.period) if period]
        return _NEAREST * min(periods, default=self.max_skew)


def never_pair(apart: float, max_skew: float) -> str:
    """The cause and the remedy, for when two cameras' images come and no pair does."""
    return (
        f"the cameras' stamps never pair: they are {apart:.3f} s apart, and at most "
        f"{max_skew} s is allowed. Stamp both from one clock, or raise their frame rate."
    )
