"""Cuts each camera's picture from its source's image, and keeps the rig that fits them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.geometry.camera import Camera, Size
from ispace_vision.geometry.camera_info import CameraInfo, rig_from_infos
from ispace_vision.geometry.rig import Placement, Rig
from ispace_vision.input.frames import Frame, Picture, size_of
from ispace_vision.input.room import PairCalibration, Room

UNSEEN = Camera.typical((640, 480))  # the lens of a camera that has sent no picture yet
_SAME_SHAPE = 0.01  # by which the proportions of a depth image and its picture may differ


class Optics:
    """The same live and in replay. `rig` is a new object whenever it changes."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._infos: dict[int, CameraInfo] = {}
        self._fitted: dict[int, tuple[Size, bool]] = {}  # each camera's size, and if rectified
        cameras = tuple(_placed(_expected(each.lens), each.pose) for each in room.cameras)
        self.rig = Rig(cameras, room.placement, room.names)

    def add_info(self, camera: int, message: Any) -> None:
        """Takes a sensor_msgs/CameraInfo. A calibration file overrides it."""
        info = CameraInfo.from_message(message)
        if info != self._infos.get(camera):
            self._infos[camera] = info
            self._fitted.clear()

    def picture(
        self,
        camera: int,
        t: float,
        image: Array,
        depth: Array | None = None,
        rectified: bool = False,
    ) -> Picture:
        """The camera's picture in its source's image. Afterwards, `rig` fits it."""
        if half := self._room.cameras[camera].half:
            width = image.shape[1] // 2
            image = np.ascontiguousarray(image[:, :width] if half == "left" else image[:, -width:])
        size = size_of(image)
        if self._fitted.get(camera) != (size, rectified):
            self._fit(camera, size, rectified)
            self._fitted[camera] = size, rectified
        return Picture(t, image, None if depth is None else self._aligned(camera, depth, size))

    def frame(self, t: float, images: Sequence[Array]) -> Frame:
        """The frame of one image for each camera, all taken at once."""
        pictures = [self.picture(camera, t, image) for camera, image in enumerate(images)]
        return Frame(t, tuple(picture.image for picture in pictures), self.rig)

    def _fit(self, index: int, size: Size, rectified: bool) -> None:
        cameras, placement = list(self.rig.cameras), self.rig.placement
        if self._room.pair is None:
            cameras[index] = self._own_camera(index, size, rectified)
        elif index == 0:
            rig = self._pair(self._room.pair, 1, rectified)
            cameras[0] = rig.cameras[0].at_size(size) if rig else Camera.typical(size)
            placement = rig.placement if rig else self._room.placement
            if len(cameras) == 2 and not cameras[1].translation.any():
                cameras[1] = self._awaited_second(self._room.pair, size, rectified)
        else:
            cameras[1] = _second_of(self._pair(self._room.pair, 2, rectified)).at_size(size)
            if 0 not in self._fitted and (pair := self._pair(self._room.pair, 1, rectified)):
                cameras[0] = replace(pair.cameras[0], size=pair.cameras[0].size or size)
                placement = pair.placement
        self.rig = Rig(tuple(cameras), placement, self._room.names)

    def _awaited_second(self, files: PairCalibration, size: Size, rectified: bool) -> Camera:
        """The right camera before its first picture, which is when a mistake is reported."""
        try:
            second = _second_of(self._pair(files, 2, rectified))
        except InputError:
            return UNSEEN
        return replace(second, size=second.size or size)

    def _own_camera(self, index: int, size: Size, rectified: bool) -> Camera:
        camera = self._room.cameras[index]
        # A side-by-side camera's camera_info describes neither half.
        info = camera.lens or (None if camera.half else self._infos.get(index))
        try:
            if info and info.calibrated:
                alone = rig_from_infos([info], Placement(camera.pose), rectified)
                return _placed(alone.cameras[0].at_size(size), alone.placement.camera_to_map)
            if len(self._room.cameras) == 1:
                return Camera.typical(size)
            raise InputError("it has no calibration. Name one in the room, or publish camera_info.")
        except InputError as error:
            raise InputError(f"the {camera.name} camera: {error}") from error

    def _pair(self, files: PairCalibration, cameras: int, rectified: bool) -> Rig | None:
        if files.raw:
            return files.rectified if rectified else files.raw
        infos = [info for i in range(cameras) if (info := self._infos.get(i)) and info.calibrated]
        if len(infos) < cameras:
            return None
        return rig_from_infos(infos, self._room.placement, rectified)

    def _aligned(self, index: int, depth: Array, size: Size) -> Array:
        width, height = size_of(depth)
        if (width, height) == size:
            return depth
        if abs(width * size[1] / (height * size[0]) - 1) > _SAME_SHAPE:
            raise InputError(
                f"the {self._room.names[index]} camera's depth is {width}x{height} and its picture "
                f"{size[0]}x{size[1]}. Use the depth that is aligned to the colour image."
            )
        return cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST)  # a blend would float


def _expected(lens: CameraInfo | None) -> Camera:
    if lens is None or not all(lens.size):
        return UNSEEN
    return rig_from_infos([lens], Placement(), rectified=False).cameras[0]


def _placed(camera: Camera, pose: Array) -> Camera:
    rotation = pose[:3, :3].T
    return replace(camera, rotation=rotation, translation=-rotation @ pose[:3, 3])


def _second_of(pair: Rig | None) -> Camera:
    if pair is None:
        raise InputError(
            "two cameras need a stereo calibration, and there is none. Give one with "
            "--calibration (calibration:= in a launch), or publish it on camera_info."
        )
    if len(pair.cameras) == 1:
        raise InputError(
            "there are two cameras, and the calibration describes one. Give a stereo "
            "calibration, or use one camera."
        )
    pair.check_baseline()
    return pair.cameras[1]
