"""Reads rosbag2 recordings, in mcap or sqlite3, without ROS."""

import logging
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.typesys import Stores, get_typestore

from ispace.files.cut_mcap import CutMcap
from ispace_hand.errors import InputError

FORMAT_KEY, FORMAT_VERSION = "ispace_format", 2  # in the metadata of the bags that we write


class _Whole:
    """A bag, or one file of it, that was closed properly."""

    def __init__(self, path: Path) -> None:
        self._reader = AnyReader([path], default_typestore=get_typestore(Stores.ROS2_JAZZY))
        self._reader.open()
        self.typestore = self._reader.typestore
        self.types = {
            each.topic: each.msgtype for each in self._reader.connections if each.msgcount
        }

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        wanted = [each for each in self._reader.connections if each.topic in topics]
        for connection, nanoseconds, raw in self._reader.messages(wanted) if wanted else ():
            yield connection.topic, nanoseconds, raw

    def close(self) -> None:
        self._reader.close()


class Bag:
    """An open bag. Messages are streamed, so its size does not matter."""

    def __init__(self, path: Path) -> None:
        self.path = path.parent if path.name == "metadata.yaml" else path
        _check_format(self.path)
        with self._explained():
            self._parts = _open(self.path)
        self.types = {topic: kind for part in self._parts for topic, kind in part.types.items()}

    def __enter__(self) -> "Bag":
        return self

    def __exit__(self, *_: object) -> None:
        for part in self._parts:
            part.close()

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Topic, time of recording in seconds, and message, in the order of recording."""
        for topic, t, raw in self.raw_messages(topics):
            with self._explained():
                message = self._parts[0].typestore.deserialize_cdr(raw, self.types[topic])
            yield topic, t, message

    def raw_messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, bytes]]:
        """The same, with each message still serialised."""
        with self._explained():
            for part in self._parts:
                for topic, nanoseconds, raw in part.messages(topics):
                    yield topic, nanoseconds * 1e-9, raw

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # each storage library has its own kinds
            raise InputError(
                f"{self.path} cannot be read as a rosbag2 ({error}). Name the bag's folder, or "
                "its .mcap or .db3 file."
            ) from error


def _check_format(path: Path) -> None:
    metadata = (path if path.is_dir() else path.parent) / "metadata.yaml"
    try:
        found = re.search(rf"{FORMAT_KEY}: *['\"]?(\d+)", metadata.read_text("utf-8", "replace"))
    except OSError:
        return
    version = int(found[1]) if found else 1
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has a newer format. Upgrade ispace.")


def _open(path: Path) -> list[_Whole | CutMcap]:
    """A recorder that crashed leaves no metadata.yaml, and its last mcap file has no index."""
    try:
        return [_Whole(path)]
    except (AnyReaderError, FileNotFoundError):
        files = [*path.glob("*.mcap"), *path.glob("*.db3")] if path.is_dir() else []
        if files:
            files.sort(key=lambda file: [int(number) for number in re.findall(r"\d+", file.stem)])
            return [part for file in files for part in _open(file)]
        if path.suffix != ".mcap":
            raise
    cut = CutMcap(path)
    logging.getLogger(__name__).warning("%s was cut off. Reading what it holds.", path)
    return [cut]
