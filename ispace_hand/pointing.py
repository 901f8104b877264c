"""Where a hand points, and where that meets the floor."""

import math

import numpy as np

from ispace_hand.points import INDEX_BASE, INDEX_TIP, Array, unit


def pointing_ray(skeleton: Array) -> tuple[Array, Array]:
    """The index fingertip, and the unit vector to it from its knuckle."""
    tip = skeleton[..., INDEX_TIP, :]
    return tip, unit(tip - skeleton[..., INDEX_BASE, :])


def elevation(direction: Array, up: Array) -> float:
    """Degrees of a unit vector above the horizon."""
    return math.degrees(math.asin(min(max(float(direction @ up), -1), 1)))


def floor_hit(origin: Array, direction: Array) -> Array | None:
    """Where a ray in the map frame meets z = 0, as (x, y). None if it never does."""
    if origin[2] <= 0 or direction[2] >= 0:
        return None
    return np.asarray(origin[:2] - direction[:2] * origin[2] / direction[2])
