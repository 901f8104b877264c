"""The fuzzy inference machine: the best over postures of the worst over features."""

import numpy as np

from ispace_fuzzy.features import FEATURE_COUNT, complaint
from ispace_fuzzy.modelbase import ModelBase
from ispace_fuzzy.numbers import Triangles, intersection_height
from ispace_fuzzy.targets import variant_targets
from ispace_hand.frame import finger_directions
from ispace_hand.points import FINGERS, Array

# Degrees of elevation that fit a direction fully, and over which the fit then falls to zero.
ELEVATIONS = {"up": (50, 90), "level": (-20, 20), "down": (-90, -50), "any": (-90, 90)}
_ELEVATION_SLOPE = 40


class Fim:
    """Matches described hands against a ModelBase."""

    def __init__(self, modelbase: ModelBase) -> None:
        self.names = tuple(modelbase.postures)
        variants = [variant for each in modelbase.postures.values() for variant in each]
        counts = [len(each) for each in modelbase.postures.values()]
        self.variant_names = tuple(np.repeat(self.names, counts).tolist())
        self._starts = np.cumsum([0, *counts])
        self.targets = variant_targets(variants, "medium")
        self._directions = [
            [variant.direction.get(finger, "any") for finger in FINGERS]  # type: ignore[call-overload]
            for variant in variants
        ]
        elevations = np.array([[ELEVATIONS[word] for word in row] for row in self._directions])
        self._lowest, self._highest = elevations[..., 0], elevations[..., 1]

    def fits(self, features: Triangles, skeletons: Array, up: Array) -> Array:
        """β (hands, variants, 19): how well each feature, then each finger's direction, fits."""
        found = Triangles(features.lower[:, None], features.peak[:, None], features.upper[:, None])
        rise = (finger_directions(skeletons) @ up).clip(-1, 1)
        elevation = np.degrees(np.arcsin(rise))[:, None]
        off = np.maximum(self._lowest - elevation, elevation - self._highest)
        aimed = 1 - (off / _ELEVATION_SLOPE).clip(0, 1)
        return np.concatenate([intersection_height(found, self.targets), aimed], axis=-1)

    def degrees(self, of_variants: Array) -> Array:
        """The degree (hands, postures) in the order of `names`, from each variant's lowest β."""
        return np.maximum.reduceat(of_variants, self._starts[:-1], axis=-1)

    def limit(self, fits: Array, peaks: Array, posture: int) -> str:
        """In words, what holds a posture's degree down for one hand's fits and feature peaks."""
        first = self._starts[posture]
        variant = first + fits[first : self._starts[posture + 1]].min(axis=-1).argmax()
        feature = int(fits[variant].argmin())
        if fits[variant, feature] >= 1:
            return "every feature fits"
        if feature < FEATURE_COUNT:
            return complaint(feature, bool(peaks[feature] > self.targets.high[variant, feature]))
        finger = feature - FEATURE_COUNT
        name = FINGERS[finger] + (" finger" if finger else "")
        return f"the {name} does not point {self._directions[variant][finger]}"
