"""ROS's description of a camera, as CameraInfo messages and calibration files both hold it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.geometry.camera import Camera, Size
from ispace_vision.geometry.rig import Placement, Rig

_FISHEYE_MODELS = ("equidistant", "fisheye", "kannala_brandt")
_PINHOLE_MODELS = ("plumb_bob", "rational_polynomial", "")
_COEFFICIENT_COUNTS = (5, 8, 12, 14)  # that OpenCV accepts


@dataclass(frozen=True)
class CameraInfo:
    """K and D describe raw pixels; R and P the rectified image. Matrices are row-major."""

    size: Size
    model: str
    k: tuple[float, ...]
    d: tuple[float, ...]
    r: tuple[float, ...]
    p: tuple[float, ...]

    @classmethod
    def from_message(cls, message: Any) -> "CameraInfo":
        """Reads a sensor_msgs/CameraInfo of rclpy or of rosbags, with its ROI and binning."""
        roi = message.roi
        binning = np.array([max(message.binning_x, 1), max(message.binning_y, 1)])
        to_binned = np.eye(3)
        to_binned[:2, 2] = -int(roi.x_offset), -int(roi.y_offset)
        to_binned[:2] /= binning[:, None]
        width, height = (roi.width or message.width, roi.height or message.height) // binning
        k, p = (tuple((to_binned @ np.reshape(m, (3, -1))).flat) for m in (message.k, message.p))
        size = (int(width), int(height))
        return cls(size, message.distortion_model, k, tuple(message.d), tuple(message.r), p)

    @property
    def calibrated(self) -> bool:
        """Drivers say that they have no calibration with a zero K."""
        return self.k[0] != 0


def checked_camera(matrix: Array, distortion: Array, size: Size | None, model: str = "") -> Camera:
    """A camera from numbers that a user or a driver supplied."""
    if not (np.isfinite(matrix).all() and np.isfinite(distortion).all()):
        raise InputError("the calibration holds a value that is not a number. Calibrate again.")
    if min(matrix[0, 0], matrix[1, 1]) <= 0:
        raise InputError("the camera matrix is zero, so the camera is uncalibrated. Calibrate it.")
    model = model.strip().lower()
    if model not in _FISHEYE_MODELS + _PINHOLE_MODELS:
        raise InputError(
            f"the distortion model {model!r} is not supported. Calibrate with plumb_bob, "
            "rational_polynomial or equidistant."
        )
    fisheye = model in _FISHEYE_MODELS
    distortion = np.trim_zeros(distortion, "b")
    # Drivers label 8 or 14 coefficients plumb_bob, so their number decides and not the name.
    counts = [n for n in ((4,) if fisheye else _COEFFICIENT_COUNTS) if n >= len(distortion)]
    if not counts:
        raise InputError(
            f"{len(distortion)} distortion coefficients are too many for {model or 'a camera'}. "
            "Calibrate again."
        )
    padded = np.zeros(counts[0])
    padded[: len(distortion)] = distortion
    return Camera(matrix, padded, size if size and min(size) > 0 else None, fisheye)


def checked_rotation(matrix: Array, name: str) -> Array:
    """The matrix, if it is a rotation."""
    if not np.allclose(matrix @ matrix.T, np.eye(3), atol=1e-2) or np.linalg.det(matrix) < 0:
        raise InputError(f"{name} is not a rotation. Calibrate again.")
    return matrix


def rig_from_infos(infos: Sequence[CameraInfo], placement: Placement, rectified: bool) -> Rig:
    """The rig of one or two CameraInfos, for their raw images or their rectified ones.

    `placement` is the pose of the real left camera. Rectifying turns that camera by its R.
    """
    cameras: list[Camera] = []
    rotations: list[Array] = []
    shifts: list[Array] = []
    for info in infos:
        k, p = np.reshape(info.k, (3, 3)), np.reshape(info.p, (3, 4))
        has_projection = bool(np.isfinite(p).all()) and min(p[0, 0], p[1, 1]) > 0
        shifts.append(np.linalg.solve(p[:, :3], p[:, 3]) if has_projection else np.zeros(3))
        turn = np.reshape(info.r, (3, 3)) if any(info.r) else np.eye(3)
        checked_rotation(turn, "the rectification matrix")
        if rectified and has_projection:
            if not cameras:
                placement = placement.turned(turn)
            cameras.append(checked_camera(p[:, :3].copy(), np.zeros(0), info.size))
        else:
            cameras.append(checked_camera(k, np.array(info.d, float), info.size, info.model))
        rotations.append(np.eye(3) if rectified else turn)
    if len(infos) == 2:
        # In rectified frames, the right camera is the left one shifted.
        shift = shifts[1] - shifts[0]
        if np.linalg.norm(shifts[0]) > 1e-6 and np.linalg.norm(shifts[1]) < 1e-9 and shift[0] > 0:
            raise InputError(
                "the left calibration holds the baseline, which is the right camera's part, so "
                "the cameras are swapped. Exchange left and right."
            )
        rotation, translation = rotations[1].T @ rotations[0], rotations[1].T @ shift
        cameras[1] = replace(cameras[1], rotation=rotation, translation=translation)
    return Rig(tuple(cameras), placement)


def infos_from_rig(rig: Rig) -> list[CameraInfo]:
    """CameraInfos that `rig_from_infos` turns back into this rig. Image sizes must be known."""
    left = rig.cameras[0]
    assert left.size is not None
    rotations, shifts = [np.eye(3)], [np.zeros(3)]
    projections = [camera.matrix for camera in rig.cameras]
    if len(rig.cameras) == 2 and not rig.cameras[1].translation.any():  # it has yet to be seen
        rotations, shifts = rotations * 2, shifts * 2
    elif len(rig.cameras) == 2:
        right = rig.cameras[1]
        pinholes = (left.matrix, np.zeros(5), right.matrix, np.zeros(5))
        rectify = cv2.stereoRectify(
            *pinholes, left.size, right.rotation, right.translation[:, None]
        )
        rotations = [np.asarray(rotation, float) for rotation in rectify[:2]]
        shifts.append(rotations[1] @ right.translation)
        projections = [left.matrix] * 2  # one P for both, so that rectified rows line up
    return [
        CameraInfo(
            camera.size or left.size,
            _model_name(camera),
            tuple(camera.matrix.flat),
            tuple(camera.distortion),
            tuple(rotation.flat),
            tuple((projection @ np.column_stack([np.eye(3), shift])).flat),
        )
        for camera, rotation, shift, projection in zip(
            rig.cameras, rotations, shifts, projections, strict=True
        )
    ]


def info_from_lens(camera: Camera) -> CameraInfo:
    """The CameraInfo of a camera on its own, which says nothing of its pose."""
    return CameraInfo(
        camera.size or (0, 0),
        _model_name(camera),
        tuple(camera.matrix.flat),
        tuple(camera.distortion),
        tuple(np.eye(3).flat),
        tuple((camera.matrix @ np.eye(3, 4)).flat),
    )


def _model_name(camera: Camera) -> str:
    if camera.fisheye:
        return "equidistant"
    return "plumb_bob" if len(camera.distortion) == 5 else "rational_polynomial"
