"""Photos and video files."""

import heapq
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2

from ispace.files.atomic import is_stream, replacing, unwritable
from ispace.files.documents import naming_errors
from ispace.files.source_kinds import is_photo
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.input.decoding import check_size, decode_file
from ispace_vision.input.frames import size_of
from ispace_vision.input.matching import Matcher, never_pair

_MAX_PHOTO_BYTES = 300_000_000


def photos_in(path: Path) -> list[Path]:
    """The path itself, or every photo below it if it is a folder."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if is_photo(file) and file.is_file())


def read_photo(path: Path) -> Array:
    """The photo as BGR."""
    with naming_errors(path), path.open("rb") as file:
        return decode_file(file.read(_MAX_PHOTO_BYTES))


class Video:
    """A video file, read once from start to end."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with naming_errors(path):
            path.stat()
            self._capture = cv2.VideoCapture(str(path.resolve()))
            if not self._capture.isOpened():
                raise InputError("it is not a video, photo, track CSV or bag that can be read.")
            get = self._capture.get
            check_size(int(get(cv2.CAP_PROP_FRAME_WIDTH)), int(get(cv2.CAP_PROP_FRAME_HEIGHT)))
        self.rate = get(cv2.CAP_PROP_FPS)
        self.length = max(int(get(cv2.CAP_PROP_FRAME_COUNT)), 0)

    def __iter__(self) -> Iterator[tuple[float, Array]]:
        """Each image with its time in seconds."""
        count = 0
        while (image := self._capture.read()[1]) is not None:
            count += 1
            yield round(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 9), image
        self._capture.release()
        if not count:
            raise InputError(f"{self.path}: no frame of it can be decoded. Convert it to H.264.")
        if count < 0.9 * self.length:
            message = "%s: only %d of its %d frames could be read"
            logging.getLogger(__name__).warning(message, self.path, count, self.length)


def in_step(videos: Sequence[Video]) -> Iterator[tuple[float, list[Array]]]:
    """The frames of one video, or of two that start together, paired by time."""
    if len(videos) == 1:
        yield from ((t, [image]) for t, image in videos[0])
        return

    def tagged(side: int) -> Iterator[tuple[float, int, Array]]:
        return ((t, side, image) for t, image in videos[side])

    matcher: Matcher[Array] = Matcher(2)
    newest = [0.0, 0.0]
    has_paired = False
    for t, side, image in heapq.merge(tagged(0), tagged(1), key=lambda entry: entry[:2]):
        newest[side] = t
        matcher.add(side, t, image)
        if pair := matcher.take():
            has_paired = True
            yield pair[0][0], [pair[0][1], pair[1][1]]
    if not has_paired:
        raise InputError(never_pair(abs(newest[0] - newest[1]), matcher.max_skew))


class _NoImageError(Exception):
    """Discards the draft of a video that never began."""


@contextmanager
def writing_video(path: Path, rate: float) -> Iterator[Callable[[Array], None]]:
    """Gives a function that appends a BGR image. The first image sets the size.

    An earlier video stays unless the new one has an image, and can be read to its end.
    """
    writer = cv2.VideoWriter()
    size = (0, 0)
    count = 0

    def write(image: Array) -> None:
        nonlocal size, count
        if not count:
            size = size_of(image)
            if not writer.open(str(draft), cv2.VideoWriter.fourcc(*"mp4v"), rate, size):
                _check_room(draft)
                raise InputError(f"{path} cannot be written as a video. Name an .mp4 file.")
        writer.write(image if size_of(image) == size else cv2.resize(image, size))
        count += 1

    with suppress(_NoImageError), replacing(path) as draft:
        try:
            yield write
        finally:
            writer.release()
        if not count:
            logging.getLogger(__name__).warning("No image came, so %s was not written.", path)
            raise _NoImageError
        _check_room(draft)
        if not is_stream(draft) and (stored := _frames_in(draft)) != count:
            raise unwritable(path, f"only {stored} of its {count} frames were stored")


def _check_room(draft: Path) -> None:
    """OpenCV hides failed writes. One more byte brings out the system's own error."""
    if not is_stream(draft):
        with draft.open("ab", buffering=0) as file:
            size = file.tell()
            file.write(b"\0")
            file.truncate(size)


def _frames_in(video: Path) -> int:
    capture = cv2.VideoCapture(str(video))
    capture.set(cv2.CAP_PROP_FORMAT, -1)  # packets are counted without decoding them
    count = 0
    while capture.grab():
        count += 1
    capture.release()
    return count
