"""What a camera sees of the empty room."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from ispace.sim.room.layout import Box, Mirror, Point, crossing
from ispace_hand.points import Array
from ispace_vision.geometry.camera import Camera

_WALLS, _FLOOR = (188, 198, 204), (128, 146, 164)  # BGR
_FACE_LIGHT = np.array([0.8, 0.9, 1.0], np.float32)  # on faces across x, y and z
_PLANK = 0.18  # metres
_REFLECTANCE = 0.9
_COARSE = 8  # pixels between the rays that find out where in the image a box may be


@dataclass(frozen=True, eq=False)
class Backdrop:
    """Images of the camera's size."""

    image: Array  # BGR
    depth: Array  # metres along the optical axis; in a mirror, to the reflection
    rays: Array  # (height, width, 2): x / z and y / z in the optical frame
    glass: Array  # 255 where the mirror is seen

    @cached_property
    def field(self) -> tuple[Array, Array]:
        """The least and the greatest of `rays`."""
        x, y = self.rays[..., 0], self.rays[..., 1]
        return np.array([x.min(), y.min()]), np.array([x.max(), y.max()])


@lru_cache(maxsize=16)
def backdrop(
    camera: Camera, size: Point, furniture: tuple[Box, ...], mirror: Mirror | None
) -> Backdrop:
    """Casts a ray through each pixel of a camera that works in the map frame."""
    if camera.size is None:
        raise ValueError("a simulated camera needs an image size")
    width, height = camera.size
    pixels = np.mgrid[:width, :height].T.reshape(-1, 2)
    in_map = camera.rays(pixels).astype(np.float32)
    own = (in_map @ camera.rotation[:2].T.astype(np.float32)).reshape(height, width, 2)
    rays = np.ascontiguousarray(in_map.T).reshape(3, height, width)
    image, depth = _cast(camera.centre, rays, np.zeros((height, width)), size, furniture)
    glass = np.zeros((height, width), bool)
    if mirror:
        reach = mirror.crossing(camera.centre, rays)
        glass = reach < depth
        axes, origin = mirror.reflection
        turned = np.tensordot(axes.astype(np.float32), rays, 1)
        reflection, further = _cast(axes @ camera.centre + origin, turned, reach, size, furniture)
        image[glass] = _REFLECTANCE * reflection[glass]
        depth[glass] = further[glass]
    image = cv2.GaussianBlur(cv2.convertScaleAbs(image), (0, 0), 0.7)
    return Backdrop(image, depth, own, 255 * glass.astype(np.uint8))


def _cast(
    origin: Array, rays: Array, beyond: Array, size: Point, furniture: tuple[Box, ...]
) -> tuple[Array, Array]:
    """The colour and depth of what rays (3, height, width) meet first after the depth `beyond`."""
    boxes = (Box((0, 0, 0), size, _WALLS), *furniture)
    depth = _crossing(boxes[0], origin, rays)[1]
    met = np.zeros(depth.shape, int)
    for index, box in enumerate(furniture, start=1):
        if (region := _region(box, origin, rays)) is None:
            continue
        entry, leaving = _crossing(box, origin, rays[:, *region])
        hit = (entry < leaving) & (entry > beyond[region]) & (entry < depth[region])
        depth[region][hit] = entry[hit]
        met[region][hit] = index

    points = origin.astype(np.float32)[:, None, None] + depth * rays
    lows, highs, colours = (
        np.array([getattr(box, name) for box in boxes], np.float32)
        for name in ("low", "high", "colour")
    )
    to_faces = np.minimum(abs(points - lows.T.take(met, 1)), abs(points - highs.T.take(met, 1)))
    light = _FACE_LIGHT[to_faces.argmin(axis=0)]
    x, y, z = points
    light *= 1.04 - 0.016 * ((x - size[0] / 2) ** 2 + (y - size[1] / 2) ** 2)  # a central lamp
    light *= 1 + 0.02 * np.sin(23 * x + 31 * z) * np.sin(19 * y + 7 * z)  # uneven paint and cloth
    image = colours.take(met, 0)
    floor = (met == 0) & (z < 1e-3)
    image[floor] = _FLOOR
    light[floor] *= 1 + 0.07 * np.sin(np.floor(y[floor] / _PLANK) ** 2)
    return image * light.clip(0.6, 1.1)[..., None], depth


def _region(box: Box, origin: Array, rays: Array) -> tuple[slice, slice] | None:
    """The rows and columns in which the box may be seen."""
    coarse = rays[:, ::_COARSE, ::_COARSE]
    # Grown by the widest gap between coarse rays, so that a thin leg cannot slip through.
    furthest = np.linalg.norm(np.maximum(abs(box.low - origin), abs(box.high - origin)))
    gap = float(furthest * np.linalg.norm(coarse[:, 1, 1] - coarse[:, 0, 0]))
    entry, leaving = _crossing(box, origin, coarse, gap)
    left, top, width, height = cv2.boundingRect(((entry < leaving) & (leaving > 0)).view(np.uint8))
    if not width:
        return None
    return (
        slice(max(top - 1, 0) * _COARSE, (top + height + 1) * _COARSE),
        slice(max(left - 1, 0) * _COARSE, (left + width + 1) * _COARSE),
    )


def _crossing(box: Box, origin: Array, rays: Array, grown: float = 0.0) -> tuple[Array, Array]:
    low, high, start = np.array([box.low, box.high, origin], np.float32)[..., None, None]
    return crossing(low - grown, high + grown, start, rays)
