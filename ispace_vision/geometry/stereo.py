"""Triangulation, and whether two sightings are one hand."""

from dataclasses import dataclass

import numpy as np

from ispace_hand.joints import Build, landmarks
from ispace_hand.points import Array, length, unit

PALM_LANDMARKS = np.array([0, 5, 9, 13, 17])
PALM_LENGTH_RANGE = (0.045, 0.15)  # metres: from a small child's to more than anybody's
_MAX_MISS = 0.3  # palm lengths by which the rays of one hand may pass each other


def _spread(points: Array) -> float:
    return float(np.linalg.norm(points - points.sum(axis=0) / len(points)))


_SPREAD_OF_UNIT_PALM = _spread(landmarks(np.zeros((5, 4)), Build())[PALM_LANDMARKS])


def palm_length(points: Array) -> float:
    """Wrist to middle knuckle, estimated from the whole palm of 21 landmarks."""
    return _spread(points[PALM_LANDMARKS]) / _SPREAD_OF_UNIT_PALM


def triangulate(origins: Array, rays: Array) -> tuple[Array, Array]:
    """Where pairs of rays pass closest: the midpoints (..., 3), and the gaps between them.

    `rays` is (2, ..., 3), and `origins` (2, 3) or of a shape that broadcasts with it, all in one
    frame. Parallel rays give very distant points, and diverging ones points behind the cameras.
    """
    first, second = unit(rays)
    baseline = origins[1] - origins[0]
    cosine = (first * second).sum(axis=-1)
    along_first, along_second = (first * baseline).sum(axis=-1), (second * baseline).sum(axis=-1)
    sine_squared = np.maximum(1 - cosine**2, 1e-12)
    on_first = (
        origins[0] + first * ((along_first - cosine * along_second) / sine_squared)[..., None]
    )
    on_second = (
        origins[1] + second * ((cosine * along_first - along_second) / sine_squared)[..., None]
    )
    return (on_first + on_second) / 2, length(on_first - on_second)


@dataclass(frozen=True, eq=False)
class View:
    """A hand's 21 landmarks from one camera, whose distance is still unknown."""

    origin: Array  # the optical centre
    axis: Array  # the optical axis
    shape: Array  # (21, 3) from the origin, scaled so that the palm lies at unit depth
    noise: Array  # (21,) the error of each ray, in radians

    def at_depth(self, depth: float) -> Array:
        """The landmarks, if the palm is `depth` metres along the optical axis."""
        return np.asarray(self.origin + depth * self.shape)

    def depth_for(self, palm: float) -> float:
        """The depth at which the palm would be `palm` metres long."""
        return palm / (palm_length(self.shape) + 1e-9)


@dataclass(frozen=True, eq=False)
class Match:
    """Two views taken as one hand."""

    depths: tuple[float, float]  # of the palm, in each camera
    palm: float  # metres
    size_ratio: float  # of the larger view's idea of the palm to the smaller's
    gaps: Array  # (21,) metres by which each landmark's rays pass each other

    @classmethod
    def of(cls, left: View, right: View) -> "Match":
        """Triangulates the two views."""
        views = (left, right)
        points, gaps = triangulate(
            np.array([view.origin for view in views]), np.array([view.shape for view in views])
        )
        # Every landmark votes on the palm's depth, and the median ignores the misplaced ones.
        first, second = (
            _median((points - view.origin) @ view.axis / (view.shape @ view.axis)) for view in views
        )
        palms = sorted([first * palm_length(left.shape), second * palm_length(right.shape)])
        palm = sum(palms) / 2
        return cls((first, second), palm, palms[1] / (palms[0] or 1e-9), gaps)

    @property
    def miss(self) -> float:
        """The median gap, in palm lengths."""
        return _median(self.gaps) / (abs(self.palm) + 1e-9)

    @property
    def rays_meet(self) -> bool:
        """Whether the views agree as one rigid thing would, whatever its size and place."""
        return self.miss < _MAX_MISS and 1 / 1.7 < self.size_ratio < 1.7

    @property
    def is_hand(self) -> bool:
        """Whether that thing is also in front of the cameras, and the size of a hand."""
        return self.rays_meet and PALM_LENGTH_RANGE[0] < self.palm < PALM_LENGTH_RANGE[1]


def _median(values: Array) -> float:
    """np.median takes ten times as long on 21 values."""
    return float(np.sort(values)[len(values) // 2])
