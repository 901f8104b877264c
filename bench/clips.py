"""Clips as lists of decoded frames."""

from itertools import islice

from bench import DATA
from ispace.files.calibration import read_calibration
from ispace.files.media import Video, in_step
from ispace_vision.intake import Intake


def video_clip(paths, calibration=None, limit=None):
    intake = Intake(read_calibration(calibration), len(paths))
    frames = in_step([Video(path) for path in paths])
    return [intake.frame(t, images) for t, images in islice(frames, limit)]


def desk():
    folder = DATA / "stereo_desk"
    return video_clip([folder / "left.mp4", folder / "right.mp4"], folder / "calibration")
