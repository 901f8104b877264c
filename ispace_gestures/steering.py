"""Tells a finger that steers from one that points at something."""

import math

from ispace_gestures.history import FLICKER, TIME_TOLERANCE, Sample
from ispace_hand.postures import UNKNOWN

_UPRIGHT = 35.0  # degrees of elevation. Real raised fingers tip forward to as low as 38.
_UPRIGHT_FOR = 0.3  # seconds: longer than a finger takes to swing through upright
_LOWEST = -10.0  # degrees of elevation. A finger below that points at the floor.


class Tiller:
    """Taken by holding a posture upright, and dropped when the finger dips or lets go.

    A level finger turns the robot on the spot, and looks just like one that points into the
    distance. Only where it came from tells them apart.
    """

    def __init__(self, posture: str) -> None:
        self.held = False
        self._posture = posture
        self._shown_at = -math.inf
        self._upright_since = math.inf

    def update(self, sample: Sample) -> None:
        """Takes the hand's next sample."""
        if sample.elevation < _LOWEST or self._is_release(sample):
            self.held = False
            self._upright_since = math.inf
        elif sample.name == self._posture:
            self._shown_at = sample.t
            if sample.elevation >= _UPRIGHT:
                self._upright_since = min(self._upright_since, sample.t)
            else:
                self._upright_since = math.inf
            self.held |= sample.t - self._upright_since >= _UPRIGHT_FOR - TIME_TOLERANCE

    def _is_release(self, sample: Sample) -> bool:
        if sample.name in (None, UNKNOWN):
            return sample.t - self._shown_at > FLICKER
        return sample.name != self._posture
