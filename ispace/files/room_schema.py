"""What a room file may say."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ispace_vision.input.room import MAX_CAMERAS

_HIGHEST = 20.0  # metres above the floor
_UNIT = 0.02  # by which a quaternion's length may miss 1, as 0.7 for 0.707 does


def _not_a_truth(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("YAML reads this as true or false. Write a number, or a name in quotes.")
    return value


Number = Annotated[float, BeforeValidator(_not_a_truth)]
Text = Annotated[
    str, BeforeValidator(_not_a_truth), Field(min_length=1, max_length=4096, pattern=r"^\P{Cc}*$")
]
Name = Annotated[Text, Field(max_length=64)]


class _Entry(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _not_blank(cls, value: Any) -> Any:
        if value is None:
            raise ValueError("it has no value. Give one, or remove the line.")
        return value


class CameraEntry(_Entry):
    """Poses are of the optical frame, as TF gives them."""

    source: Text
    depth: Text | None = None
    half: Literal["left", "right"] | None = None
    computer: Name | None = None
    rate: Annotated[Number, Field(gt=0, le=1000)] | None = None
    calibration: Text | None = None
    position: tuple[Number, Number, Number] | None = None  # metres
    orientation: tuple[Number, Number, Number, Number] | None = None  # x, y, z, w

    @model_validator(mode="after")
    def _is_a_pose(self) -> Self:
        if self.position and not self.orientation:
            raise ValueError("a position needs an `orientation`. Add it.")
        if self.position and not 0 <= self.position[2] < _HIGHEST:
            raise ValueError("position: z is the camera's height above the floor, in metres.")
        if self.orientation and abs(math.hypot(*self.orientation) - 1) > _UNIT:
            raise ValueError("orientation: it should be a quaternion [x, y, z, w] of length 1.")
        return self


class _Robot(_Entry):
    namespace: str = ""


class _Place(_Entry):
    position: tuple[Number, Number]
    heading: Number | None = None  # degrees


_Polygon = Annotated[list[tuple[Number, Number]], Field(min_length=3)]


class RoomFile(_Entry):
    """The whole file."""

    version: Literal[1] = 1
    frame: Name = "map"
    cameras: dict[Name, CameraEntry]
    robots: dict[Name, _Robot] = {}
    places: dict[Name, _Place] = {}
    zones: dict[Literal["command"], _Polygon] = {}

    @field_validator("version", mode="before")
    @classmethod
    def _is_known(cls, version: Any) -> Any:
        if isinstance(version, int) and version > 1:
            raise ValueError("this room has a newer format. Upgrade ispace.")
        return version

    @field_validator("cameras", mode="wrap")
    @classmethod
    def _are_placed(cls, given: Any, validate: Any) -> Any:
        if isinstance(given, dict) and not 1 <= len(given) <= MAX_CAMERAS:
            raise ValueError(f"a room has 1 to {MAX_CAMERAS} cameras, and this has {len(given)}.")
        cameras = validate(given)
        if len(cameras) < len(given):
            raise ValueError("two cameras have one name. Rename one.")
        unplaced = [name for name, camera in cameras.items() if not camera.position]
        if unplaced and len(cameras) > 1:
            raise ValueError(
                f"{unplaced[0]} has no position, and poses are not yet read from TF. Give every "
                "camera its position and orientation."
            )
        return cameras

    @field_validator("robots", "places", "zones")
    @classmethod
    def _takes_effect(cls, entries: dict[str, Any]) -> dict[str, Any]:
        if entries:
            raise ValueError(
                f"{', '.join(entries)} would have no effect, as this version reads only a room's "
                "cameras. Remove the section."
            )
        return entries
