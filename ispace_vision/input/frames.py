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
    depths: tuple[Array | None, ...] = ()  # as a picture's; none, or one for each camera

    def __post_init__(self) -> None:
        assert len(self.images) == len(self.rig.cameras)

    @property
    def pictures(self) -> dict[int, Picture]:
        """By the camera's index in the rig."""
        depths = self.depths or (None,) * len(self.images)
        both = zip(self.images, depths, strict=True)
        return {index: Picture(self.t, image, depth) for index, (image, depth) in enumerate(both)}


def size_of(image: Array) -> Size:
    """Width and height."""
    return image.shape[1], image.shape[0]
