"""Hands from videos and photos."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ispace.files.calibration import read_calibration
from ispace.files.media import Video, in_step, is_photo, read_photo
from ispace.sources import Moment, SourceOptions
from ispace.vision import Vision
from ispace_hand.errors import InputError
from ispace_vision.input.intake import Intake


def media_moments(paths: Sequence[Path], options: SourceOptions) -> Iterator[Moment]:
    """One or two videos, or one or two photos; left first."""
    if len({is_photo(path) for path in paths}) > 1:
        raise InputError("a photo and a video are not a stereo pair. Give two of one kind.")
    intake = Intake(read_calibration(options.calibration), len(paths))
    vision = Vision(options.finder, options.precision, options.alert)
    if is_photo(paths[0]):
        frame = intake.frame(0.0, [read_photo(path) for path in paths])
        yield Moment(vision.in_still(frame), frame)
        return
    for t, images in in_step([Video(path) for path in paths]):
        frame = intake.frame(t, images)
        yield Moment(vision(frame), frame)
