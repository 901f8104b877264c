"""Pairs two cameras' images by stamp, in the same way live and in replay."""

from collections import deque
from typing import Generic, TypeVar

from ispace_hand.errors import InputError

T = TypeVar("T")

DEFAULT_MAX_SKEW = 0.035  # seconds: just over half a period at 15 Hz
_QUEUE = 10  # images that one camera may run ahead of the other
_UNPAIRED_LIMIT = 60  # images of each camera without a pair, before that is an error


class Pairer(Generic[T]):
    """Takes images as they arrive and returns (left stamp, left, right) for each pair.

    An image pairs with the nearest waiting one of the other camera, at once, unless the camera
    that is behind is about to send a nearer one. Each image is used at most once.
    """

    def __init__(self, max_skew: float = DEFAULT_MAX_SKEW) -> None:
        self.max_skew = max_skew
        self._waiting: tuple[deque[tuple[float, T]], ...] = tuple(
            deque(maxlen=_QUEUE) for _ in range(2)
        )
        self._latest = [-float("inf")] * 2
        self._periods = [0.0, 0.0]  # the shortest recent interval of each camera; 0 if unknown
        self._unpaired = [0, 0]

    def add(self, side: int, stamp: float, image: T) -> tuple[float, T, T] | None:
        """Adds an image of the left (0) or right (1) camera. Stamps are in seconds."""
        self._note_arrival(side, stamp)
        own, other = self._waiting[side], self._waiting[1 - side]
        own.append((stamp, image))
        near = [
            (abs(ours[0] - theirs[0]), ours, theirs)
            for ours in own
            for theirs in other
            if abs(ours[0] - theirs[0]) <= self.max_skew
        ]
        for _, ours, theirs in sorted(near, key=lambda entry: (round(entry[0], 5), -entry[1][0])):
            left, right = (ours, theirs) if side == 0 else (theirs, ours)
            if not self._nearer_one_is_due(left[0], right[0]):
                for queue, (used, _) in zip(self._waiting, (left, right), strict=True):
                    while queue and queue[0][0] <= used:
                        queue.popleft()
                self._unpaired = [0, 0]
                return left[0], left[1], right[1]
        if min(self._unpaired) >= _UNPAIRED_LIMIT:
            self._unpaired = [0, 0]
            raise InputError(self.why_unpaired())
        return None

    def _note_arrival(self, side: int, stamp: float) -> None:
        interval = stamp - self._latest[side]
        if interval < 0:  # a bag looped: what this camera sent before will never pair
            self._waiting[side].clear()
        elif 0 < interval < 1:
            self._periods[side] = min(interval, 1.05 * self._periods[side] or interval)
        self._latest[side] = stamp
        self._unpaired[side] += 1

    def _nearer_one_is_due(self, left: float, right: float) -> bool:
        behind, earlier = (0, left) if left < right else (1, right)
        period = self._periods[behind] or self._periods[1 - behind] or self.max_skew
        return self._latest[behind] == earlier and abs(left - right) > 0.55 * period

    def why_unpaired(self) -> str:
        """The cause and the remedy, for when images come and no pair does."""
        apart = abs(self._latest[0] - self._latest[1])
        return (
            f"the cameras' stamps never pair: they are {apart:.3f} s apart, and at most "
            f"{self.max_skew} s is allowed. Stamp both from one clock, or raise their frame rate."
        )
