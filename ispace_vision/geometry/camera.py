"""One calibrated camera: pixels to rays and points to pixels."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from ispace_hand.errors import InputError
from ispace_hand.points import Array

Size = tuple[int, int]  # width, height

_TYPICAL_FOCAL_LENGTH = 0.9  # of the image's long side, which is a webcam's 58 degrees


@dataclass(frozen=True, eq=False)
class Camera:
    """Intrinsics and pose. A point x of the left optical frame is `rotation @ x + translation`
    in this camera's own."""

    matrix: Array
    distortion: Array = field(default_factory=lambda: np.zeros(5))
    size: Size | None = None  # that the calibration was made at, when it says
    fisheye: bool = False
    rotation: Array = field(default_factory=lambda: np.eye(3))
    translation: Array = field(default_factory=lambda: np.zeros(3))

    @classmethod
    def typical(cls, size: Size) -> "Camera":
        """A stand-in for an uncalibrated camera. Shapes come out right; distances roughly."""
        focal = _TYPICAL_FOCAL_LENGTH * max(size)
        matrix = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
        return cls(matrix, size=size)

    @property
    def focal(self) -> float:
        """The focal length in pixels."""
        return float(self.matrix[0, 0])

    @cached_property
    def centre(self) -> Array:
        """The optical centre, in the left optical frame."""
        return np.asarray(-self.rotation.T @ self.translation)

    def rays(self, pixels: Array) -> Array:
        """Directions (n, 3) in the left optical frame, scaled to unit depth in this camera."""
        raw = np.ascontiguousarray(pixels, dtype=float).reshape(-1, 1, 2)
        rays = np.ones((len(raw), 3))
        if self.fisheye:
            ideal = cv2.fisheye.undistortPoints(raw, self.matrix, self.distortion)
        else:
            ideal = cv2.undistortPoints(raw, self.matrix, self.distortion)
        rays[:, :2] = ideal[:, 0]
        return np.asarray(rays @ self.rotation)

    def to_own_frame(self, points: Array) -> Array:
        """Points (..., 3) of the left optical frame, in this camera's."""
        return np.asarray(points @ self.rotation.T + self.translation)

    def project(self, points: Array) -> Array:
        """The raw pixels (n, 2) of points (n, 3) of the left optical frame."""
        own, none = self.to_own_frame(points).reshape(-1, 1, 3), np.zeros(3)
        model = cv2.fisheye if self.fisheye else cv2
        pixels, _ = model.projectPoints(own, none, none, self.matrix, self.distortion)
        return np.asarray(pixels[:, 0])

    def sees(self, point: Array) -> bool:
        """Whether a point of the left optical frame is in front, and inside the image."""
        inside = np.abs(self.project(point[None])[0] / self.size - 0.5).max() < 0.5
        return bool(inside and self.to_own_frame(point)[2] > 0)

    def at_size(self, size: Size) -> "Camera":
        """This camera for images of `size`, which must have the calibrated shape."""
        if self.size is None or self.size == size:
            centre = self.matrix[:2, 2] / size
            if self.size is None and np.abs(centre - 0.5).max() > 0.15:
                raise InputError(
                    f"the calibration gives no image size, and its principal point is far from "
                    f"the middle of these {size[0]}x{size[1]} images. Add image_width and "
                    "image_height to it."
                )
            return replace(self, size=size)
        scale = np.array(size) / self.size
        if abs(scale[0] / scale[1] - 1) > 0.01:
            raise InputError(
                f"the calibration is for {self.size[0]}x{self.size[1]} images, and these are "
                f"{size[0]}x{size[1]}, another shape. Calibrate at this resolution, or change "
                "the camera's."
            )
        matrix = self.matrix.copy()
        matrix[:2] *= scale[:, None]
        matrix[:2, 2] += (scale - 1) / 2  # pixel centres, not corners, have whole coordinates
        return replace(self, matrix=matrix, size=size)
