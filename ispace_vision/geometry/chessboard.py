"""Calibrates one or two cameras from views of a chessboard, and finds the floor from one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ispace_hand.errors import InputError
from ispace_hand.points import Array, length
from ispace_vision.geometry.camera import Camera, Size
from ispace_vision.geometry.rig import Rig

MIN_VIEWS = 5
MAX_ERROR = 2.0  # pixels
_MIN_TILT = 10.0  # degrees between the most different views
_SEARCH_SIDE = 1000  # pixels: a larger image is searched reduced, and refined in full
_HALF_TURN = np.diag([-1.0, -1.0, 1.0])


@dataclass(frozen=True)
class Board:
    """Inner corners across and down, and the side of a square in metres."""

    columns: int
    rows: int
    square: float

    @property
    def points(self) -> Array:
        """The corners (n, 3), row by row, about the board's middle."""
        x, y = np.meshgrid(*(np.arange(n) - (n - 1) / 2 for n in (self.columns, self.rows)))
        return np.asarray(
            np.column_stack([x.flat, y.flat, 0 * x.ravel()]) * self.square, np.float32
        )

    def corners_in(self, image: Array) -> Array | None:
        """Their pixels (n, 2), if the whole board is in view."""
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        scale = min(_SEARCH_SIDE / max(grey.shape), 1)
        small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        flags = (
            cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
        )
        found, corners = cv2.findChessboardCorners(small, (self.columns, self.rows), flags=flags)
        if not found:
            return None
        grid = (corners.reshape(self.rows, self.columns, 2) + 0.5) / scale - 0.5
        # The window must not reach the next corner.
        reach = max(int(0.3 * min(length(np.diff(grid, axis=axis)).min() for axis in (0, 1))), 2)
        until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.01)
        rough = grid.reshape(-1, 1, 2).astype(np.float32)
        return np.asarray(cv2.cornerSubPix(grey, rough, (reach, reach), (-1, -1), until)).reshape(
            -1, 2
        )


def calibrate(
    board: Board, views: Sequence[Sequence[Array]], sizes: Sequence[Size]
) -> tuple[Rig, list[float]]:
    """The rig, from each view's corners in each camera.

    Also gives the RMS error in pixels of each camera and, if there are two, of the pair.
    """
    if len(views) < MIN_VIEWS:
        raise InputError(
            f"a board of {board.columns}x{board.rows} inner corners was seen in {len(views)} "
            f"different views, and {MIN_VIEWS} are needed. Check --board, and show all of the "
            "board to every camera."
        )
    points, cameras, turns, errors = [board.points] * len(views), [], [], []
    for side, size in enumerate(sizes):
        error, matrix, distortion, rotations, _ = cv2.calibrateCamera(
            points, [v[side] for v in views], size, None, None
        )
        cameras.append(Camera(matrix, distortion.ravel(), size))
        turns.append(np.array([cv2.Rodrigues(rotation)[0] for rotation in rotations]))
        errors.append(float(error))
    normals = turns[0][:, :, 2]
    if (normals @ normals.T).min() > np.cos(np.radians(_MIN_TILT)):
        raise InputError(
            "the board faces the same way in every view, which fixes no focal length. Tilt it."
        )
    if len(sizes) == 2:
        rights = [
            v[1][::-1].copy() if flip else v[1]
            for v, flip in zip(views, _read_backward(*turns), strict=True)
        ]
        lenses = [each for camera in cameras for each in (camera.matrix, camera.distortion)]
        error, *_, rotation, shift, _, _ = cv2.stereoCalibrate(
            points, [v[0] for v in views], rights, *lenses, sizes[0]
        )  # type: ignore[call-overload]
        cameras[1] = replace(cameras[1], rotation=rotation, translation=shift.ravel())
        errors.append(float(error))
    if max(errors) > MAX_ERROR:
        raise InputError(
            f"the calibration is off by {max(errors):.1f} px, and {MAX_ERROR:g} is the most. Use a "
            "flat board, hold it still, and check that left and right show the same moments."
        )
    return Rig(tuple(cameras)), errors


def _read_backward(lefts: Array, rights: Array) -> Array:
    """The views in which the cameras numbered the corners from opposite ends of the board.

    Only with the right numbering is the turn between the cameras the same in every view.
    """
    turns = np.stack([rights, rights @ _HALF_TURN], axis=1) @ lefts.swapaxes(1, 2)[:, None]
    alike = np.einsum("aij,vkij->avk", turns.reshape(-1, 3, 3), turns)
    return np.asarray(alike[alike.max(axis=2).sum(axis=1).argmax()].argmax(axis=1) == 1)


def pose_over_board(board: Board, corners: Array, camera: Camera) -> Array:
    """The transform (4, 4) from the camera's optical frame to that of a board on the floor.

    That has its origin in the board's middle, z up, and x along its rows, away from the camera.
    """
    ideal = np.ascontiguousarray(camera.rays(corners)[:, :2])
    _, rotation, shift = cv2.solvePnP(board.points.astype(float), ideal, np.eye(3), np.zeros(5))
    axes, middle = cv2.Rodrigues(rotation)[0], shift.ravel()
    x, z = (
        axes[:, 0] * np.copysign(1, axes[:, 0] @ middle),
        axes[:, 2] * np.copysign(1, -axes[:, 2] @ middle),
    )
    pose = np.eye(4)
    pose[:3, :3] = x, np.cross(z, x), z
    pose[:3, 3] = -pose[:3, :3] @ middle
    return pose
