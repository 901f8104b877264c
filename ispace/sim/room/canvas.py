"""Paints solids into one camera's picture, with a z-buffer.

Each solid is drawn as a small camera would see it that stands in the real one's place and looks
straight at it, at a resolution that suits it. That drawing is then warped through the real lens.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ispace.sim.room import raster
from ispace.sim.room.backdrop import Backdrop
from ispace.sim.room.flesh import moved
from ispace.sim.room.kinematics import cross, direction, square_to
from ispace_hand.points import Array
from ispace_vision.geometry.camera import Camera

_NEAREST = 0.08  # metres; what is closer to the lens is left out
_WIDEST = 1.5  # tangent of the angle from a drawing's middle to its edge, at most
_LONGEST_SMEAR = 60  # cells
_OUTLINE = np.array([(x, y, 1) for x in (0, 0.5, 1) for y in (0, 0.5, 1)])


@dataclass(frozen=True)
class Grain:
    """How finely a kind of solid is drawn."""

    per_pixel: float  # cells to a pixel, so that small things come out smooth
    per_metre: float  # at most, so that near things stay cheap
    hollow: float  # metres: the size of the gaps that lie in shade


class Canvas:
    """`image` and `depth`, which start as copies of a backdrop's."""

    def __init__(self, camera: Camera, backdrop: Backdrop, image: Array, depth: Array) -> None:
        self._camera, self._backdrop = camera, backdrop
        self._image, self._depth = image, depth
        self.painted: list[tuple[slice, slice]] = []  # rows and columns

    def paint(self, solid: Array, grain: Grain, smear: Array, in_mirror: bool = False) -> None:
        """Paints a solid of the map frame that moves by `smear` (3,) during the exposure."""
        camera = self._camera
        solid = moved(solid, camera.rotation, camera.translation)
        solid = solid[np.minimum(solid[:, 2], solid[:, 6]) > _NEAREST]
        if not len(solid):
            return
        middle = (solid[:, :3] + solid[:, 4:7]).sum(axis=0) / (2 * len(solid))
        distance = math.hypot(*middle)
        ahead = middle / distance
        up = camera.rotation[:, 2]
        # Upright, so that a standing person fills their drawing.
        down = square_to(ahead, np.array([0, 0.01, 0]) - up)
        axes = np.array([cross(down, ahead), down, ahead])
        per_pixel = min(grain.per_pixel, grain.per_metre * middle[2] / camera.focal)
        # A lens stretches what is far from its axis. A numpy scalar would widen float32 images.
        focal = float(per_pixel * camera.focal / ahead[2])

        ends = solid[:, :8].reshape(-1, 4)
        ends[:, :3] = ends[:, :3] @ axes.T
        z = np.maximum(ends[:, 2], _NEAREST)
        ends *= focal / z[:, None]
        ends[:, 2] = focal * (1 - distance / z)  # unlike z itself, this keeps bones straight
        streak = (axes[:2] @ camera.rotation @ smear * focal / distance).clip(
            -_LONGEST_SMEAR, _LONGEST_SMEAR
        )
        margin = abs(streak) / 2 + 2
        corner = np.maximum((ends[:, :2] - ends[:, 3:]).min(axis=0) - margin, -_WIDEST * focal)
        far_corner = np.minimum((ends[:, :2] + ends[:, 3:]).max(axis=0) + margin, _WIDEST * focal)
        width, height = (
            (raster.TILE * np.ceil((far_corner - corner) / raster.TILE)).astype(int).tolist()
        )
        to_cells = np.array([[focal, 0, -corner[0]], [0, focal, -corner[1]], [0, 0, 1]]) @ axes
        region = self._region(to_cells, width, height)
        if region is None or (in_mirror and not self._backdrop.glass[region].any()):
            return
        ends[:, :2] -= corner
        solid[:, :8] = ends.reshape(-1, 8)

        surface, colours = raster.rasterise(solid, width, height)
        # The lamp is overhead, and the walls throw light back from behind the camera.
        light = direction(0.7 * axes @ up + np.array([-0.25, 0, -0.75]))
        colours = raster.shaded(surface, colours, light, max(grain.hollow * focal / distance, 1))
        colours, surface = _blurred(colours, surface, streak, per_pixel)

        # Depth along the real camera's axis, which is not the drawing's.
        across, along, straight = np.linalg.inv(to_cells)[2].tolist()
        columns, rows = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)
        slant = (across * columns + straight) + along * rows[:, None]
        depth = slant * (distance * focal) / np.maximum(focal - surface, 1e-3)
        self._lay(colours, depth, to_cells, region, in_mirror)

    def _region(self, to_cells: Array, width: int, height: int) -> tuple[slice, slice] | None:
        """The rows and columns of the image that a drawing covers."""
        if min(width, height) <= 0:
            return None
        rays = (_OUTLINE * (width, height, 1)) @ np.linalg.inv(to_cells).T
        rays[:, 2] = np.maximum(rays[:, 2], 1e-3)
        # Beyond the image a distorted lens's formula folds back, so keep rays near it.
        rays[:, :2] = (rays[:, :2] / rays[:, 2:]).clip(*self._backdrop.field)
        rays[:, 2] = 1
        camera = self._camera
        pixels = camera.project(rays @ camera.rotation + camera.centre)
        left, top = np.maximum(pixels.min(axis=0), 0).astype(int).tolist()
        right, bottom = (
            np.minimum(pixels.max(axis=0) + 2, self._depth.shape[::-1]).astype(int).tolist()
        )
        if min(right - left, bottom - top) < 3:
            return None
        return slice(top, bottom), slice(left, right)

    def _lay(
        self,
        colours: Array,
        depth: Array,
        to_cells: Array,
        region: tuple[slice, slice],
        in_mirror: bool,
    ) -> None:
        """Warps a drawing, whose colours are multiplied by their alpha, over what is behind it."""
        cells = cv2.perspectiveTransform(self._backdrop.rays[region], to_cells)
        colours = cv2.remap(colours, cells, None, cv2.INTER_LINEAR)
        depth = cv2.remap(depth, cells, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        image, behind = self._image[region], self._depth[region]
        in_front = cv2.compare(depth, behind, cv2.CMP_LT)
        if in_mirror:
            in_front = cv2.bitwise_and(in_front, self._backdrop.glass[region])
        colours = cv2.copyTo(colours, in_front)
        alpha = cv2.extractChannel(colours, 3)
        cv2.multiply(
            image, cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2BGR), image, 1 / 255
        )
        cv2.add(image, cv2.cvtColor(colours, cv2.COLOR_BGRA2BGR), image)
        cv2.copyTo(depth, (alpha > 127).view(np.uint8), behind)
        self.painted.append(region)


def _blurred(
    colours: Array, surface: Array, streak: Array, per_pixel: float
) -> tuple[Array, Array]:
    """The colours as a pixel gathers them in an exposure, and a surface that reaches as far."""
    length = math.hypot(*streak)
    if length > 1.5:
        half = np.ceil(abs(streak) / 2).astype(int)
        steps = np.linspace(-0.5, 0.5, 2 * math.ceil(length) + 1)[:, None]
        columns, rows = (np.rint(steps * streak).astype(int) + half).T
        kernel = np.zeros(2 * half[::-1] + 1, np.float32)
        np.add.at(kernel, (rows, columns), 1 / len(steps))
        colours = cv2.filter2D(colours, -1, kernel, borderType=cv2.BORDER_CONSTANT)
    if per_pixel > 1.3:  # a pixel gathers several cells
        colours = cv2.GaussianBlur(colours, (3, 3), 0.4 * per_pixel)
    elif per_pixel < 0.7:  # a cell spans several pixels, and its corners would show
        colours = cv2.GaussianBlur(colours, (3, 3), 0.6)
    reach = 2 * np.ceil(abs(streak[::-1]) / 2).astype(int) + 3
    grown = cv2.erode(surface, np.ones(reach, np.uint8))
    cv2.copyTo(surface, (surface < raster.FAR).view(np.uint8), grown)
    return colours, grown
