"""placement.yaml: where the rig stands, which gives "up" and the floor."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
import yaml
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ispace.files.atomic import write_atomically
from ispace.files.documents import read_model
from ispace_hand.scene import LEVEL
from ispace_vision.rig import Placement

PLACEMENT_FILE = "placement.yaml"


class _PlacementFile(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    version: Literal[1] = 1
    mount: Literal["room", "robot"] = "room"
    frame: str = Field("map", min_length=1)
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
    body = np.eye(4)
    body[:3, :3] = Rotation.from_euler("xyz", file.roll_pitch_yaw, degrees=True).as_matrix()
    body[:3, 3] = file.position or 0
    return Placement(body @ LEVEL, file.frame if file.position else "", file.mount == "robot")


def placement_beside(path: Path) -> Placement:
    """The placement in a folder, or in the folder of a file. Level if there is none."""
    file = (path if path.is_dir() else path.parent) / PLACEMENT_FILE
    return read_placement(file) if file.is_file() else Placement()


def write_placement(path: Path, placement: Placement) -> None:
    """Writes what `read_placement` reads."""
    from scipy.spatial.transform import Rotation

    body = placement.camera_to_map @ LEVEL.T
    angles = Rotation.from_matrix(body[:3, :3]).as_euler("xyz", degrees=True)
    content = {
        "version": 1,
        "mount": "robot" if placement.on_robot else "room",
        "roll_pitch_yaw": angles.round(3).tolist(),
    }
    if placement.map_frame:
        content |= {"frame": placement.map_frame, "position": body[:3, 3].round(4).tolist()}
    write_atomically(path, yaml.safe_dump(content, sort_keys=False, default_flow_style=None))
