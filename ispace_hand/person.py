"""A person, as the joints of their body."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ispace_hand.points import Array

# The 17 joints in their usual order. Left and right are the person's own.
JOINT_NAMES = (
    "nose",
    *(
        f"{side}_{part}"
        for part in ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        for side in ("left", "right")
    ),
)
JOINTS = len(JOINT_NAMES)
NOSE = 0
# Rows of the joints, left first.
EYES, EARS, SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = np.arange(1, JOINTS).reshape(-1, 2)
MIRRORED = np.array([NOSE, *np.arange(1, JOINTS).reshape(-1, 2)[:, ::-1].ravel()])
LIMBS = np.array(
    [
        (upper[side], lower[side])
        for upper, lower in ((SHOULDERS, ELBOWS), (ELBOWS, WRISTS), (HIPS, KNEES), (KNEES, ANKLES))
        for side in (0, 1)
    ]
)
BODY_BONES = np.array([*LIMBS, SHOULDERS, HIPS, *np.column_stack([SHOULDERS, HIPS])])


class Side(IntEnum):
    """Which of a person's hands. The values index `WRISTS` and its kin."""

    LEFT = 0
    RIGHT = 1


@dataclass(frozen=True, eq=False)
class Person:
    """One person in metres, in the first camera's optical frame."""

    id: int  # from 1; never given to anybody else
    joints: Array  # (17, 3)
    seen: Array  # (17,) from 0, a guess, to 1, clearly in view
    measured: bool = True  # False when the distance comes from an average body size

    @property
    def position(self) -> Array:
        """Midway between the shoulders."""
        return np.asarray(self.joints[SHOULDERS].mean(axis=0))

    def heading(self, camera_to_map: Array) -> float:
        """The way that the chest faces, in degrees from the map's x axis."""
        left, right = self.joints[SHOULDERS] + self.joints[HIPS] / 2
        x, y, _ = camera_to_map[:3, :3] @ (left - right)
        return math.degrees(math.atan2(-x, y))
