"""Simulated hands to train on: each as it really is, and with modelled errors."""

from collections.abc import Iterable

import numpy as np
from scipy.spatial.transform import Rotation

from ispace_hand.joints import Build, landmarks
from ispace_hand.points import AVERAGE_PALM_LENGTH, SKELETON_LANDMARKS, Array


def skeletons_of(poses: Iterable[Array], rng: np.random.Generator) -> Array:
    """The true skeletons (n, 16, 3) of these joint angles, each on another person's hand."""
    angles = np.array(list(poses))
    unit_palms = landmarks(angles, Build.random(rng, (len(angles),)))
    return np.asarray(AVERAGE_PALM_LENGTH * unit_palms[:, SKELETON_LANDMARKS])


def with_modelled_errors(skeletons: Array, rng: np.random.Generator) -> Array:
    """Skeletons (n, 16, 3) in metres, seen from anywhere, with noise and flattened depth."""
    count = len(skeletons)
    turns = Rotation.from_quat(rng.normal(size=(count, 4))).as_matrix()
    seen = (skeletons - skeletons[:, :1]) @ turns
    seen[..., 2] *= np.minimum(rng.uniform(0.5, 1.5, (count, 1)), 1)
    noise = rng.normal(size=seen.shape) * rng.uniform(0.0005, 0.004, (count, 1, 1))
    return np.asarray(seen + noise * [1, 1, 1.5])
