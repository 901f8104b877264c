"""Plays a bag's cameras, and nothing else that it holds."""

import time
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from ispace import topics
from ispace.files.bag_events import RecordedImage, RecordedInfo, camera_events, first_infos
from ispace.files.bag_rooms import RecordedSource, recorded_room
from ispace.files.bag_topics import CAMERA_INFO, COMPRESSED_IMAGE, RAW_IMAGE
from ispace.files.bags import Bag
from ispace.graph.cameras import optional_path
from ispace.ros.base import STREAM, IspaceNode
from ispace.ros.stepping import Stepping, until
from ispace_hand.stamps import stamp_of

_KINDS = {RAW_IMAGE: Image, COMPRESSED_IMAGE: CompressedImage, CAMERA_INFO: CameraInfo}
_SETTLE = 1.0  # seconds for those who watch to get the last frame


class PlayerNode(IspaceNode):
    """Plays in real time, but waits for each picture's result, so that none is dropped."""

    def __init__(self) -> None:
        super().__init__("player")
        settings = self.settings
        self._bag = Bag(Path(settings["bag"]))
        named = [settings["left_image"], settings["right_image"]]
        chosen = [name for name in named if name not in (*topics.IMAGES, "none")]
        files = optional_path(settings["room"]), optional_path(settings["calibration"])
        self._room, self._sources = recorded_room(self._bag, *files, chosen)
        if pair := self._room.pair:
            is_single = "none" in named or (pair.raw and len(pair.raw.cameras) == 1)
            self._sources = self._sources[: 1 if is_single else 2]
        self._outlets: dict[tuple[int, str | None], Any] = {}  # by camera and the bag's topic
        for source in self._sources:
            self._open_outlets(source)
        self._stepping = Stepping(self)
        self._stepping.run(self._play())

    def _open_outlets(self, source: RecordedSource) -> None:
        """Their names are relative, whatever the bag's were, so that they stay in our namespace."""
        if not source.image:
            return
        image, depth = topics.camera_topics(self._room.cameras[source.cameras[0]], relayed=True)
        if topics.is_rectified(source.image):
            image = image.replace("/image_raw", "/image_rect")
        for recorded, name, suffix in (
            (source.image, image, topics.COMPRESSED),
            (source.depth, depth, topics.COMPRESSED_DEPTH),
            (source.info, topics.info_topic(image), ""),
        ):
            if recorded:
                kind = _KINDS[self._bag.types[recorded]]
                topic = name + suffix if kind is CompressedImage else name
                outlet = self.create_publisher(kind, topic, STREAM)
                self._outlets[source.cameras[0], recorded] = outlet

    def _play(self) -> Iterator[None]:
        yield from self._stepping.handshake(list(self._outlets.values()), self.settings["guard"])
        for source, info in first_infos(self._read, self._sources):
            self._outlets[source.cameras[0], source.info].publish(info)
        offset = -float("inf")
        for event in camera_events(self._read, self._sources):
            if isinstance(event, RecordedInfo):
                self._outlets[event.source.cameras[0], event.source.info].publish(event.info)
            elif isinstance(event, RecordedImage):
                offset = max(offset, time.monotonic() - event.recorded_at)
                yield from until(event.recorded_at + offset)
                names = [self._room.names[camera] for camera in event.source.cameras]
                send = partial(self._send, event)
                yield from self._stepping.step(stamp_of(event.image), names, send)
        yield from until(time.monotonic() + _SETTLE)
        self.exit_code = 0

    def _send(self, event: RecordedImage) -> None:
        source = event.source
        if source.depth:
            self._outlets[source.cameras[0], source.depth].publish(event.depth)
        self._outlets[source.cameras[0], source.image].publish(event.image)

    def _read(self, names: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        for topic, recorded_at, raw in self._bag.raw_messages(names):
            yield (
                topic,
                recorded_at,
                deserialize_message(bytes(raw), _KINDS[self._bag.types[topic]]),
            )
