"""Calibration files of ROS and of OpenCV, and the rig's placement beside them."""

import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml

from ispace.files.atomic import replacing, sync
from ispace.files.documents import naming_errors, read_mapping
from ispace.files.lookalikes import lookalikes
from ispace.files.placement import PLACEMENT_FILE, placement_beside, placement_path
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.camera_info import (
    CameraInfo,
    checked_camera,
    checked_rotation,
    info_from_lens,
    infos_from_rig,
    rig_from_infos,
)
from ispace_vision.geometry.rig import Calibration, Placement, Rig

_SUFFIXES = (".yaml", ".yml", ".xml", ".json")
_PARTNERS = (("left", "right"), ("intrinsics", "extrinsics"))
# OpenCV fixes no names. These are the ones in its samples and signatures.
_MATRICES = (("m1", "k1", "cameramatrix1", "cameramatrix"), ("m2", "k2", "cameramatrix2"))
_DISTORTIONS = (
    ("d1", "distcoeffs1", "distcoeffs", "distortioncoefficients"),
    ("d2", "distcoeffs2"),
)


def read_calibration(
    path: Path | None, rectified: bool = False, placement: Placement | None = None
) -> Calibration:
    """Reads a file or a folder, for raw images or for rectified ones.

    Without `placement`, the one beside the calibration counts.
    """
    if path is None:
        return Calibration(None, placement or Placement())
    placement = placement or placement_beside(path)
    documents = {file: _read(file) for file in calibration_files(path)}
    _refuse_unread(path, documents)
    if not documents and (path.is_file() or (path / PLACEMENT_FILE).is_file()):
        return Calibration(None, placement)
    ros = {file: keys for file, keys in documents.items() if "projectionmatrix" in keys}
    with naming_errors(path):
        if ros:
            infos = [_camera_info(keys) for keys in _left_then_right(ros)]
            return Calibration(rig_from_infos(infos, placement, rectified), placement)
        return Calibration(Rig(_opencv_cameras(list(documents.values())), placement), placement)


def read_lens(path: Path) -> CameraInfo:
    """One camera's file, whatever lies beside it."""
    keys = _read(path)
    with naming_errors(path):
        if "projectionmatrix" in keys:
            info = _camera_info(keys)
            rig_from_infos([info], Placement(), rectified=False)  # refuses what cannot be used
            return info
        camera, *others = _opencv_cameras([keys])
        if others:
            raise InputError("it describes two cameras. Give each camera a file of its own.")
        return info_from_lens(camera)


def calibration_files(path: Path) -> list[Path]:
    """A folder's calibration files, or a file together with its other half."""
    if not path.exists():
        raise InputError(f"{path}: there is no such calibration. Check the path.")
    if path.is_dir():
        files = [file for file in sorted(path.iterdir()) if file.suffix.lower() in _SUFFIXES]
    else:
        swaps = [*_PARTNERS, *(pair[::-1] for pair in _PARTNERS)]
        stems = {path.stem.lower().replace(*swap) for swap in swaps} - {path.stem.lower()}
        partners = [
            file
            for file in sorted(path.parent.iterdir())
            if file.stem.lower() in stems and file.suffix.lower() in (*_SUFFIXES, path.suffix)
        ]
        # A rig may be there in two formats, and then the named one counts.
        files = sorted([path, *([f for f in partners if f.suffix == path.suffix] or partners)])
    return [file for file in files if file.name != PLACEMENT_FILE and file.name[0] != "."]


def _refuse_unread(path: Path, documents: dict[Path, dict[str, Any]]) -> None:
    """Other files may lie beside a calibration, but none that was meant to be a part of it."""
    placement = placement_path(path)
    is_ros = any("projectionmatrix" in keys for keys in documents.values())
    for file, keys in documents.items():
        if keys.keys() & {"mount", "rollpitchyaw"} and not os.path.lexists(placement):
            raise InputError(
                f"{file} holds a placement, which is read only from {placement}. Move it."
            )
        of_one_side = any(side in file.stem.lower() for side in _PARTNERS[0])
        if not of_one_side or _has_both_sides(documents):
            continue
        if not keys or (is_ros and "projectionmatrix" not in keys):
            cause = "has no projection_matrix" if keys else "is empty"
            raise InputError(
                f"{file} {cause}, so that camera has no calibration. Restore it, or remove it to "
                "use one camera."
            )
    sides = [file for file in documents if file.stem.lower() in _PARTNERS[0]]
    if len(sides) == 1:
        missing = "right.yaml" if sides[0].stem.lower() == "left" else "left.yaml"
        for file in lookalikes(sides[0].with_name(missing)):
            if file not in documents:
                raise InputError(
                    f"{file} would not be read as the other camera. Name it {missing}."
                )


def _has_both_sides(documents: dict[Path, dict[str, Any]]) -> bool:
    ros = [keys for keys in documents.values() if "projectionmatrix" in keys]
    opencv = any(name in keys for keys in documents.values() for name in _MATRICES[1])
    return len(ros) > 1 if ros else opencv


def _read(file: Path) -> dict[str, Any]:
    content = _read_xml(file) if file.suffix.lower() == ".xml" else read_mapping(file)
    return {str(key).lower().replace("_", ""): value for key, value in content.items()}


def _read_xml(file: Path) -> dict[str, Any]:
    try:
        storage = cv2.FileStorage(str(file), cv2.FILE_STORAGE_READ)
        nodes = {key: storage.getNode(key) for key in storage.root().keys()}  # noqa: SIM118
        return {key: node.mat() if node.isMap() else node.real() for key, node in nodes.items()}
    except (cv2.error, SystemError) as error:
        raise InputError(f"{file}: OpenCV cannot read it. Save it with FileStorage.") from error


def _left_then_right(documents: dict[Path, dict[str, Any]]) -> list[dict[str, Any]]:
    if len(documents) == 1:
        return list(documents.values())
    sides = [[file for file in documents if side in file.stem.lower()] for side in _PARTNERS[0]]
    if [len(files) for files in sides] != [1, 1]:
        names = ", ".join(file.name for file in documents)
        raise InputError(f"which of {names} is which camera? Name them left.yaml and right.yaml.")
    return [documents[files[0]] for files in sides]


def _numbers(keys: dict[str, Any], names: tuple[str, ...], count: int | None = None) -> Array:
    """The first of the named entries, flat. Files misstate rows and cols, so those are ignored."""
    name = next((name for name in names if name in keys), None)
    if name is None:
        raise InputError(
            f"it has no {names[0].upper()}. A calibration is ROS's left.yaml and right.yaml, or "
            "OpenCV's M1, D1, M2, D2, R and T."
        )
    value = keys[name]
    try:
        numbers = np.array(value.get("data") if isinstance(value, dict) else value, float).ravel()
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} should be a list of numbers. Correct it.") from error
    if not np.isfinite(numbers).all() or count not in (None, len(numbers)):
        raise InputError(f"{name} should hold {count or 'only'} finite numbers. Correct it.")
    return numbers


def _size(keys: dict[str, Any]) -> tuple[int, int]:
    if "imagewidth" not in keys:
        return 0, 0
    return int(_numbers(keys, ("imagewidth",), 1)[0]), int(_numbers(keys, ("imageheight",), 1)[0])


def _camera_info(keys: dict[str, Any]) -> CameraInfo:
    return CameraInfo(
        _size(keys),
        str(keys.get("distortionmodel", "")),
        tuple(_numbers(keys, ("cameramatrix",), 9)),
        tuple(_numbers(keys, ("distortioncoefficients",))),
        tuple(_numbers(keys, ("rectificationmatrix",), 9)),
        tuple(_numbers(keys, ("projectionmatrix",), 12)),
    )


def _opencv_cameras(documents: list[dict[str, Any]]) -> tuple[Camera, ...]:
    keys: dict[str, Any] = {}
    for document in documents:
        if any(name in keys and name in document for name in (*_MATRICES[0], "t")):
            raise InputError("it holds several calibrations. Name the file to use.")
        keys |= document
    model = "fisheye" if keys.get("fisheyemodel") else str(keys.get("distortionmodel", ""))
    sides = 2 if any(name in keys for name in (*_MATRICES[1], *_DISTORTIONS[1])) else 1
    left, *others = (
        checked_camera(
            _numbers(keys, matrix, 9).reshape(3, 3), _numbers(keys, distortion), _size(keys), model
        )
        for matrix, distortion in zip(_MATRICES[:sides], _DISTORTIONS, strict=False)
    )
    if not others:
        return (left,)
    rotation = checked_rotation(_numbers(keys, ("r",), 9).reshape(3, 3), "R")
    return left, replace(others[0], rotation=rotation, translation=_numbers(keys, ("t",), 3))


def write_calibration(folder: Path, rig: Rig) -> None:
    """Writes left.yaml and any right.yaml, as camera_calibration_parsers reads them."""
    with ExitStack() as drafts:  # both or neither, since a left.yaml alone is one camera
        for side, info in zip(_PARTNERS[0], infos_from_rig(rig), strict=False):
            draft = drafts.enter_context(replacing(folder / f"{side}.yaml"))
            draft.write_text(_ros_text(side, info))
            sync(draft)


def _ros_text(side: str, info: CameraInfo) -> str:
    def matrix(rows: int, numbers: tuple[float, ...]) -> dict[str, Any]:
        return {"rows": rows, "cols": len(numbers) // rows, "data": [float(x) for x in numbers]}

    content = {
        "image_width": info.size[0],
        "image_height": info.size[1],
        "camera_name": side,
        "camera_matrix": matrix(3, info.k),
        "distortion_model": info.model,
        "distortion_coefficients": matrix(1, info.d),
        "rectification_matrix": matrix(3, info.r),
        "projection_matrix": matrix(3, info.p),
    }
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None)
