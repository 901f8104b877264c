"""The points of a hand.

A *skeleton* is an array (..., 16, 3): the wrist, then the 15 points. *Landmarks* are the common
21 points, which add the thumb's root and each finger's last joint.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FINGERS = ("thumb", "index", "middle", "ring", "little")
POINT_NAMES = tuple(f"{finger}_{part}" for finger in FINGERS for part in ("base", "mid", "tip"))
SKELETON_NAMES = ("wrist", *POINT_NAMES)
SKELETON_LANDMARKS = np.array([0, 2, 3, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20])

# Rows of a skeleton. The slices give one row per finger, thumb first.
WRIST = 0
BASES, MIDS, TIPS = slice(1, None, 3), slice(2, None, 3), slice(3, None, 3)
THUMB_BASE, THUMB_TIP, INDEX_BASE, INDEX_TIP, MIDDLE_BASE, LITTLE_BASE = 1, 3, 4, 6, 7, 13
PALM = np.array([WRIST, 4, 7, 10, 13])
BONES = tuple((WRIST if row % 3 == 1 else row - 1, row) for row in range(1, 16))

AVERAGE_PALM_LENGTH = 0.09  # metres from the wrist to the middle knuckle


@dataclass(frozen=True, eq=False)
class Hand:
    """One hand in metres, in the first camera's optical frame (x right, y down, z forward)."""

    id: int
    skeleton: Array
    measured: bool = True  # False when the distance comes from an average hand size
    aim_error: float = 0.0  # radians by which the index finger's measured direction may be off
    inferred: tuple[bool, ...] = (False,) * 15  # the points that a model supplied, and no image
    person: int = 0  # the id of the person whose wrist it sits on; 0 where that is not sure
    side: int = 0  # which of that person's hands: 0 is the left, and 1 the right

    @property
    def points(self) -> Array:
        """The 15 points, (15, 3)."""
        return self.skeleton[1:]

    @cached_property
    def centre(self) -> Array:
        """The middle of the palm, which finger movements do not shift."""
        return np.asarray(self.skeleton[PALM].sum(axis=0) / len(PALM))


def length(vectors: Array) -> Array:
    """Euclidean length along the last axis."""
    return np.asarray(np.sqrt(np.add.reduce(vectors * vectors, axis=-1)))


def unit(vectors: Array) -> Array:
    """Unit vectors along the last axis. A zero vector stays zero."""
    return np.asarray(vectors / (length(vectors)[..., None] + 1e-12))
