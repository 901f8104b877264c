"""Gathers views of a chessboard from cameras, videos or photos."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np

from ispace.files.media import Video, in_step, photos_in, read_photo
from ispace.files.source_kinds import is_photo
from ispace.files.webcams import webcam_images
from ispace_hand.errors import InputError
from ispace_hand.points import Array, length
from ispace_vision.geometry.camera import Size
from ispace_vision.geometry.chessboard import Board
from ispace_vision.input.frames import size_of

MOST_VIEWS = 40
_EVERY = 0.2  # seconds between the frames of a stream that are searched
_PATIENCE = 180.0  # seconds of watching cameras
_NEW, _STILL = 0.04, 0.01  # image widths by which the corners have moved


def pictures(
    sources: Sequence[Path], devices: Sequence[str], size: Size | None
) -> tuple[Iterator[list[Array]], bool]:
    """One image per camera at a time, and whether they are consecutive frames."""
    if devices:
        deadline = time.monotonic() + _PATIENCE
        return takewhile(
            lambda _: time.monotonic() < deadline, webcam_images(devices, [size] * 2)
        ), True
    if all(path.is_dir() or is_photo(path) for path in sources):
        return ([read_photo(path) for path in view] for view in _photo_views(sources)), False
    if len(sources) > 2:
        raise InputError("give one or two videos: left, then right.")
    return _sampled(in_step([Video(path) for path in sources])), True


def _sampled(frames: Iterable[tuple[float, list[Array]]]) -> Iterator[list[Array]]:
    due = -np.inf
    for t, images in frames:
        if t >= due:
            due = t + _EVERY
            yield images


def _photo_views(sources: Sequence[Path]) -> list[tuple[Path, ...]]:
    """Two folders are left and right. Otherwise names that say left and right make the pairs."""
    sides = [photos_in(path) for path in sources]
    if len(sources) != 2 or not all(path.is_dir() for path in sources):
        photos = sorted(photo for side in sides for photo in side)
        lefts, rights = (
            [p for p in photos if word in p.name.lower() or p.parent.name.lower() == word]
            for word in ("left", "right")
        )
        sides = [lefts, rights] if lefts and rights else [photos]
    if len({len(side) for side in sides}) > 1:
        raise InputError(
            f"there are {len(sides[0])} left photos and {len(sides[1])} right ones. Give pairs."
        )
    return list(zip(*sides, strict=True))


def board_views(
    board: Board, images: Iterable[list[Array]], stream: bool, most: int, tick: Callable[[], object]
) -> tuple[list[list[Array]], list[Size]]:
    """The corners of each new view in which every camera sees the board, and the image sizes."""
    views: list[list[Array]] = []
    sizes: list[Size] = []
    before = None
    for view in images:
        if sizes and sizes != [size_of(image) for image in view]:
            raise InputError("the pictures differ in size. Use one resolution for each camera.")
        sizes = [size_of(image) for image in view]
        corners = [each for image in view if (each := board.corners_in(image)) is not None]
        if len(corners) < len(view):
            continue
        moved = [
            length(corners[0] - other).mean() / sizes[0][0]
            for other in [corners[0] if before is None else before, *(v[0] for v in views)]
        ]
        before = corners[0]
        # Unsynchronised cameras see a moving board in two places.
        if (
            not (stream and len(view) == 2 and moved[0] > _STILL)
            and min(moved[1:], default=1) > _NEW
        ):
            views.append(corners)
            tick()
        if len(views) == most:
            break
    return views, sizes
