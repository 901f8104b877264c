"""Tells what a path or a camera setting names, without opening it."""

from enum import Enum, auto
from pathlib import Path

ROOM_FILE = "room.yaml"
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".ppm", ".pgm")
_TRACK_SUFFIXES = (".csv", ".tsv", ".txt")
_BAG_SUFFIXES = (".mcap", ".db3")
_ROOM_SUFFIXES = (".yaml", ".yml")


class Kind(Enum):
    """Of a recording."""

    TRACK = auto()
    BAG = auto()
    ROOM = auto()  # its file, or the folder that holds it
    PHOTO = auto()
    VIDEO = auto()
    FOLDER = auto()  # any other


def kind_of(path: Path) -> Kind:
    """By the name, or for a folder by the names in it."""
    if path.is_dir():
        if any(file.is_file() and kind_of(file) is Kind.BAG for file in path.iterdir()):
            return Kind.BAG
        return Kind.ROOM if (path / ROOM_FILE).is_file() else Kind.FOLDER
    suffix = path.suffix.lower()
    if suffix in _BAG_SUFFIXES or path.name == "metadata.yaml":
        return Kind.BAG
    if suffix in _ROOM_SUFFIXES:
        return Kind.ROOM
    if suffix in _TRACK_SUFFIXES:
        return Kind.TRACK
    return Kind.PHOTO if is_photo(path) else Kind.VIDEO


def is_photo(path: Path) -> bool:
    """Whether the name is a photo's. Hidden files, such as the ones macOS adds, are not."""
    return path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".")


def is_webcam(source: str) -> bool:
    """Whether a camera setting names a device rather than a recording."""
    is_device_name = source.isdecimal() or source.startswith(("/dev/video", "/dev/v4l/"))
    return is_device_name or Path(source).is_char_device()


def room_file(path: Path) -> Path:
    """The file of a room that is named by it or by its folder."""
    return path / ROOM_FILE if path.is_dir() else path


def bags_room(bag: Path) -> Path | None:
    """The room file that a bag holds, if it does."""
    if bag.is_file() and not bag.with_name("metadata.yaml").exists():
        return None  # a loose file, whose neighbours are not its own
    file = (bag if bag.is_dir() else bag.parent) / ROOM_FILE
    return file if file.is_file() else None
