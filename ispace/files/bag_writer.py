"""Writes a replay's inputs and results as a rosbag2, without ROS."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from ispace import topics
from ispace.files.atomic import (
    copy_access,
    draft_beside,
    making_folder,
    sync,
    unwritable,
    writing_to,
)
from ispace.files.placement import PLACEMENT_FILE, placement_text
from ispace_hand.errors import InputError
from ispace_hand.scene import Hands
from ispace_vision.geometry.camera_info import CameraInfo, infos_from_rig
from ispace_vision.geometry.rig import Placement, Rig
from ispace_vision.input.frames import Frame

FORMAT_VERSION = 1
SKELETON_TOPIC = "/skeleton"  # a track's hand: the wrist and the 15 points as a PoseArray
_FOREVER = QosTime(2**31 - 1, 2**32 - 1)
_RELIABLE = Qos(
    history=QosHistory.KEEP_LAST,
    depth=10,
    reliability=QosReliability.RELIABLE,
    durability=QosDurability.VOLATILE,
    deadline=_FOREVER,
    lifespan=_FOREVER,
    liveliness=QosLiveliness.AUTOMATIC,
    liveliness_lease_duration=_FOREVER,
    avoid_ros_namespace_conventions=False,
)


class BagWriter:
    """Inputs go on the topics that the nodes read. Results go under recorded/, which none reads."""

    def __init__(self, writer: Writer, path: Path) -> None:
        self.placement: Placement | None = None  # of the last frame
        self._writer = writer
        self._path = path
        self._store = get_typestore(Stores.ROS2_JAZZY)
        self._connections: dict[str, Any] = {}
        self._infos: tuple[Rig, list[CameraInfo]] | None = None
        self._stamp = self._recorded_at = self._shift = 0  # nanoseconds

    def begin(self, t: float) -> None:
        """Sets the stamp of what is written next."""
        self._stamp = max(round(t * 1e9), 0)
        # Readers order by the time of recording, which must go on even when stamps loop.
        self._shift = max(self._shift, self._recorded_at - self._stamp)
        self._recorded_at = max(self._recorded_at, self._stamp + self._shift)

    def frame(self, frame: Frame) -> None:
        """Writes the images without loss, each after its CameraInfo."""
        if self._infos is None or self._infos[0] is not frame.rig:
            self._infos = frame.rig, infos_from_rig(frame.rig)
            self.placement = frame.rig.placement
        for side, (image, info) in enumerate(zip(frame.images, self._infos[1], strict=True)):
            header, (width, height) = self._header(side), info.size
            matrices = [np.array(numbers, float) for numbers in (info.d, info.k, info.r, info.p)]
            whole = self._new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
            fields = (header, height, width, info.model, *matrices, 0, 0, whole)
            self._write(f"/{topics.INFOS[side]}", "sensor_msgs/CameraInfo", *fields)
            pixels = (header, height, width, "bgr8", 0, 3 * width, image.reshape(-1))
            self._write(f"/{topics.IMAGES[side]}", "sensor_msgs/Image", *pixels)

    def hands(self, hands: Hands) -> None:
        """Writes the raised hand, for a source that has no images."""
        skeleton = hands.hands[hands.scene.highest(hands.hands)].skeleton if hands.hands else ()
        upright = self._new("geometry_msgs/Quaternion", 0.0, 0.0, 0.0, 1.0)
        points = [self._new("geometry_msgs/Point", *point) for point in skeleton]
        poses = [self._new("geometry_msgs/Pose", point, upright) for point in points]
        self._write(SKELETON_TOPIC, "geometry_msgs/PoseArray", self._header(0), poses)

    def label(self, label: str) -> None:
        """Writes the label of what follows."""
        self._write(f"/{topics.LABEL}", "std_msgs/String", label)

    def result(self, result: dict[str, Any]) -> None:
        """Writes one line of the replay's output, and its velocity for plotting."""
        self._write("/recorded/result", "std_msgs/String", json.dumps(result))
        linear = self._new("geometry_msgs/Vector3", result["linear"], 0.0, 0.0)
        angular = self._new("geometry_msgs/Vector3", 0.0, 0.0, result["angular"])
        self._write("/recorded/cmd_vel", "geometry_msgs/Twist", linear, angular)

    def _header(self, side: int) -> Any:
        stamp = self._new("builtin_interfaces/Time", *divmod(self._stamp, 10**9))
        return self._new("std_msgs/Header", stamp, f"{topics.SIDES[side]}_optical_frame")

    def _new(self, kind: str, *fields: Any) -> Any:
        return self._store.types[kind.replace("/", "/msg/")](*fields)

    def _write(self, topic: str, kind: str, *fields: Any) -> None:
        message = self._new(kind, *fields)
        data = self._store.serialize_cdr(message, message.__msgtype__)
        self._recorded_at += 1
        with _storing(self._path):
            if topic not in self._connections:
                self._connections[topic] = self._writer.add_connection(
                    topic,
                    message.__msgtype__,
                    typestore=self._store,
                    offered_qos_profiles=[_RELIABLE],
                )
            self._writer.write(self._connections[topic], self._recorded_at, data)


@contextmanager
def writing_bag(path: Path, storage: str) -> Iterator[BagWriter]:
    """The bag appears at `path` only once it is complete."""
    target = Path(os.path.realpath(path))
    with writing_to(path):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{path} exists already. Name a new folder for the bag.")
    scratch = draft_beside(target)
    draft = scratch / target.name  # the bag's files are named after their folder
    # Humble cannot read the QoS of version 9.
    writer = Writer(draft, version=8, storage_plugin=StoragePlugin[storage.upper()])
    with making_folder(target.parent), ExitStack() as stack:
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        opened = stack.enter_context(ExitStack())
        with _storing(path):
            opened.enter_context(writer)
        writer.set_custom_data("ispace_format", str(FORMAT_VERSION))
        bag = BagWriter(writer, path)
        yield bag
        with _storing(path):
            opened.close()
            if bag.placement:
                (draft / PLACEMENT_FILE).write_text(placement_text(bag.placement), "utf-8")
            for file in draft.iterdir():
                sync(file)
            if target.exists():
                copy_access(target, draft)
            draft.replace(target)


@contextmanager
def _storing(path: Path) -> Iterator[None]:
    try:
        with writing_to(path):
            yield
    except sqlite3.Error as error:
        raise unwritable(path, error) from error
