"""room.yaml, and the room of one or two cameras that options describe without it."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import yaml

from ispace import topics
from ispace.files.calibration import read_calibration, read_lens
from ispace.files.documents import naming_errors, read_model
from ispace.files.lookalikes import is_present
from ispace.files.placement import placement_beside, placement_path
from ispace.files.room_schema import CameraEntry, RoomFile
from ispace.files.source_kinds import is_webcam
from ispace_guard.parameters import SettingError, checked_name
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_hand.scene import LEVEL
from ispace_vision.geometry.rig import BASELINE_RANGE, Placement, Rig
from ispace_vision.input.room import Medium, PairCalibration, Room, RoomCamera

_FARTHEST = 100.0  # metres between two cameras of a room


def read_room(path: Path) -> Room:
    """The room, with its paths resolved and its calibrations read."""
    file = read_model(path, RoomFile)
    poses = [_pose(entry) for entry in file.cameras.values()]
    cameras = []
    with naming_errors(path):
        for (name, entry), pose in zip(file.cameras.items(), poses, strict=True):
            with naming_errors(f"cameras.{name}"):
                camera = _camera(name, entry, path.parent, is_alone=len(poses) == 1)
            cameras.append(replace(camera, pose=np.linalg.solve(poses[0], pose)))
        for first, second in combinations(cameras, 2):
            _check_together(first, second)
    is_placed = next(iter(file.cameras.values())).position is not None
    return Room(tuple(cameras), Placement(poses[0], file.frame if is_placed else ""))


def room_files(path: Path) -> list[Path]:
    """The room file, and every file that it names."""
    entries = read_model(path, RoomFile).cameras.values()
    names = [name for each in entries for name in (each.source, each.depth, each.calibration)]
    files = [_path(name, path.parent) for name in names if name]
    return [path, *(file for file in files if os.path.lexists(file))]


def pair_room(
    sources: Sequence[str], medium: Medium, calibration: Path | None, bag: Path | None = None
) -> Room:
    """One or two cameras, left first. A bag's own placement counts where no other is given."""
    raw, rectified = (read_calibration(calibration, each) for each in (False, True))
    placement = raw.placement
    if bag and not (calibration and is_present(placement_path(calibration))):
        placement = placement_beside(bag)
        raw, rectified = (read_calibration(calibration, each, placement) for each in (False, True))
    named = zip(topics.SIDES, sources, strict=False)
    cameras = tuple(RoomCamera(name, source, medium) for name, source in named)
    return Room(cameras, placement, PairCalibration(raw.rig, rectified.rig))


def room_text(rig: Rig, sources: Sequence[dict[str, str]]) -> str:
    """A room file for the rig. `sources` holds each camera's entries other than its pose."""
    from scipy.spatial.transform import Rotation

    placement, cameras = rig.placement, {}
    for name, camera, entries in zip(rig.names, rig.cameras, sources, strict=False):
        turn = Rotation.from_matrix(placement.camera_to_map[:3, :3] @ camera.rotation.T)
        pose = {"orientation": turn.as_quat().tolist()}
        if placement.map_frame:
            pose = {"position": rig.scene.to_map(camera.centre).tolist(), **pose}
        cameras[name] = entries | pose
    content = {"version": 1, "frame": placement.map_frame or "map", "cameras": cameras}
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True)


def _pose(entry: CameraEntry) -> Array:
    from scipy.spatial.transform import Rotation

    pose = LEVEL.copy()
    if entry.orientation:
        pose[:3, :3] = Rotation.from_quat(entry.orientation).as_matrix()
    pose[:3, 3] = entry.position or 0
    return pose


def _camera(name: str, entry: CameraEntry, folder: Path, is_alone: bool) -> RoomCamera:
    source, medium = _located(entry.source, folder, must_be_file=bool(entry.rate))
    is_folder = medium is Medium.FILE and Path(source).is_dir()
    if is_folder and not entry.rate:
        raise InputError("a folder of pictures needs a `rate`, in Hz. Add it.")
    if entry.rate and not is_folder:
        raise InputError("only a folder of pictures has a `rate`. Remove it.")
    depth = ""
    if entry.depth:
        depth, depth_medium = _located(entry.depth, folder, must_be_file=medium is Medium.FILE)
        is_readable = medium is Medium.TOPIC or Path(depth).is_dir()
        if depth_medium is not medium or not is_readable or depth == source or entry.half:
            raise InputError(
                "`depth` is a second topic beside a topic, or a folder of 16-bit pictures beside "
                "a file, and never goes with `half`. Correct it."
            )
    if entry.computer and medium is Medium.FILE:
        raise InputError("files are read on one computer. Remove `computer`.")
    lens = read_lens(_path(entry.calibration, folder)) if entry.calibration else None
    if not (lens or is_alone) and (medium is not Medium.TOPIC or entry.half):
        raise InputError("it has no camera_info of its own, so it needs a `calibration`. Add one.")
    half, computer = entry.half or "", entry.computer or ""
    return RoomCamera(name, source, medium, depth, half, computer, entry.rate or 0.0, lens)


def _path(text: str, folder: Path) -> Path:
    return (folder / os.path.expanduser(text)).absolute()  # noqa: PTH111 - it never raises


def _located(source: str, folder: Path, must_be_file: bool) -> tuple[str, Medium]:
    if is_webcam(source):
        return source, Medium.WEBCAM
    path = _path(source, folder)
    if path.exists():
        return str(path), Medium.FILE
    if must_be_file or (path.suffix and "://" not in source):
        raise InputError(f"there is no {path}. Paths count from the room file's folder.")
    try:
        return checked_name("a topic", source), Medium.TOPIC
    except SettingError as error:
        raise InputError(f"{source!r} is neither a file nor a topic's name. Correct it.") from error


def _check_together(first: RoomCamera, second: RoomCamera) -> None:
    both = f"the cameras {first.name} and {second.name}"
    if first.ros_name == second.ros_name:
        raise InputError(f"{both} would share the topics of {first.ros_name}. Rename one.")
    if (first.medium is Medium.FILE) != (second.medium is Medium.FILE):
        raise InputError(f"of {both}, only one is a file. A room is all recorded, or all live.")
    is_local = first.medium is Medium.WEBCAM and first.computer != second.computer
    if first.source == second.source and not is_local:
        if {first.half, second.half} != {"left", "right"} or first.computer != second.computer:
            raise InputError(
                f"{both} have one source. Correct it, or make them the left and the right `half`, "
                "on one computer."
            )
        if first.rate != second.rate:
            raise InputError(f"{both} have one source, and two rates. Correct one.")
    if first.depth and first.depth == second.depth:
        raise InputError(f"{both} have one `depth`. Give each its own.")
    apart = math.dist(first.pose[:3, 3], second.pose[:3, 3])
    if not BASELINE_RANGE[0] <= apart <= _FARTHEST:
        raise InputError(f"{both} are {apart:.3f} m apart. Give each its position, in metres.")
