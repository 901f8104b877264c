"""A simulated person's hand, placed in front of the cameras."""

from dataclasses import dataclass, field

import numpy as np

from ispace_hand.joints import Build, landmarks
from ispace_hand.points import AVERAGE_PALM_LENGTH, SKELETON_LANDMARKS, Array

# The ten tones of the Monk Skin Tone scale (Ellis Monk and Google, CC BY 4.0), as RGB.
MONK_TONES = (
    *(0xF6EDE4, 0xF3E7DB, 0xF7EAD0, 0xEADABA, 0xD7BD96),
    *(0xA07E56, 0x825C43, 0x604134, 0x3A312A, 0x292420),
)
# Columns are the hand's axes in the optical frame: upright, with the palm to the camera.
_FACING = np.diag([1.0, -1.0, -1.0])


@dataclass(frozen=True, eq=False)
class Person:
    """What stays the same about somebody's hand."""

    build: Build = field(default_factory=Build)
    palm: float = AVERAGE_PALM_LENGTH  # metres
    right_handed: bool = True
    tone: int = 6  # Monk, from 1 to 10
    plumpness: float = 1.0
    sleeve: tuple[int, int, int] | None = (110, 70, 40)  # BGR; None for a bare forearm

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Person":
        """Somebody with any hand and any skin tone."""
        blue, green, red = (int(level) for level in rng.integers(20, 140, 3))
        return cls(
            Build.random(rng),
            rng.uniform(0.078, 0.105),
            bool(rng.random() < 0.5),
            int(rng.integers(1, 11)),
            rng.uniform(0.88, 1.15),
            (blue + 60, green, red) if rng.random() < 0.5 else None,
        )

    @property
    def skin(self) -> tuple[int, int, int]:
        """The tone as BGR."""
        blue, green, red = MONK_TONES[self.tone - 1].to_bytes(3, "little")
        return blue, green, red

    def hand(self, angles: Array, wrist: Array, turn: Array) -> "Figure":
        """The hand with its wrist at `wrist`, in the left optical frame.

        `turn` is a rotation in that frame, away from upright with the palm to the camera.
        """
        mirror = np.diag([-1.0 if self.right_handed else 1.0, 1, 1])
        axes = turn @ _FACING @ mirror
        return Figure(self, wrist + self.palm * landmarks(angles, self.build) @ axes.T, axes)


@dataclass(frozen=True, eq=False)
class Figure:
    """A hand at one moment."""

    person: Person
    landmarks: Array  # (21, 3), metres in the left optical frame, or the map's in a room
    axes: Array  # columns: across the palm, along the fingers, out of the palm

    @property
    def skeleton(self) -> Array:
        """The wrist and the 15 points."""
        return np.asarray(self.landmarks[SKELETON_LANDMARKS])


def turned(lean: float = 0, tilt: float = 0, twist: float = 0) -> Array:
    """A rotation from angles in degrees, applied in the reverse of this order.

    `lean` tips the fingers to the image's right, `tilt` toward the camera, and `twist` turns the
    hand about its forearm.
    """
    from scipy.spatial.transform import Rotation

    return np.asarray(Rotation.from_euler("yxz", [twist, tilt, lean], degrees=True).as_matrix())
