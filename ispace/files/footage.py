"""The pictures of a room whose sources are files."""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ispace.files.documents import naming_errors
from ispace.files.media import Video, read_photo
from ispace.files.source_kinds import is_photo
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.input.decoding import decode_depth_file
from ispace_vision.input.room import Room, RoomCamera


@dataclass(frozen=True, eq=False)
class Exposure:
    """One image of a source, for the one or two cameras that it holds."""

    cameras: list[int]
    t: float
    image: Array
    depth: Array | None = None
    rectified: bool = False


def exposures(room: Room) -> Iterator[Exposure]:
    """Every source's images, in order of time. The files start together."""
    streams = [_exposures(room.cameras[group[0]], group) for group in room.by_source()]
    return heapq.merge(*streams, key=lambda exposure: exposure.t)


def _exposures(camera: RoomCamera, group: list[int]) -> Iterator[Exposure]:
    source = Path(camera.source)
    images = _folder_images(source, camera.rate) if camera.rate else iter(Video(source))
    if not camera.depth:
        yield from (Exposure(group, t, image) for t, image in images)
        return
    depths = _numbered_pictures(Path(camera.depth))
    for timed, file in zip_longest(images, depths):
        if timed is None or file is None:
            raise InputError(
                f"{camera.depth} holds {len(depths)} depth images, and {source} "
                f"{'fewer' if timed is None else 'more'} pictures. Give one for each."
            )
        with naming_errors(file):
            depth = decode_depth_file(file.read_bytes())
        t, image = timed
        yield Exposure(group, t, image, depth)


def _folder_images(folder: Path, rate: float) -> Iterator[tuple[float, Array]]:
    for index, file in enumerate(_numbered_pictures(folder)):
        yield round(index / rate, 9), read_photo(file)


def _numbered_pictures(folder: Path) -> list[Path]:
    """In the order of the numbers in their names, so that 10 follows 9, and 1.25 precedes 1.5."""

    def order(file: Path) -> list[str | float]:
        parts = re.split(r"(\d+(?:\.\d+)?)", file.stem)
        return [float(part) if index % 2 else part for index, part in enumerate(parts)]

    with naming_errors(folder):
        files = [file for file in sorted(folder.iterdir()) if is_photo(file)]
        if not files:
            raise InputError("it holds no pictures. Name a folder of JPEG or PNG files.")
    return sorted(files, key=order)
