"""Checks the tracker's ids against 3D positions, so that one hand can never pass for another.

Recorded tracks come with no tracker at all.
"""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ispace_hand.points import Array, Hand, length, unit
from ispace_hand.postures import Posture, Postures

UNSEEN_LIMIT = 1.0  # seconds
_TOUCHING = 0.12  # metres between palms, within which two hands could swap unnoticed
_REACH, _SPEED, _MAX_REACH = 0.12, 2.5, 0.35  # how far a hand can have moved: m, m/s, m
_COASTING = 0.15  # seconds for which an unseen hand is expected to keep its velocity


@dataclass(eq=False)
class Trail:
    """One hand, for as long as there is no doubt that it is the same one."""

    key: int
    hand: Hand
    seen_at: float
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    posture: Posture | None = None  # in the present frame
    crowded: bool = False  # another hand is too near to tell apart

    def distance(self, hand: Hand, t: float) -> float:
        """Metres from where this trail should be at `t`."""
        offset = hand.centre - self.hand.centre - self.velocity * min(t - self.seen_at, _COASTING)
        if not (hand.measured and self.hand.measured):  # a guessed distance is a noisy one
            ray = unit(hand.centre)
            offset -= 0.7 * (offset @ ray) * ray
        return float(length(offset))


class Follower:
    """A hand continues a trail only if it is on the same wrist, or id and position both say so."""

    def __init__(self) -> None:
        self._keys = count(1)
        self._trails: list[Trail] = []

    def __call__(self, frame: Postures) -> list[Trail]:
        """Every trail that is in this frame, or was seen a moment ago."""
        t = frame.t
        trails = [trail for trail in self._trails if t - trail.seen_at <= UNSEEN_LIMIT]
        gaps = np.array([[trail.distance(p.hand, t) for p in frame.postures] for trail in trails])
        self._trails = list(trails)
        for row, trail in enumerate(trails):
            trail.posture = None
            others = [_may_be_confused(trail.hand, p.hand) for p in frame.postures]
            trail.crowded = bool((gaps[row][others] < _TOUCHING).any()) if others else False
        for column, posture in enumerate(frame.postures):
            on_its_wrist = (each for each in trails if _is_on_wrist(each, posture.hand, frame))
            if own := next(on_its_wrist, None):
                _extend(own, posture, t)
                self._trails = [e for e in self._trails if e is own or e.hand.id != own.hand.id]
                continue
            row = next((i for i, each in enumerate(trails) if each.hand.id == posture.hand.id), -1)
            if row >= 0 and _continues(trails, gaps, row, column, t):
                _extend(trails[row], posture, t)
                continue
            if row >= 0 and trails[row] in self._trails:
                self._trails.remove(trails[row])
            self._trails.append(Trail(next(self._keys), posture.hand, t, posture=posture))
        return self._trails


def _is_on_wrist(trail: Trail, hand: Hand, frame: Postures) -> bool:
    """Whether the hand is on the wrist that the trail was on, in place of its own hand."""
    if not hand.person or (hand.person, hand.side) != (trail.hand.person, trail.hand.side):
        return False
    return hand.id == trail.hand.id or all(p.hand.id != trail.hand.id for p in frame.postures)


def _may_be_confused(hand: Hand, other: Hand) -> bool:
    """Not its owner's other hand, nor a stray sighting beside a hand that is on a measured body."""
    if other.id == hand.id or (hand.person and other.person == hand.person):
        return False
    return not (hand.person and hand.measured and not other.measured and not other.person)


def _continues(trails: list[Trail], gaps: Array, row: int, column: int, t: float) -> bool:
    reach = min(_REACH + _SPEED * (t - trails[row].seen_at), _MAX_REACH)
    # A trail that was lost before this one was last seen has had its chance to claim the hand.
    rivals = [trail.seen_at >= trails[row].seen_at - _COASTING for trail in trails]
    return bool(gaps[row, column] <= min(reach, gaps[row].min(), gaps[rivals, column].min()))


def _extend(trail: Trail, posture: Posture, t: float) -> None:
    interval = t - trail.seen_at
    if interval > 0:
        measured = (posture.hand.centre - trail.hand.centre) / interval
        trail.velocity += (measured - trail.velocity) * min(interval / 0.1, 1)
    trail.hand, trail.seen_at, trail.posture = posture.hand, t, posture
