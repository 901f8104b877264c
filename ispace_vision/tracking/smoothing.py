"""Averages a hand's jitter away, and follows real movement at once."""

import math

import numpy as np

from ispace_hand.points import PALM, Array
from ispace_vision.tracking.hand_views import COARSE

_FORGOTTEN = 0.3  # seconds, after which the last skeleton says nothing
_SECONDS, _JITTER = 0.1, 0.01  # the lag stays under 4 mm
# A coarse hand's shape is averaged for longer, unless it changes as between two postures.
_COARSE_SECONDS, _NEW_POSTURE = 0.2, 0.025  # metres, as the root mean square of the points


class Smoother:
    """One hand's."""

    def __init__(self) -> None:
        self._skeleton: Array = np.zeros((16, 3))
        self._t = -math.inf

    def __call__(self, t: float, skeleton: Array, palm_pixels: float) -> Array:
        """The skeleton (16, 3) at `t` seconds, smoothed."""
        interval, change = t - self._t, skeleton - self._skeleton
        if 0 < interval < _FORGOTTEN and palm_pixels < COARSE:
            bend = change - change[PALM].mean(axis=0)
            share = 1 - math.exp(-interval / _COARSE_SECONDS)
            share += ((bend * bend).sum(axis=1).mean() / _NEW_POSTURE**2) ** 2
            skeleton = skeleton - (1 - min(share, 1)) * bend
        elif 0 < interval < _FORGOTTEN:
            share = interval / _SECONDS + (change * change).sum(axis=1).max() / _JITTER**2
            skeleton = self._skeleton + min(share, 1) * change
        self._skeleton, self._t = skeleton, t
        return skeleton
