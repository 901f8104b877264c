"""The truth about one person at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ispace.sim.figure import Figure
from ispace.sim.room.body import Body
from ispace_hand.joints import landmarks
from ispace_hand.points import Array

SIDES = ("left", "right")  # their own
_PAIRED = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
JOINTS = ("nose", *(f"{side}_{joint}" for joint in _PAIRED for side in SIDES))  # COCO's order
EYES, EARS, SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = (
    slice(row, row + 2) for row in range(1, len(JOINTS), 2)
)


@dataclass(frozen=True, eq=False)
class Pose:
    """Metres in the map frame. Arrays of two rows hold the left side, then the right."""

    body: Body
    joints: Array  # (17, 3), in the order of JOINTS
    heading: float  # of the chest: degrees from the map's x axis, from -180 to 180
    trunk_axes: Array  # columns: forward, left, up
    head_axes: Array  # the same
    hand_axes: Array  # (2, 3, 3), each as a Figure's
    finger_angles: Array  # (2, 5, 4)
    doing: dict[str, str]  # by side: a posture's name, or "hang", "talk", ...; "moving" between
    aim: Array | None = None  # (3,) where a pointing arm's line meets the floor, error included
    velocities: Array | None = None  # (17, 3) of the joints in m/s, which blur a picture

    def joint(self, name: str) -> Array:
        """One of JOINTS, (3,)."""
        return np.asarray(self.joints[JOINTS.index(name)])

    @property
    def position(self) -> Array:
        """Midway between the shoulders, (3,)."""
        return np.asarray(self.joints[SHOULDERS].mean(axis=0))

    @cached_property
    def hands(self) -> dict[str, Figure]:
        """By side. Each has the 21 `landmarks`."""
        person = self.body.hand
        shapes = person.palm * landmarks(self.finger_angles, person.build)
        points = self.joints[WRISTS, None] + shapes @ self.hand_axes.swapaxes(1, 2)
        return {
            side: Figure(person, points[row], self.hand_axes[row]) for row, side in enumerate(SIDES)
        }
