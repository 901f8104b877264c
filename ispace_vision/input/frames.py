"""Decoded pictures."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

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

    @classmethod
    def of(cls, t: float, pictures: Mapping[int, Picture], rig: Rig) -> "Frame":
        """For looking at: the pictures by camera, and black for a camera that has none."""
        shown = [
            pictures.get(index) or Picture(t, np.zeros((*(camera.size or ())[::-1], 3), np.uint8))
            for index, camera in enumerate(rig.cameras)
        ]
        return cls(t, tuple(each.image for each in shown), rig, tuple(each.depth for each in shown))

    @property
    def pictures(self) -> dict[int, Picture]:
        """By the camera's index in the rig."""
        depths = self.depths or (None,) * len(self.images)
        both = zip(self.images, depths, strict=True)
        return {index: Picture(self.t, image, depth) for index, (image, depth) in enumerate(both)}


def size_of(image: Array) -> Size:
    """Width and height."""
    return image.shape[1], image.shape[0]
