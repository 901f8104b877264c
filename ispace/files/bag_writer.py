"""Writes a replay's inputs and results as a rosbag2, without ROS."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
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
from ispace.files.bags import FORMAT_KEY, FORMAT_VERSION
from ispace.files.placement import PLACEMENT_FILE, placement_text
from ispace.files.rooms import room_text
from ispace.files.source_kinds import ROOM_FILE
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_hand.scene import Hands
from ispace_vision.geometry.camera_info import CameraInfo, info_from_lens, infos_from_rig
from ispace_vision.geometry.rig import Rig
from ispace_vision.input.frames import Picture
from ispace_vision.input.room import Room

_FORMAT_WITHOUT_A_ROOM = 1  # which every release reads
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
        self.companions: dict[str, str] = {}  # the text of each file that goes beside the messages
        self._writer = writer
        self._path = path
        self._store = get_typestore(Stores.ROS2_JAZZY)
        self._connections: dict[str, Any] = {}
        self._rig: Rig | None = None
        self._infos: list[CameraInfo] = []
        self._stamp = self._recorded_at = self._shift = 0  # nanoseconds

    def begin(self, t: float) -> None:
        """Sets the stamp of what is written next."""
        self._stamp = max(round(t * 1e9), 0)
        # Readers order by the time of recording, which must go on even when stamps loop.
        self._shift = max(self._shift, self._recorded_at - self._stamp)
        self._recorded_at = max(self._recorded_at, self._stamp + self._shift)

    def pictures(self, room: Room, rig: Rig, pictures: Iterable[tuple[int, Picture]]) -> None:
        """Writes the cameras' pictures without loss, each after its CameraInfo and its depth."""
        if rig is not self._rig:
            self._describe(room, rig)
        for index, picture in pictures:
            self.begin(picture.t)
            image_topic, depth_topic = topics.camera_topics(room.cameras[index], relayed=True)
            header, info = self._header(room.cameras[index].ros_name), self._infos[index]
            matrices = [np.array(numbers, float) for numbers in (info.d, info.k, info.r, info.p)]
            whole = self._new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
            fields = (header, *info.size[::-1], info.model, *matrices, 0, 0, whole)
            self._write(f"/{topics.info_topic(image_topic)}", "sensor_msgs/CameraInfo", *fields)
            if picture.depth is not None:
                self._image(depth_topic, header, picture.depth.astype("<u2"), "16UC1")
            self._image(image_topic, header, picture.image, "bgr8")

    def _describe(self, room: Room, rig: Rig) -> None:
        self._rig = rig
        if room.pair:
            self._infos = infos_from_rig(rig)
            self.companions = {PLACEMENT_FILE: placement_text(rig.placement)}
            return
        self._infos = [info_from_lens(camera) for camera in rig.cameras]
        sources = []
        for camera in room.cameras:
            image, depth = topics.camera_topics(camera, relayed=True)
            sources.append({"source": f"/{image}"} | ({"depth": f"/{depth}"} if depth else {}))
        self.companions = {ROOM_FILE: room_text(rig, sources)}

    def _image(self, topic: str, header: Any, image: Array, encoding: str) -> None:
        height, width = image.shape[:2]
        data = image.reshape(-1).view(np.uint8)
        fields = (header, height, width, encoding, 0, len(data) // height, data)
        self._write(f"/{topic}", "sensor_msgs/Image", *fields)

    def hands(self, hands: Hands) -> None:
        """Writes the raised hand, for a source that has no images."""
        skeleton = hands.hands[hands.scene.highest(hands.hands)].skeleton if hands.hands else ()
        upright = self._new("geometry_msgs/Quaternion", 0.0, 0.0, 0.0, 1.0)
        points = [self._new("geometry_msgs/Point", *point) for point in skeleton]
        poses = [self._new("geometry_msgs/Pose", point, upright) for point in points]
        header = self._header(topics.SIDES[0])
        self._write(SKELETON_TOPIC, "geometry_msgs/PoseArray", header, poses)

    def label(self, label: str) -> None:
        """Writes the label of what follows."""
        self._write(f"/{topics.LABEL}", "std_msgs/String", label)

    def result(self, result: dict[str, Any]) -> None:
        """Writes one line of the replay's output, and its velocity for plotting."""
        self._write("/recorded/result", "std_msgs/String", json.dumps(result))
        linear = self._new("geometry_msgs/Vector3", result["linear"], 0.0, 0.0)
        angular = self._new("geometry_msgs/Vector3", 0.0, 0.0, result["angular"])
        self._write("/recorded/cmd_vel", "geometry_msgs/Twist", linear, angular)

    def _header(self, camera: str) -> Any:
        stamp = self._new("builtin_interfaces/Time", *divmod(self._stamp, 10**9))
        return self._new("std_msgs/Header", stamp, f"{camera}_optical_frame")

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
        bag = BagWriter(writer, path)
        yield bag
        version = FORMAT_VERSION if ROOM_FILE in bag.companions else _FORMAT_WITHOUT_A_ROOM
        writer.set_custom_data(FORMAT_KEY, str(version))
        with _storing(path):
            opened.close()
            for name, text in bag.companions.items():
                (draft / name).write_text(text, "utf-8")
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
