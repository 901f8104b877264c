"""Turns cameras' messages into frames, in the same way live and in replay."""

from collections.abc import Sequence
from typing import Any

from ispace_hand.points import Array
from ispace_hand.stamps import stamp_of
from ispace_vision.geometry.camera import Size
from ispace_vision.geometry.camera_info import CameraInfo, rig_from_infos
from ispace_vision.geometry.rig import Calibration, Rig, uncalibrated_rig
from ispace_vision.input.decoding import decode_message
from ispace_vision.input.frames import Frame, size_of
from ispace_vision.input.pairing import DEFAULT_MAX_SKEW, Pairer


class Intake:
    """Pairs and decodes images, and keeps the rig that fits them."""

    def __init__(
        self,
        calibration: Calibration,
        cameras: int,
        rectified: bool = False,
        max_skew: float = DEFAULT_MAX_SKEW,
    ) -> None:
        self.cameras = cameras
        self.pairer: Pairer[Any] = Pairer(max_skew)
        self._calibration, self._rectified = calibration, rectified
        self._infos: list[CameraInfo | None] = [None, None]
        self._fitted: tuple[list[Size], Rig] | None = None

    def add_info(self, side: int, message: Any) -> None:
        """Takes the left (0) or right (1) CameraInfo. A calibration file overrides it."""
        info = CameraInfo.from_message(message)
        if self._calibration.rig is None and info != self._infos[side]:
            self._infos[side], self._fitted = info, None

    def add_image(self, side: int, message: Any) -> tuple[Any, ...] | None:
        """Takes an image message. Returns one per camera once they are all there."""
        if self.cameras == 1:
            return (message,)
        pair = self.pairer.add(side, stamp_of(message), message)
        return pair and pair[1:]

    def decode(self, messages: Sequence[Any]) -> Frame:
        """The frame of what `add_image` returned."""
        return self.frame(stamp_of(messages[0]), [decode_message(each) for each in messages])

    def frame(self, t: float, images: Sequence[Array]) -> Frame:
        """The frame of images that are already paired and decoded."""
        sizes = [size_of(image) for image in images]
        if self._fitted is None or self._fitted[0] != sizes:
            self._fitted = sizes, self._rig(sizes)
        return Frame(t, tuple(images), self._fitted[1])

    def _rig(self, sizes: list[Size]) -> Rig:
        rig, placement = self._calibration.rig, self._calibration.placement
        infos = [info for info in self._infos[: len(sizes)] if info and info.calibrated]
        if rig is None and len(infos) == len(sizes):
            rig = rig_from_infos(infos, placement, self._rectified)
        return rig.for_images(sizes) if rig else uncalibrated_rig(sizes, placement)
