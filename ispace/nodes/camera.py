"""Publishes one or two webcams or video files."""

import time
from collections.abc import Iterator
from pathlib import Path

from ispace.files.calibration import read_calibration
from ispace.files.media import Video, in_step
from ispace.files.source_kinds import is_webcam
from ispace.files.webcams import webcam_images
from ispace.ros.base import IspaceNode
from ispace.ros.cameras_out import CameraPublishers
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.input.intake import Intake


class CameraNode(IspaceNode):
    """Videos play in real time once somebody listens, and the node ends with them."""

    def __init__(self) -> None:
        super().__init__("camera")
        settings = self.settings
        sources = [each for each in (settings["left_camera"], settings["right_camera"]) if each]
        calibration = read_calibration(
            Path(settings["calibration"]) if settings["calibration"] else None
        )
        if len({is_webcam(source) for source in sources}) != 1:
            raise InputError("give one or two webcams, or one or two video files.")
        self._started = is_webcam(sources[0])
        if self._started:
            sizes = [camera.size for camera in calibration.rig.cameras] if calibration.rig else []
            self._images = webcam_images(sources, [*sizes, None, None])
        else:
            self._images = _in_real_time([Video(Path(source)) for source in sources])
        rig = Intake(calibration, len(sources)).frame(0, next(self._images)).rig
        names = [settings["left_image"], settings["right_image"]][: len(sources)]
        self._cameras = CameraPublishers(self, names, rig if calibration.rig else None)
        self.every(0.005, self._publish)

    def _publish(self) -> None:
        self._started |= self._cameras.heard
        if not self._started:
            return
        if (images := next(self._images, None)) is None:
            self.exit_code = 0
        else:
            self._cameras.publish(images, self.get_clock().now().to_msg())


def _in_real_time(videos: list[Video]) -> Iterator[list[Array]]:
    """The first frame comes twice: at once, to show its size, and when playing starts."""
    start = None
    for t, images in in_step(videos):
        if start is None:
            yield images
            start = time.monotonic() - t
        time.sleep(max(start + t - time.monotonic(), 0))
        yield images
