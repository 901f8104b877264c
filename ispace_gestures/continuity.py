"""Notices when the hand under one id may have become another, by what changes at once."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ispace_hand.points import length
from ispace_hand.postures import UNKNOWN, Posture, Postures

# One camera tells distance by size, and somebody 0.3 m behind a hand at 1.2 m is 25% further. A
# real hand seems to recede by up to 14% in a tenth of a second as it turns. A thumb up seems far,
# so a hand that comes nearer proves nothing.
_FURTHER = math.log(1.17)
# A hand that has another posture within `_ABRUPT` seconds may be another, so less is allowed.
_ABRUPT, _FURTHER_IF_ABRUPT = 0.15, math.log(1.09)
_FRAME = 1 / 15  # seconds
_RECENT = 0.35  # seconds that are remembered
_SPLIT = 0.35  # metres, within which a new hand may be the one that was in this place


@dataclass(frozen=True)
class _Seen:
    t: float
    name: str
    distance: float  # metres from the first camera
    share_of_body: float


class Continuity:
    """The last moments of a hand whose arm cannot vouch for it."""

    def __init__(self) -> None:
        self._recent: deque[_Seen] = deque()
        self._others: dict[int, float] = {}  # when each hand was last in view beside it, by id

    def forget(self) -> None:
        """Starts afresh."""
        self._recent.clear()

    def note(self, posture: Posture, frame: Postures, person: int) -> None:
        """Takes the hand, which is trusted in this frame."""
        self._recent.append(_seen(posture, frame, person))
        self._others = {key: t for key, t in self._others.items() if frame.t - t <= _RECENT}
        self._others |= {each.hand.id: frame.t for each in frame.postures}
        while frame.t - self._recent[0].t > _RECENT:
            self._recent.popleft()

    def is_behind_its_body(self, posture: Posture, frame: Postures) -> bool:
        """Whether a hand that comes back is further than it was, even if its owner has moved."""
        if not self._recent or posture.hand.measured:
            return False
        usual = np.median([each.share_of_body for each in self._recent])
        return math.log(_seen(posture, frame, posture.hand.person).share_of_body / usual) > _FURTHER

    def holds(self, posture: Posture, frame: Postures) -> bool:
        """Whether this can be the same hand."""
        if not self._recent:
            return True
        now = _seen(posture, frame, 0)
        before = [each for each in self._recent if each.name not in (UNKNOWN, now.name)]
        is_abrupt = now.name != UNKNOWN and before and self._is_abrupt(before[-1], now)
        if is_abrupt and _further(now, before) > _FURTHER_IF_ABRUPT:
            return False
        return _further(now, self._recent) < _FURTHER

    def has_split(self, posture: Posture, frame: Postures) -> bool:
        """Whether a new hand close by shows what this one showed until a moment ago."""
        given_up = {each.name for each in self._recent} - {UNKNOWN, posture.name}
        return any(
            other.hand.id not in self._others
            and other is not posture
            and other.name in given_up
            and length(other.hand.centre - posture.hand.centre) < _SPLIT
            for other in frame.postures
        )

    def _is_abrupt(self, last_of_old: _Seen, now: _Seen) -> bool:
        since = [
            each.t for each in self._recent if each.t > last_of_old.t and each.name == now.name
        ]
        # A hand that is doubted is not noted, so its first frame was the one after the last note.
        first_of_new = min(since, default=self._recent[-1].t + _FRAME)
        return first_of_new - last_of_old.t <= _ABRUPT


def _further(now: _Seen, before: Iterable[_Seen]) -> float:
    return math.log(now.distance / float(np.median([each.distance for each in before])))


def _seen(posture: Posture, frame: Postures, person: int) -> _Seen:
    hand = posture.hand
    distance = float(length(hand.centre)) + 1e-9
    bodies = [float(length(each.position)) for each in frame.people if each.id == person]
    return _Seen(frame.t, posture.name, distance, distance / bodies[0] if bodies else 1.0)
