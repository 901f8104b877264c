"""Where a body's hands should be, and when each wrist is worth a look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ispace_hand.person import ELBOWS, SHOULDERS, WRISTS, Side
from ispace_hand.points import Array, length, unit
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.readings import VISIBLE, BodyReading, HandReading

# Metres in the picture.
_HAND_CROP, _MOVED = 0.3, 0.1
_AT_WRIST, _NEAR_WRIST = 0.16, 0.24  # a forearm that points at the camera is often misplaced
_LARGEST_PALM = 0.15  # nearer to the camera than the body is
_LOWERED = 0.35  # below the shoulder; a level forearm is at 0.3
_WINDOWS = (0.6, 0.85, 0.45)  # for the palm detector, whose misses depend on size
_GUESSED = 0.1  # the visibility below which a wrist is not worth any look
# Seconds after the first, the second and later misses at a wrist that stays where it is.
_RAISED_WAITS = (0.06, 0.095, 0.095, 0.19, 0.19, 0.28)
_LOWERED_WAITS = (0.19, 0.28, 0.45, 0.95)
_CALM_SLOWING = 2.0  # of the last of those, while the robot cannot move
_AT_ONCE = 3  # wrists in one picture


@dataclass(frozen=True, eq=False)
class Wrist:
    """One of a body's wrists, in one picture."""

    body: BodyReading
    side: Side

    @property
    def pixel(self) -> Array:
        """Where it is."""
        return np.asarray(self.body.pixels[WRISTS[self.side]])

    @property
    def may_show(self) -> bool:
        """Whether its hand may be in view."""
        return bool(self.body.visibility[WRISTS[self.side]] >= _GUESSED)

    @property
    def is_raised(self) -> bool:
        """Whether it is in view, and about as high as an elbow or higher."""
        drop = (self.body.pixels[SHOULDERS[self.side]] - self.pixel) @ self.body.crop.up
        is_visible = self.body.visibility[WRISTS[self.side]] >= VISIBLE
        return bool(is_visible and drop < _LOWERED * self.body.scale)

    def hand_crop(self) -> Crop:
        """A rough framing of its hand."""
        knuckles = self.body.knuckles[self.side]
        # The knuckles say how the hand is bent, and the longer forearm steadies them.
        forearm = self.pixel - self.body.pixels[ELBOWS[self.side]]
        up = unit(knuckles - self.pixel + 0.2 * forearm)
        return Crop(knuckles, _HAND_CROP * self.body.scale, tuple(up))

    def window(self, attempt: int) -> Crop:
        """Where the palm detector should search; each attempt is framed differently."""
        crop = self.hand_crop()
        return crop.varied(_WINDOWS[attempt % len(_WINDOWS)] / _HAND_CROP, 0, attempt % 2 == 1)

    def vouches_for(self, hand: HandReading) -> bool:
        """Whether the hand is where this wrist's should be, and not too large for it."""
        fits = hand.size < _LARGEST_PALM * self.body.scale
        return fits and self.may_show and self.gap(hand.pixels) < _AT_WRIST

    def gap(self, hand: Array) -> float:
        """Metres in the picture to the hand with these 21 landmarks."""
        ends = np.array([self.pixel, self.body.knuckles[self.side]])
        return float(length(hand[[0, 9]] - ends).mean()) / self.body.scale


WristKey = tuple[int, Side]  # a body's key, and which of its wrists


def wrists_of(bodies: Mapping[int, BodyReading]) -> dict[WristKey, Wrist]:
    """Both wrists of each of the bodies, which are given by key."""
    return {(key, side): Wrist(body, side) for key, body in bodies.items() for side in Side}


def holders(wrists: Mapping[WristKey, Wrist], hands: Sequence[Array]) -> dict[WristKey, int]:
    """Which of the hands, given as landmarks, each wrist holds. The nearest pairs go first."""
    pairs = [
        (wrist.gap(hand), key, index)
        for key, wrist in wrists.items()
        for index, hand in enumerate(hands)
    ]
    held: dict[WristKey, int] = {}
    for gap, key, index in sorted(pairs):
        if gap < _NEAR_WRIST and key not in held and index not in held.values():
            held[key] = index
    return held


@dataclass(frozen=True, eq=False)
class _Tries:
    count: int = 0  # ever
    misses: int = 0  # since the wrist last moved or held a hand
    t: float = -np.inf
    pixel: Array | None = None


class WristSearch:
    """Goes to raised wrists first and soonest, and tires of those that show no hand."""

    def __init__(self) -> None:
        self._tries: dict[WristKey, _Tries] = {}

    def due(
        self, t: float, empty: Mapping[WristKey, Wrist], alert: bool
    ) -> list[tuple[Wrist, int]]:
        """Which of the wrists that hold no hand to look at now, each with its attempt's number."""
        self._tries = {key: self._tries.get(key, _Tries()) for key in empty}
        waiting = [
            (not wrist.is_raised, self._tries[key].t, key)
            for key, wrist in empty.items()
            if wrist.may_show and t >= _due_at(wrist, self._tries[key], alert)
        ]
        chosen = []
        for *_, key in sorted(waiting)[:_AT_ONCE]:
            wrist, tries = empty[key], self._tries[key]
            self._tries[key] = _Tries(tries.count + 1, _misses(wrist, tries) + 1, t, wrist.pixel)
            chosen.append((wrist, tries.count))
        return chosen


def _misses(wrist: Wrist, tries: _Tries) -> int:
    if tries.pixel is None or length(wrist.pixel - tries.pixel) > _MOVED * wrist.body.scale:
        return 0
    return tries.misses


def _due_at(wrist: Wrist, tries: _Tries, alert: bool) -> float:
    waits, misses = _RAISED_WAITS if wrist.is_raised else _LOWERED_WAITS, _misses(wrist, tries)
    if misses < len(waits):
        return tries.t + waits[misses]
    return tries.t + waits[-1] * (1 if alert else _CALM_SLOWING)
