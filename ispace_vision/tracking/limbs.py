"""Keeps one person's limbs near their usual lengths."""

import numpy as np

from ispace_hand.person import ANKLES, ELBOWS, HIPS, KNEES, SHOULDERS, WRISTS
from ispace_hand.points import Array, length, unit

# The elbows and knees are what moves, since a network places them least surely: they have no
# outline of their own, and the wrists have to stay under the hands.
_MIDDLES = np.concatenate([ELBOWS, KNEES])
_ENDS = np.array([np.concatenate([SHOULDERS, HIPS]), np.concatenate([WRISTS, ANKLES])])
_MEMORY = 5.0  # seconds over which lengths are averaged
_PULL = 0.6  # the share of a bone's error that is taken away


class SteadyLimbs:
    """The running lengths of the upper and lower bone of each arm and leg."""

    def __init__(self) -> None:
        self._lengths = np.zeros(_ENDS.shape)
        self._seconds = 0.0

    def steadied(self, joints: Array, interval: float) -> Array:
        """The joints (17, 3) of a moment that is `interval` seconds after the last."""
        bones = joints[_MIDDLES] - joints[_ENDS]
        self._seconds = min(self._seconds + interval, _MEMORY)
        self._lengths += (length(bones) - self._lengths) * interval / self._seconds
        pulls = unit(bones) * (self._lengths - length(bones))[..., None]
        steadied = joints.copy()
        steadied[_MIDDLES] += _PULL * pulls.sum(axis=0)
        return steadied
