"""Any recording as a stream of hands: a room, a bag, one or two videos or photos, or a track."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ispace.files.documents import naming_errors
from ispace.files.source_kinds import Kind, kind_of, room_file
from ispace.files.tracks import read_track
from ispace_hand.errors import InputError
from ispace_hand.points import Hand
from ispace_hand.scene import Hands

if TYPE_CHECKING:
    from ispace_vision.input.frames import Frame, Picture
    from ispace_vision.input.room import Room


@dataclass(frozen=True)
class Moment:
    """One step of a recording."""

    hands: Hands
    frame: "Frame | None" = None  # the images that the hands were found in
    label: str = ""
    person: str = ""
    # Every picture since the last moment, used in this one or not, with its camera's index.
    pictures: "tuple[tuple[int, Picture], ...]" = ()
    room: "Room | None" = None
    lacks_a_camera: bool = False  # whether one of the room's sent no picture for it
    photo: Path | None = None  # where it is a photo that stands alone


@dataclass(frozen=True)
class SourceOptions:
    """How images become hands."""

    calibration: Path | None = None
    finder: str = "learned"
    precision: str = "auto"
    topics: tuple[str, ...] = ()  # a bag's image topics, left first; guessed when empty
    alert: Callable[[], bool] = bool  # whether the robot may be moving
    room: Path | None = None  # a room file that describes a bag's cameras


def files_read(
    sources: Sequence[Path], calibration: Path | None, room: Path | None = None
) -> list[Path]:
    """The files and folders that reading these sources or datasets depends on."""
    from ispace.files.calibration import calibration_files
    from ispace.files.placement import placement_path
    from ispace.files.rooms import room_files

    paths = list(sources)
    for path in sources:
        if path.is_file() and kind_of(path) is Kind.BAG:
            in_own_folder = path.with_name("metadata.yaml").exists()
            paths.append(path.parent if in_own_folder else placement_path(path))
        elif kind_of(path) is Kind.ROOM:
            paths += room_files(room_file(path))
    if room:
        paths += room_files(room_file(room))
    if calibration:
        paths += [calibration, placement_path(calibration), *calibration_files(calibration)]
    return paths


def moments(paths: Sequence[Path], options: SourceOptions) -> Iterator[Moment]:
    """One recording, read and searched for hands as it is needed."""
    kind = _kind_of_recording(paths, options)
    # OpenCV, OpenVINO and rosbags each take a while to import, so only what is needed loads.
    if kind is Kind.TRACK:
        return _track_moments(paths[0])
    if kind is Kind.BAG:
        from ispace.sources.bag import bag_moments

        return bag_moments(paths[0], options)
    from ispace.sources import media

    if kind is Kind.ROOM:
        return media.room_moments(room_file(paths[0]), options)
    if kind is Kind.PHOTO:
        return media.photo_moments(paths, options)
    return media.video_moments(paths, options)


def moments_of_each(paths: Sequence[Path], options: SourceOptions) -> Iterator[Moment]:
    """Any number of recordings, photos and folders of photos, one after the other."""
    vision = None
    for path in paths:
        if kind_of(path) not in (Kind.PHOTO, Kind.FOLDER):
            yield from moments([path], options)
            continue
        from ispace.files.media import photos_in, read_photo
        from ispace.vision import Vision

        vision = vision or Vision(options.finder, options.precision)
        for photo in photos_in(path):
            yield Moment(vision.in_photo(read_photo(photo)), photo=photo)


def is_pair(paths: Sequence[Path]) -> bool:
    """Whether these could be a left and a right camera."""
    return len(paths) == 2 and {kind_of(path) for path in paths} <= {Kind.PHOTO, Kind.VIDEO}


def _kind_of_recording(paths: Sequence[Path], options: SourceOptions) -> Kind:
    for path in paths:
        with naming_errors(path):
            path.stat()
            if kind_of(path) is Kind.FOLDER:
                raise InputError(
                    "this folder holds no rosbag2 and no room.yaml. Name a room, bag, video, "
                    "photo or track."
                )
    if len(paths) > 1 and not is_pair(paths):
        raise InputError(
            "give one bag or track, one room, or one or two videos or photos (left, then right)."
        )
    kind = kind_of(paths[0])
    if kind is not kind_of(paths[-1]):
        raise InputError("a photo and a video are not a stereo pair. Give two of one kind.")
    if (options.room or kind is Kind.ROOM) and (options.calibration or options.topics):
        raise InputError("a room names its own cameras. Leave out --calibration and --topic.")
    if options.room and kind is not Kind.BAG:
        raise InputError("--room describes a bag's cameras. A room of files is itself the source.")
    return kind


def _track_moments(path: Path) -> Iterator[Moment]:
    scene = Hands(0).scene
    for row in read_track(path):
        hands = () if row.skeleton is None else (Hand(1, row.skeleton, measured=False),)
        yield Moment(Hands(row.t, hands, scene), None, row.label, row.person)
