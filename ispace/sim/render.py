"""Draws a hand as shaded spheres swept along its bones."""

import cv2
import numpy as np

from ispace.sim.figure import Figure
from ispace_hand.points import Array, unit
from ispace_vision.geometry.camera import Camera

_DETAIL = 64  # pixels per palm length at most; a nearer hand is drawn at this and enlarged
_BLEND = 0.024  # palm lengths over which touching parts melt into one surface
_LIGHT = np.array([-0.3, -0.5, -0.8])

# More points, in palm lengths from the wrist: two beside it, and three toward the elbow.
_EXTRA = np.array(
    [[-0.13, 0, 0], [0.16, 0, 0], [-0.1, -1.5, -0.05], [0.14, -1.5, -0.05], [0.02, -1.5, -0.05]]
)
# From point, to point, and the radius at each, in palm lengths.
_PARTS = np.array(
    [
        *[(21, 1, 0.19, 0.2), (1, 2, 0.2, 0.14), (2, 3, 0.125, 0.11), (3, 4, 0.11, 0.09)],
        *[
            (2, 5, 0.1, 0.09),
            (2, 9, 0.1, 0.1),
            (1, 5, 0.17, 0.12),
            (21, 5, 0.18, 0.135),
            (0, 9, 0.18, 0.135),
            (22, 13, 0.18, 0.13),
        ],
        *[(22, 17, 0.19, 0.125), (21, 23, 0.18, 0.27), (22, 24, 0.18, 0.27), (0, 25, 0.19, 0.3)],
        *[
            (root + bone, root + bone + 1, size * radii[0], size * radii[1])
            for root, size in ((5, 1.0), (9, 1.0), (13, 0.95), (17, 0.86))
            for bone, radii in enumerate([(0.145, 0.122), (0.118, 0.104), (0.104, 0.09)])
        ],
    ]
)
ENDS, RADII = _PARTS[:, :2].astype(int), _PARTS[:, 2:]
_TIPS = np.array([4, 8, 12, 16, 20])
_CUFF = 0.45  # palm lengths from the wrist


def flesh_points(figure: Figure) -> Array:
    """The points (26, 3) that `ENDS` joins: the landmarks, then the wrist's and the forearm's."""
    palm = figure.person.palm
    points = np.vstack([figure.landmarks, figure.landmarks[0] + palm * _EXTRA @ figure.axes.T])
    points[_TIPS] -= 0.05 * palm * unit(points[_TIPS] - points[_TIPS - 1])  # flesh ends there
    return points


def draw_hand(image: Array, camera: Camera, figure: Figure, light: Array = _LIGHT) -> None:
    """Paints the hand over the BGR image. `light` points toward the lamp, in the camera's frame."""
    person = figure.person
    points = flesh_points(figure)
    depths = camera.to_own_frame(points)[:, 2]
    if depths.min() < 0.03:
        return
    pixels, palm_pixels = camera.project(points), camera.focal * person.palm / depths[9]
    corner = np.maximum(np.floor(pixels.min(axis=0) - 0.4 * palm_pixels), 0).astype(int)
    end = np.minimum(pixels.max(axis=0) + 0.4 * palm_pixels, image.shape[1::-1]).astype(int)
    if (end - corner).min() < 4:
        return
    # Small hands are drawn larger than they appear, so that their edges come out smooth.
    detail = min(_DETAIL, 2 * palm_pixels)
    cells = np.ceil((end - corner) * detail / palm_pixels).astype(int)
    flat = (pixels - corner + 0.5) * cells / (end - corner) - 0.5
    solid = np.column_stack([flat, (depths - depths[9]) / person.palm * detail])
    radii = RADII * person.plumpness * detail * depths[9] / depths[ENDS]

    surface, cover = _sweep(solid.astype(np.float32), radii, cells, detail)
    colour = _colour(solid, surface, figure, detail)
    colour *= _shade(surface, cover, unit(light), detail)[..., None]

    size = (int(end[0] - corner[0]), int(end[1] - corner[1]))
    method = cv2.INTER_AREA if detail > palm_pixels else cv2.INTER_LINEAR
    paint = cv2.resize(cv2.convertScaleAbs(colour), size, interpolation=method)
    cover = cv2.resize(cover, size, interpolation=method)
    region = image[corner[1] : end[1], corner[0] : end[0]]
    region[:] = cv2.blendLinear(paint, region, cover, 1 - cover)


def _sweep(points: Array, radii: Array, cells: Array, detail: float) -> tuple[Array, Array]:
    """The depth of the nearest surface, and how much of each cell is covered."""
    blend = np.float32(_BLEND * detail)
    nearness = np.full(cells[::-1], 1e-35, np.float32)
    cover = np.zeros_like(nearness)
    for (start, end), (first, last) in zip(points[ENDS], radii.tolist(), strict=True):
        reach = max(first, last) + 2
        low = np.maximum(np.minimum(start, end)[:2] - reach, 0).astype(int)
        high = np.minimum(np.maximum(start, end)[:2] + reach, cells).astype(int)
        if (high <= low).any():
            continue
        x = np.arange(low[0], high[0], dtype=np.float32) - start[0]
        y = np.arange(low[1], high[1], dtype=np.float32)[:, None] - start[1]
        dx, dy, dz = (end - start).tolist()
        span = dx * dx + dy * dy + 1e-3
        along = (x * dx + y * dy) / span
        closest = along.clip(0, 1)
        radius = first + (last - first) * closest
        outside = np.hypot(x - closest * dx, y - closest * dy) - radius
        # On a bone that slopes away, the visible sphere lies nearer than the closest one.
        chord = np.sqrt(np.maximum(radius**2 - (x * dy - y * dx) ** 2 / span, 0))
        along = (along - chord * (dz / (span * (span + dz * dz)) ** 0.5)).clip(0, 1)
        bulge = (
            (first + (last - first) * along) ** 2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
        )
        depth = start[2] + along * dz - np.sqrt(np.maximum(bulge, 0))
        box = np.s_[low[1] : high[1], low[0] : high[0]]
        nearness[box] += np.exp((depth / -blend).clip(-75, 75)) * (outside < 1)
        np.maximum(cover[box], (0.5 - outside).clip(0, 1), out=cover[box])
    return -blend * np.log(nearness), cover


def _shade(surface: Array, cover: Array, light: Array, detail: float) -> Array:
    """Diffuse light, darkened in the gaps between fingers and beside nearer ones."""
    dy, dx = (slope.clip(-4, 4) for slope in np.gradient(surface))
    x, y, z = light.tolist()
    lit = ((dx * x + dy * y - z) / np.sqrt(dx * dx + dy * dy + 1)).clip(0, 1)
    window = (int(0.22 * detail) | 1,) * 2
    around = cv2.blur(surface * cover, window) / (cv2.blur(cover, window) + 1e-4)
    sunken = ((surface - around) / (0.16 * detail)).clip(0, 1)
    return np.asarray((0.5 + 0.52 * lit) * (1 - 0.45 * sunken))


def _colour(points: Array, surface: Array, figure: Figure, detail: float) -> Array:
    """Skin, with creases at the joints that face the camera, nails, and the sleeve."""
    person = figure.person
    marks = np.full(surface.shape, 128, np.uint8)
    for joint in (3, 6, 7, 10, 11, 14, 15, 18, 19, *_TIPS):
        x, y, z = points[joint]
        inside = 0 <= x < surface.shape[1] and 0 <= y < surface.shape[0]
        if not inside or surface[int(y), int(x)] < z - 0.17 * detail:
            continue
        dx, dy, dz = unit(points[joint] - points[joint - 1]) * 0.08 * detail
        if joint not in _TIPS:
            ends = np.rint([[x - dy, y + dx], [x + dy, y - dx]]).astype(int).tolist()
            cv2.line(marks, ends[0], ends[1], 100, 1, cv2.LINE_AA)
        elif (
            np.cross(unit(np.array([dx, dy, dz])), figure.axes[:, 0])[2]
            * np.linalg.det(figure.axes)
            < -0.3
        ):
            cv2.circle(marks, (round(x), round(y)), round(0.055 * detail), 150, -1, cv2.LINE_AA)
    skin = np.array(person.skin, np.float32)
    colour = cv2.cvtColor(cv2.blur(marks, (2, 2)), cv2.COLOR_GRAY2BGR) * (skin / 128)
    if person.sleeve:
        elbow = points[25] - points[0]
        rows, columns = np.ogrid[: surface.shape[0], : surface.shape[1]]
        dx, dy, dz = unit(elbow)
        x, y, z = points[0]
        colour[(columns - x) * dx + (rows - y) * dy + (surface - z) * dz > _CUFF * detail] = (
            person.sleeve
        )
    return np.asarray(colour)
