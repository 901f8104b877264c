"""What every finder takes and gives."""

from dataclasses import dataclass
from typing import Protocol

from ispace_hand.points import Array
from ispace_hand.scene import Hands
from ispace_vision.camera import Size
from ispace_vision.rig import Rig


@dataclass(frozen=True, eq=False)
class Frame:
    """One BGR image per camera, left first, at time `t` in seconds."""

    t: float
    images: tuple[Array, ...]
    rig: Rig

    def __post_init__(self) -> None:
        assert len(self.images) == len(self.rig.cameras)


class Finder(Protocol):
    """The vision stage."""

    def __call__(self, frame: Frame, alert: bool) -> Hands:
        """The hands in the next frame of a stream. When `alert`, no CPU is saved on new hands."""

    def in_photo(self, frame: Frame) -> Hands:
        """The hands in a frame that stands alone, searched as thoroughly as possible."""


def size_of(image: Array) -> Size:
    """Width and height."""
    return image.shape[1], image.shape[0]
