"""placement.yaml: where the rig stands, which gives "up" and the floor."""

import warnings
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import yaml
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ispace.files.atomic import keep_copy, write_atomically
from ispace.files.documents import read_model, read_text
from ispace.files.editing import with_entry
from ispace.files.lookalikes import is_present
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_hand.scene import LEVEL
from ispace_vision.geometry.rig import Placement

PLACEMENT_FILE = "placement.yaml"


class _PlacementFile(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    version: Literal[1] = 1
    mount: Literal["room", "robot"] = "room"
    frame: str = Field(default="map", min_length=1)
    position: tuple[float, float, float] | None = None  # metres
    roll_pitch_yaw: tuple[float, float, float] = (0, 0, 0)  # degrees; positive pitch looks down

    @model_validator(mode="after")
    def _above_the_floor(self) -> Self:
        if self.position and not 0 < self.position[2] < 20:
            raise ValueError("position: z is the camera's height above the floor, in metres.")
        return self


def read_placement(path: Path) -> Placement:
    """The placement. Without a position it gives only "up", and the floor stays unknown."""
    from scipy.spatial.transform import Rotation

    file = read_model(path, _PlacementFile)
    if not file.model_fields_set:
        raise InputError(f"{path} is empty. Restore it, or remove it for a level camera in a room.")
    body = np.eye(4)
    body[:3, :3] = Rotation.from_euler("xyz", file.roll_pitch_yaw, degrees=True).as_matrix()
    body[:3, 3] = file.position or 0
    return Placement(body @ LEVEL, file.frame if file.position else "", file.mount == "robot")


def placement_path(path: Path) -> Path:
    """Where the placement of a folder, or of a file, would be."""
    return (path if path.is_dir() else path.parent) / PLACEMENT_FILE


def placement_beside(path: Path) -> Placement:
    """The placement in a folder, or in the folder of a file. Level if there is none."""
    file = placement_path(path)
    return read_placement(file) if is_present(file) else Placement()


def write_placement(path: Path, placement: Placement) -> None:
    """Writes what `read_placement` reads."""
    write_atomically(path, placement_text(placement))


def placement_text(placement: Placement) -> str:
    """The content of a placement file."""
    pose = _pose_entries(placement.camera_to_map)
    content = {
        "version": 1,
        "mount": "robot" if placement.on_robot else "room",
        "roll_pitch_yaw": pose["roll_pitch_yaw"],
    }
    if placement.map_frame:
        content |= {"frame": placement.map_frame, "position": pose["position"]}
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None)


def update_pose(path: Path, camera_to_map: Array) -> Path | None:
    """Changes the pose and nothing else. Returns the copy that is kept of any earlier file."""
    if not path.exists():
        write_placement(path, Placement(camera_to_map, _PlacementFile().frame))
        return None
    text = read_text(path)
    for key, value in _pose_entries(camera_to_map).items():
        text = with_entry(text, [key], value)
    earlier = keep_copy(path, path.parent, path.name + ".{}.bak")
    write_atomically(path, text)
    return earlier


def _pose_entries(camera_to_map: Array) -> dict[str, Any]:
    from scipy.spatial.transform import Rotation

    body = camera_to_map @ LEVEL.T
    # Looking straight down, roll and yaw are one turn. SciPy warns, and gives a right answer.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        angles = Rotation.from_matrix(body[:3, :3]).as_euler("xyz", degrees=True)
    return {"position": body[:3, 3].round(4).tolist(), "roll_pitch_yaw": angles.round(3).tolist()}
