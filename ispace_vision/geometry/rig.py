"""One or two cameras, and where they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_hand.scene import LEVEL, Scene
from ispace_vision.geometry.camera import Camera, Size

BASELINE_RANGE = (0.005, 8.0)  # metres


@dataclass(frozen=True, eq=False)
class Placement:
    """The left camera's pose in the room, or on the robot."""

    camera_to_map: Array = field(default_factory=LEVEL.copy)
    map_frame: str = ""  # empty when the pose is unknown
    on_robot: bool = False

    def turned(self, rotation: Array) -> "Placement":
        """The pose of a camera in the same place, for which this one's x is `rotation @ x`."""
        pose = self.camera_to_map.copy()
        pose[:3, :3] = pose[:3, :3] @ rotation.T
        return replace(self, camera_to_map=pose)


@dataclass(frozen=True, eq=False)
class Rig:
    """Cameras, with their poses relative to the first one."""

    cameras: tuple[Camera, ...]
    placement: Placement = field(default_factory=Placement)
    names: tuple[str, ...] = ("left", "right")  # at least one for each camera

    def check_baseline(self) -> None:
        """Raises if the pair cannot be right. Its left camera alone may still be of use."""
        if len(self.cameras) == 1:
            return
        baseline = float(np.linalg.norm(self.cameras[1].centre))
        if baseline < BASELINE_RANGE[0]:
            raise InputError(
                "the calibration has no baseline: it puts both cameras in one place. Calibrate "
                "them as a stereo pair, so that the right P[3] is -fx * baseline."
            )
        if baseline > BASELINE_RANGE[1]:
            raise InputError(
                f"the calibration puts the cameras {baseline:.1f} m apart, so it is probably in "
                "millimetres or centimetres. Give T, or the right P[3], in metres."
            )

    @cached_property
    def scene(self) -> Scene:
        """What later stages need to know of the rig."""
        place = self.placement
        centres = np.array([camera.centre for camera in self.cameras])
        return Scene(centres, place.camera_to_map, place.map_frame, place.on_robot)

    def for_images(self, sizes: Sequence[Size]) -> "Rig":
        """The rig for one image of each size. A single image is the left camera's."""
        if len(sizes) > len(self.cameras):
            raise InputError(
                "there are two cameras, and the calibration describes one. Give a stereo "
                "calibration, or use one camera."
            )
        cameras = zip(self.cameras, sizes, strict=False)
        rig = replace(self, cameras=tuple(camera.at_size(size) for camera, size in cameras))
        rig.check_baseline()
        return rig


@dataclass(frozen=True)
class Calibration:
    """What the user's files say. Without `rig`, the cameras' own CameraInfo is used."""

    rig: Rig | None = None
    placement: Placement = field(default_factory=Placement)
