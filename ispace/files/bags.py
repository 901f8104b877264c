"""Reads rosbag2 recordings, in mcap or sqlite3, without ROS."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from ispace_hand.errors import InputError


class Bag:
    """An open bag. Messages are streamed, so its size does not matter."""

    def __init__(self, path: Path) -> None:
        self.path = path.parent if path.name == "metadata.yaml" else path
        with self._explained():
            self._reader = AnyReader(
                [self.path], default_typestore=get_typestore(Stores.ROS2_JAZZY)
            )
            self._reader.open()
        used = [each for each in self._reader.connections if each.msgcount]
        self.types = {each.topic: each.msgtype for each in used}
        self.counts = {each.topic: each.msgcount for each in used}

    def __enter__(self) -> "Bag":
        return self

    def __exit__(self, *_: object) -> None:
        self._reader.close()

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Topic, time of recording in seconds, and message, in the order of recording."""
        for topic, t, raw in self.raw_messages(topics):
            yield topic, t, self.parse(topic, raw)

    def raw_messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, bytes]]:
        """The same, with each message still serialised."""
        wanted = [each for each in self._reader.connections if each.topic in topics]
        with self._explained():
            for connection, nanoseconds, raw in self._reader.messages(wanted) if wanted else ():
                yield connection.topic, nanoseconds * 1e-9, raw

    def parse(self, topic: str, raw: bytes) -> Any:
        """The message that `raw` holds."""
        with self._explained():
            return self._reader.deserialize(raw, self.types[topic])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # each storage library has its own kinds
            raise InputError(
                f"{self.path} cannot be read as a rosbag2 ({error}). Name the bag's folder, or "
                "its .mcap or .db3 file."
            ) from error
