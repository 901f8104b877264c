"""The Target Generator: fuzzy sets for the CFNNs to learn and for the FIM to match."""

import numpy as np

from ispace_fuzzy.modelbase import Variant
from ispace_fuzzy.numbers import LARGE, SMALL, Trapezoids
from ispace_hand.points import Array

# The paper's SL: the half-width of the sets.
WIDTHS = {"small": 0.1, "medium": 0.175, "large": 0.25}


def feature_targets(features: Array, width: str = "small") -> Trapezoids:
    """Triangles around known feature values (..., 14)."""
    return Trapezoids(features, features, WIDTHS[width])


def variant_targets(variants: list[Variant], width: str = "small") -> Trapezoids:
    """The sets (variants, 14) that the variants describe."""
    low, high = (
        np.array([variant.ranges for variant in variants]).reshape(-1, 14, 2).transpose(2, 0, 1)
    )
    # Nothing is smaller than Small or larger than Large, so an overshoot still fits.
    return Trapezoids(
        np.where(low <= SMALL, 0, low), np.where(high >= LARGE, 1, high), WIDTHS[width]
    )
