"""Plays a bag's cameras, and nothing else that it holds."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rclpy.serialization import deserialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from ispace import topics
from ispace.files.bag_topics import RAW_IMAGE, camera_topics
from ispace.files.bags import Bag
from ispace.files.documents import naming_errors
from ispace.graph.layout import CLOCK
from ispace.ros.base import STREAM, IspaceNode
from ispace_hand.stamps import stamp_of
from ispace_msgs.msg import Postures
from ispace_vision.input.pairing import Pairer

# Seconds for the other nodes to find each other. Two that miss each other's first announcements,
# as happens on a busy computer, meet at the next one, which Fast DDS sends after 3 s.
_DISCOVERY = 4.0
_SETTLE = 1.0  # seconds to finish the last frame
_PATIENCE = 5.0  # seconds to wait for a frame's postures


class PlayerNode(IspaceNode):
    """Plays in real time, but waits for each frame's postures, so that no frame is dropped."""

    def __init__(self) -> None:
        super().__init__("player")
        self._bag = Bag(Path(self.settings["bag"]))
        named = [self.settings["left_image"], self.settings["right_image"]]
        chosen = [name for name in named if name not in (*topics.IMAGES, "none")]
        with naming_errors(self._bag.path):
            self._cameras = camera_topics(self._bag.types, chosen)[: 2 - named.count("none")]
        self._outlets: dict[str, Any] = {}
        for camera, side in zip(self._cameras, topics.SIDES, strict=False):
            # Relative, whatever the bag's names were, so that they stay in our namespace.
            name = f"{side}/image_{'rect' if topics.is_rectified(camera.image) else 'raw'}"
            raw = self._bag.types[camera.image] == RAW_IMAGE
            kind, name = (Image, name) if raw else (CompressedImage, name + topics.COMPRESSED)
            self._outlets[camera.image] = self.create_publisher(kind, name, STREAM)
            if camera.info:
                self._outlets[camera.info] = self.create_publisher(
                    CameraInfo, topics.info_topic(name), STREAM
                )
        self._clock_outlet = self.create_publisher(Clock, CLOCK, STREAM)
        self._answered: float | None = None  # a stamp
        self.create_subscription(Postures, topics.POSTURES, self._on_postures, STREAM)
        self._steps = self._play()
        self.every(0.002, lambda: next(self._steps, None))

    def _on_postures(self, message: Any) -> None:
        self._answered = stamp_of(message)

    def _play(self) -> Iterator[None]:
        """Yields whenever it has to wait, so that the node keeps spinning."""
        images = [camera.image for camera in self._cameras]
        listeners = [self._outlets[images[0]], self._clock_outlet]
        while not all(each.get_subscription_count() for each in listeners) or not (
            self.count_publishers(topics.POSTURES) and self.count_publishers(topics.HAND_MODELS)
        ):
            yield
        yield from _until(time.monotonic() + _DISCOVERY)
        for topic in self._outlets.keys() - images:  # the first images may precede their CameraInfo
            self._outlets[topic].publish(
                self._message(topic, next(self._bag.raw_messages([topic]))[2])
            )
        yield from _until(time.monotonic() + _SETTLE / 4)

        pairer: Pairer[None] = Pairer()
        offset = -float("inf")
        for topic, recorded_at, raw in self._bag.raw_messages(self._outlets):
            offset = max(offset, time.monotonic() - recorded_at)
            yield from _until(recorded_at + offset)
            message = self._message(topic, raw)
            if topic in images:
                self._clock_outlet.publish(Clock(clock=message.header.stamp))
            self._outlets[topic].publish(message)
            if topic in images:
                stamp = stamp_of(message)
                frame = (
                    (stamp,) if len(images) == 1 else pairer.add(images.index(topic), stamp, None)
                )
                if frame:
                    yield from self._until_answered(frame[0])
        yield from _until(time.monotonic() + _SETTLE)
        self.exit_code = 0

    def _until_answered(self, stamp: float) -> Iterator[None]:
        deadline = time.monotonic() + _PATIENCE
        while self._answered != stamp:
            if time.monotonic() > deadline:
                self.complain(f"the frame at {stamp:.3f} s got no postures, so it is skipped")
                return
            yield

    def _message(self, topic: str, raw: bytes) -> Any:
        return deserialize_message(bytes(raw), self._outlets[topic].msg_type)


def _until(deadline: float) -> Iterator[None]:
    while time.monotonic() < deadline:
        yield
