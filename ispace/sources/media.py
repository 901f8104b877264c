"""Hands from videos, photos and folders of pictures."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ispace.files.footage import exposures
from ispace.files.media import read_photo
from ispace.files.rooms import pair_room, read_room
from ispace.sources import Moment, SourceOptions
from ispace.sources.pictures import Viewing
from ispace.vision import Vision
from ispace_hand.errors import InputError
from ispace_vision.input.optics import Optics
from ispace_vision.input.room import Medium, Room


def room_moments(path: Path, options: SourceOptions) -> Iterator[Moment]:
    """A room file whose sources are files."""
    room = read_room(path)
    if not room.is_recorded:
        raise InputError(
            f"{path}: its cameras are live, so it is no recording. Name a bag of them, with --room."
        )
    yield from _filmed(room, options)


def video_moments(paths: Sequence[Path], options: SourceOptions) -> Iterator[Moment]:
    """One or two videos; left first."""
    yield from _filmed(_room_of(paths, options), options)


def photo_moments(paths: Sequence[Path], options: SourceOptions) -> Iterator[Moment]:
    """One or two photos; left first."""
    room = _room_of(paths, options)
    frame = Optics(room).frame(0.0, [read_photo(path) for path in paths])
    hands = Vision(options.finder, options.precision).in_still(frame)
    yield Moment(hands, frame, pictures=tuple(frame.pictures.items()), room=room)


def _room_of(paths: Sequence[Path], options: SourceOptions) -> Room:
    return pair_room([str(path) for path in paths], Medium.FILE, options.calibration)


def _filmed(room: Room, options: SourceOptions) -> Iterator[Moment]:
    viewing = Viewing(room, options)
    for exposure in exposures(room):
        yield from viewing.moments(exposure)
    viewing.finish()
