"""A room: its named cameras, where their pictures come from, and where they stand."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.geometry.camera_info import CameraInfo
from ispace_vision.geometry.rig import Placement, Rig

MAX_CAMERAS = 16
_POSE_STEPS = 2**13  # in a metre or a radian: far coarser than two computers' rounding


def ros_word(name: str) -> str:
    """The name in the letters that ROS allows."""
    return re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")


class Medium(Enum):
    """What a camera's source names."""

    TOPIC = auto()
    WEBCAM = auto()
    FILE = auto()  # a video, or a folder of pictures


@dataclass(frozen=True, eq=False)
class RoomCamera:
    """One camera. Two halves of a side-by-side camera share a source."""

    name: str
    source: str
    medium: Medium
    depth: str = ""  # in the same medium
    half: str = ""  # "left" or "right" of the source's pictures
    computer: str = ""  # where its vision node runs; empty for beside the tracker
    rate: float = 0.0  # Hz, of a folder of pictures
    lens: CameraInfo | None = None  # from a file; without it, camera_info
    pose: Array = field(default_factory=lambda: np.eye(4))  # its optical frame to the first one's

    @property
    def ros_name(self) -> str:
        """The name as it can stand in a topic."""
        name = ros_word(self.name)
        return name if name[:1].isalpha() else f"camera_{name}"


@dataclass(frozen=True, eq=False)
class PairCalibration:
    """A stereo calibration, which gives both lenses and the second camera's pose."""

    raw: Rig | None = None  # without these, camera_info gives them
    rectified: Rig | None = None


@dataclass(frozen=True, eq=False)
class Room:
    """`placement` is the first camera's pose."""

    cameras: tuple[RoomCamera, ...]
    placement: Placement = field(default_factory=Placement)
    pair: PairCalibration | None = None  # for one or two cameras that have no room file

    @property
    def names(self) -> tuple[str, ...]:
        """Of the cameras, in order."""
        return tuple(camera.name for camera in self.cameras)

    @property
    def is_recorded(self) -> bool:
        """Whether its pictures come from files."""
        return any(camera.medium is Medium.FILE for camera in self.cameras)

    @property
    def fingerprint(self) -> str:
        """The same on two computers only if they agree on the cameras and their poses."""
        poses = np.array([self.placement.camera_to_map, *(each.pose for each in self.cameras)])
        text = repr((self.names, np.rint(poses * _POSE_STEPS).astype(np.int64).tolist()))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def check_computer(self, computer: str) -> None:
        """Raises unless some camera is on that computer."""
        computers = sorted({camera.computer for camera in self.cameras})
        if computer not in computers:
            named = ", ".join(filter(None, computers)) or "none"
            raise InputError(
                f"no camera of the room has the computer {computer!r}. Its computers are: {named}."
            )

    def by_source(self, among: Sequence[int] | None = None) -> list[list[int]]:
        """The cameras' indices, with the two halves of one source together."""
        groups: dict[str | int, list[int]] = {}
        for index, camera in enumerate(self.cameras):
            if among is None or index in among:
                groups.setdefault(camera.source if camera.half else index, []).append(index)
        return list(groups.values())
