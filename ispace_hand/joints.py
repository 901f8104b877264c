"""A jointed hand: angles and proportions in, 21 landmarks out.

Landmarks are in palm lengths in the hand's frame: x from index to little, y along the fingers,
z out of the palm. With those axes right-handed it is a left hand; negate x for a right one.

Angles are an array (..., 5, 4) in degrees, one row per finger:

    fingers   splay toward the little finger, then the bend of knuckle, middle and last joint
    thumb     swing away from the index, lift off the palm, then the bend of its two joints
"""

from dataclasses import dataclass, field

import numpy as np

from ispace_hand.points import Array, unit

_ROOTS = np.array(
    [
        [-0.24, 0.2, 0.08],
        [-0.22, 0.98, 0.0],
        [0.02, 1.0, -0.02],
        [0.23, 0.94, 0.0],
        [0.43, 0.83, 0.04],
    ]
)
_BONE_LENGTHS = np.array(
    [
        [0.42, 0.33, 0.27],
        [0.42, 0.25, 0.22],
        [0.46, 0.29, 0.24],
        [0.43, 0.27, 0.23],
        [0.33, 0.21, 0.20],
    ]
)
_THUMB_FOLD = unit(np.array([1.0, -0.1, 0.1]))  # the thumb bends across the palm


@dataclass(frozen=True, eq=False)
class Build:
    """A hand's proportions, in palm lengths. The default is an average adult."""

    roots: Array = field(default_factory=_ROOTS.copy)  # (..., 5, 3): where each finger starts
    bones: Array = field(default_factory=_BONE_LENGTHS.copy)  # (..., 5, 3): its three lengths

    @classmethod
    def random(cls, rng: np.random.Generator, shape: tuple[int, ...] = ()) -> "Build":
        """Hands that differ as people's do: in width, finger length and single bones."""
        roots = _ROOTS + rng.normal(0, 0.015, (*shape, 5, 3))
        roots[..., 0] *= rng.uniform(0.85, 1.18, (*shape, 1))
        fingers = rng.uniform(0.85, 1.15, (*shape, 1, 1)) * rng.normal(1, 0.03, (*shape, 5, 1))
        return cls(roots, _BONE_LENGTHS * fingers * rng.normal(1, 0.04, (*shape, 5, 3)))


def landmarks(angles: Array, build: Build) -> Array:
    """Forward kinematics: the landmarks (..., 21, 3) of a hand with these angles."""
    radians = np.radians(angles)
    sine, cosine = np.sin(radians[..., 0]), np.cos(radians[..., 0])
    # Each finger bends in a plane, which its straight direction and its folded one span.
    straight = np.stack([sine, cosine, np.zeros_like(sine)], axis=-1)
    folded = np.zeros_like(straight)
    folded[..., 2] = 1.0
    bends = np.cumsum(radians[..., 1:], axis=-1)

    lift = radians[..., 0, 1]
    thumb = np.stack(
        [-sine[..., 0] * np.cos(lift), cosine[..., 0] * np.cos(lift), np.sin(lift)], axis=-1
    )
    straight[..., 0, :] = thumb
    folded[..., 0, :] = unit(_THUMB_FOLD - (thumb @ _THUMB_FOLD)[..., None] * thumb)
    bends[..., 0, :] -= lift[..., None]

    steps = build.bones[..., None] * (
        np.cos(bends)[..., None] * straight[..., None, :]
        + np.sin(bends)[..., None] * folded[..., None, :]
    )
    chains = np.zeros((*steps.shape[:-2], 4, 3))
    chains[..., 1:, :] = np.cumsum(steps, axis=-2)
    chains += build.roots[..., None, :]
    fingers = chains.reshape(*chains.shape[:-3], 20, 3)
    return np.concatenate([np.zeros_like(fingers[..., :1, :]), fingers], axis=-2)
