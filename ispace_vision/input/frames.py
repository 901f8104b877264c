"""Decoded pictures."""

from dataclasses import dataclass

from ispace_hand.points import Array
from ispace_vision.geometry.camera import Size
from ispace_vision.geometry.rig import Rig


@dataclass(frozen=True, eq=False)
class Picture:
    """One camera's BGR image, taken at `t` seconds."""

    t: float
    image: Array
    depth: Array | None = None  # aligned to the image; uint16 millimetres, 0 where unknown


@dataclass(frozen=True, eq=False)
class Frame:
    """One BGR image per camera, at time `t` in seconds."""

    t: float
    images: tuple[Array, ...]
    rig: Rig

    def __post_init__(self) -> None:
        assert len(self.images) == len(self.rig.cameras)

    @property
    def pictures(self) -> dict[int, Picture]:
        """By the camera's index in the rig."""
        return {index: Picture(self.t, image) for index, image in enumerate(self.images)}


def size_of(image: Array) -> Size:
    """Width and height."""
    return image.shape[1], image.shape[0]
