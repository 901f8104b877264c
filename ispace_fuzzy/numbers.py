"""Fuzzy numbers, held in arrays so that many are handled at once."""

from dataclasses import dataclass

import numpy as np

from ispace_hand.points import Array

TERMS = {"small": 0.25, "medium": 0.5, "large": 0.75}
SMALL, MEDIUM, LARGE = TERMS.values()


@dataclass(frozen=True, eq=False)
class Triangles:
    """Membership rises from 0 at `lower` to 1 at `peak`, and falls to 0 at `upper`."""

    lower: Array
    peak: Array
    upper: Array


@dataclass(frozen=True, eq=False)
class Trapezoids:
    """Membership is 1 from `low` to `high`, and falls to 0 over `slope` on either side."""

    low: Array
    high: Array
    slope: float

    def cut(self, levels: Array) -> tuple[Array, Array]:
        """The ends of the intervals in which membership is at least each level."""
        margin = (1 - levels) * self.slope
        return self.low - margin, self.high + margin


def intersection_height(found: Triangles, wanted: Trapezoids) -> Array:
    """The highest membership that any value has in both sets. Shapes broadcast.

    For sets that do not meet it goes on below zero, so that near misses can still be ranked.
    """
    short = (wanted.low - found.peak) / (found.upper - found.peak + wanted.slope)
    over = (found.peak - wanted.high) / (found.peak - found.lower + wanted.slope)
    return np.asarray(1 - np.maximum(np.maximum(short, over), 0))
