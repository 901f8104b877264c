"""The small geometry of limbs."""

import math

import numpy as np

from ispace_hand.points import Array

_STRAIGHTEST = 0.998  # of a limb's full length, so that its middle joint has a side to bend to


def direction(vector: Array) -> Array:
    """One unit vector. Several times quicker than `unit`, which matters once per joint."""
    return vector / (math.sqrt(vector @ vector) + 1e-12)


def square_to(axis: Array, vector: Array) -> Array:
    """The unit vector nearest to `vector` at a right angle to the unit vector `axis`."""
    return direction(vector - (vector @ axis) * axis)


def cross(first: Array, second: Array) -> Array:
    """The cross product of two single vectors, at a tenth of numpy's cost."""
    ax, ay, az = first.tolist()
    bx, by, bz = second.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def facing(heading: float, bow: float = 0.0) -> Array:
    """Columns forward, left and up of something that is turned, then bowed, by these degrees."""
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    level, down = math.cos(math.radians(bow)), math.sin(math.radians(bow))
    return np.array(
        [[cos * level, -sin, cos * down], [sin * level, cos, sin * down], [-down, 0.0, level]]
    )


def bend(
    root: Array, target: Array, toward: Array, upper: float, lower: float
) -> tuple[Array, Array]:
    """The middle joint and the end of two bones that reach from `root` as near `target` as they
    can. The middle joint sticks out in the direction `toward`."""
    along = direction(target - root)
    shortest = abs(upper - lower) + 0.01
    reach = min(max(math.dist(target, root), shortest), _STRAIGHTEST * (upper + lower))
    foot = (reach**2 + upper**2 - lower**2) / (2 * reach)
    middle = root + foot * along + math.sqrt(upper**2 - foot**2) * square_to(along, toward)
    return middle, root + reach * along


def ease(share: float) -> float:
    """From 0 to 1 with the least jerk, as people move."""
    share = min(max(share, 0.0), 1.0)
    return share**3 * (10 - 15 * share + 6 * share**2)
