"""Simulated cameras in a room."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from ispace.sim.figure import Figure, turned
from ispace.sim.render import draw_hand
from ispace_hand.points import Array
from ispace_vision.geometry.camera import Camera, Size
from ispace_vision.geometry.rig import Placement, Rig

# Where the stereo pair that films a loose hand stands, and a spot on the floor 2 m from that hand.
SIMULATED_CALIBRATION = Path(__file__).with_name("placement.yaml")
TARGET = (-0.25, -0.65)

_NOISE_ROWS = 64  # extra rows of noise, so that each image can use another stretch of it


def stereo_rig(
    size: Size = (640, 480),
    baseline: float = 0.25,
    meeting_at: float = np.inf,
    placement: Placement | None = None,
) -> Rig:
    """Two webcams, the right one turned to the point `meeting_at` metres before the left."""
    left = Camera.typical(size)
    angle = 2 * np.arcsin(baseline / 2 / meeting_at)
    centre = baseline * np.array([np.cos(angle / 2), 0, np.sin(angle / 2)])
    rotation = turned(twist=np.degrees(angle))
    right = Camera(left.matrix, size=size, rotation=rotation, translation=-rotation @ centre)
    return Rig((left, right), placement or Placement())


class Studio:
    """Renders hands into every camera of a rig, with sensor noise."""

    def __init__(self, rig: Rig, seed: int = 0, plain: bool = False, light: float = 1.0) -> None:
        self.rig, self._light = rig, light
        self._rng = np.random.default_rng(seed)
        self._rooms = [_room(camera, seed, plain) for camera in rig.cameras]
        height, width, _ = np.max([room.shape for room in self._rooms], axis=0)
        self._noise = self._rng.integers(0, 6, (height + _NOISE_ROWS, width, 3), np.uint8)
        self._noise_row = 0

    def images(self, figures: Sequence[Figure]) -> tuple[Array, ...]:
        """One BGR image per camera."""
        images = []
        self._noise_row = (self._noise_row + int(self._rng.integers(1, _NOISE_ROWS))) % _NOISE_ROWS
        for camera, room in zip(self.rig.cameras, self._rooms, strict=True):
            image = room.copy()
            for figure in sorted(
                figures, key=lambda each: -camera.to_own_frame(each.landmarks[9])[2]
            ):
                draw_hand(image, camera, figure)
            noise = self._noise[self._noise_row :][: len(image), : image.shape[1]]
            images.append(cv2.addWeighted(image, self._light, noise, 1, -2, dst=image))
        return tuple(images)


def _room(camera: Camera, seed: int, plain: bool) -> Array:
    """A far wall, bare or with boards of many colours on it."""
    assert camera.size
    width, height = camera.size
    shades = np.linspace((178, 166, 150), (128, 118, 106), height).astype(np.uint8)
    image = np.ascontiguousarray(shades[:, None].repeat(width, axis=1))
    rng = np.random.default_rng(seed)
    for _ in range(0 if plain else 50):
        corner, extent = rng.uniform((-9, -2), (4, 1.6)), rng.uniform(0.2, 1.0, 2)
        outline = corner + extent * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        board = np.column_stack([outline, np.full(4, 4.5)])
        colour = (rng.uniform(60, 200) + rng.normal(0, 22, 3)).clip(0, 255).tolist()
        if camera.to_own_frame(board)[:, 2].min() > 0.5:
            cv2.fillConvexPoly(image, camera.project(board).astype(np.int32), colour, cv2.LINE_AA)
    return cv2.GaussianBlur(image, (0, 0), 1.5)
