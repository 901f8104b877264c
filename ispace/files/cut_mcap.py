"""Reads an mcap file from its start, for when its end and its index are missing."""

import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from mcap.exceptions import EndOfFile, RecordLengthLimitExceeded
from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore


class CutMcap:
    """Gives every message that is whole."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.typestore = get_typestore(Stores.ROS2_JAZZY)
        self.types: dict[str, str] = {}
        self._channels: dict[int, tuple[str, str]] = {}
        schemas: dict[int, Schema] = {}
        for record in self._records():
            if isinstance(record, Schema):
                schemas[record.id] = record
                if record.name.startswith("ispace_msgs") and record.encoding == "ros2msg":
                    self.typestore.register(get_types_from_msg(record.data.decode(), record.name))
            elif isinstance(record, Channel):
                self._channels[record.id] = record.topic, schemas[record.schema_id].name
            elif isinstance(record, Message):
                self.types.update([self._channels[record.channel_id]])

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """Topic, time of recording in nanoseconds, and the serialised message."""
        for record in self._records():
            if (
                isinstance(record, Message)
                and (topic := self._channels[record.channel_id][0]) in topics
            ):
                yield topic, record.log_time, record.data

    def close(self) -> None:
        """Nothing stays open between readings."""

    def _records(self) -> Iterator[object]:
        cut_off = (EndOfFile, RecordLengthLimitExceeded, struct.error)
        with self._path.open("rb") as file, suppress(*cut_off):
            yield from StreamReader(_WholeReads(file)).records  # type: ignore[arg-type]


class _WholeReads:
    """The reader would otherwise take the half of a message that is there for all of it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        if len(data := self._file.read(size)) < size:
            raise EndOfFile
        return data
