"""Any recording as a stream of hands: a bag, one or two videos or photos, or a track."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ispace.files.documents import naming_errors
from ispace.files.tracks import read_track
from ispace_hand.errors import InputError
from ispace_hand.points import Hand
from ispace_hand.scene import Hands

if TYPE_CHECKING:
    from ispace_vision.input.frames import Frame

TRACK_SUFFIXES = (".csv", ".tsv", ".txt")
BAG_SUFFIXES = (".mcap", ".db3")


@dataclass(frozen=True)
class Moment:
    """One step of a recording."""

    hands: Hands
    frame: "Frame | None" = None  # the images that the hands were found in
    label: str = ""
    person: str = ""


@dataclass(frozen=True)
class SourceOptions:
    """How images become hands."""

    calibration: Path | None = None
    finder: str = "learned"
    precision: str = "auto"
    topics: tuple[str, ...] = ()  # a bag's image topics, left first; guessed when empty
    alert: Callable[[], bool] = bool  # whether the robot may be moving


def is_track(path: Path) -> bool:
    """Whether the name is a track's."""
    return path.suffix.lower() in TRACK_SUFFIXES


def is_bag(path: Path) -> bool:
    """Whether the path is a bag's folder, or one of its files."""
    if path.is_dir():
        return any(is_bag(file) for file in path.iterdir() if file.is_file())
    return path.suffix.lower() in BAG_SUFFIXES or path.name == "metadata.yaml"


def files_read(sources: Sequence[Path], calibration: Path | None) -> list[Path]:
    """The files and folders that reading these sources or datasets depends on."""
    from ispace.files.calibration import calibration_files
    from ispace.files.placement import placement_path

    paths = list(sources)
    for file in sources:
        if file.is_file() and is_bag(file):
            in_own_folder = file.with_name("metadata.yaml").exists()
            paths.append(file.parent if in_own_folder else placement_path(file))
    if calibration:
        paths += [calibration, placement_path(calibration), *calibration_files(calibration)]
    return paths


def moments(paths: Sequence[Path], options: SourceOptions) -> Iterator[Moment]:
    """The recording, read and searched for hands as it is needed."""
    for path in paths:
        with naming_errors(path):
            path.stat()
            if path.is_dir() and not is_bag(path):
                raise InputError("this folder holds no rosbag2. Name a bag, video, photo or track.")
    alone = any(is_track(path) or is_bag(path) for path in paths)
    if len(paths) > (1 if alone else 2):
        raise InputError(
            "give one bag or track, or one or two videos or photos (left, then right)."
        )
    # OpenCV, OpenVINO and rosbags each take a while to import, so only what is needed loads.
    if is_track(paths[0]):
        return _track_moments(paths[0])
    if is_bag(paths[0]):
        from ispace.sources.bag import bag_moments

        return bag_moments(paths[0], options)
    from ispace.sources.media import media_moments

    return media_moments(paths, options)


def _track_moments(path: Path) -> Iterator[Moment]:
    scene = Hands(0).scene
    for row in read_track(path):
        hands = () if row.skeleton is None else (Hand(1, row.skeleton, measured=False),)
        yield Moment(Hands(row.t, hands, scene), None, row.label, row.person)
