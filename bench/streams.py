"""Streams of one uncalibrated camera, which are too long to hold as clips."""

from ispace.files.calibration import read_calibration
from ispace_vision.input.intake import Intake


def frames_of(timed_images):
    """A frame for each time and list of one image."""
    intake = Intake(read_calibration(None), 1)
    return (intake.frame(t, images) for t, images in timed_images)
