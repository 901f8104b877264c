"""Draws capsules on a grid of cells, all at once.

Coordinates and radii are in cells: x right, y down and z away, as a camera infinitely far off
sees them.
"""

import cv2
import numpy as np

from ispace.sim.room.flesh import COLOUR
from ispace_hand.points import Array

TILE = 4  # cells a side. Only the tiles that a capsule touches are worked on.
FAR = 8000.0  # the z of empty cells

_TILE_Y, _TILE_X = np.mgrid[:TILE, :TILE].reshape(2, -1, 1)
_TILE_XF, _TILE_YF = _TILE_X.astype(np.float32), _TILE_Y.astype(np.float32)
# A cell's key is its z above its capsule's number, so that one minimum finds both.
_NUMBER_BITS, _STEPS_PER_CELL = 8, 64
_EMPTY = 2**_NUMBER_BITS - 1
_AMBIENT, _DIRECT = 0.5, 0.52  # as the loose hand is lit
_STEEPEST = 4.0


def rasterise(solid: Array, width: int, height: int) -> tuple[Array, Array]:
    """The z of the nearest surface in each cell, and its colour as BGRA, which is 0 if empty.

    The sides are multiples of TILE. There are fewer than 255 capsules, all nearer than FAR.
    """
    ends = solid[:, :8].astype(np.float32).reshape(-1, 2, 4)
    backward = ends[:, 0, 2] > ends[:, 1, 2]
    ends[backward] = ends[backward, ::-1]
    number, left, top = _tiles(ends, width, height)
    with np.errstate(invalid="ignore"):
        z = _surface(ends, number, left, top)
    z = np.fmin(z, np.float32(FAR + 1), out=z)  # a miss is NaN
    z *= _STEPS_PER_CELL
    keys = z.astype(np.int32)
    keys <<= _NUMBER_BITS
    keys |= number
    nearest = np.full(height * width, int(FAR * _STEPS_PER_CELL) << _NUMBER_BITS | _EMPTY, np.int32)
    cells = top * width + left + (_TILE_Y * width + _TILE_X)
    np.minimum.at(nearest, cells.ravel(), keys.ravel())

    palette = np.zeros((_EMPTY + 1, 4), np.uint8)
    palette[: len(solid), :3] = solid[:, COLOUR]
    palette[: len(solid), 3] = 255
    colours = palette.view(np.uint32).ravel().take(nearest & _EMPTY)
    surface = (nearest >> _NUMBER_BITS).astype(np.float32)
    surface *= 1 / _STEPS_PER_CELL
    return surface.reshape(height, width), colours.view(np.uint8).reshape(height, width, 4)


def shaded(surface: Array, colours: Array, light: Array, hollow: float) -> Array:
    """The colours under diffuse light from a direction, darker in hollows of about this size."""
    slopes = []
    for order in ((1, 0), (0, 1)):
        slope = cv2.Sobel(surface, cv2.CV_32F, *order, ksize=1, scale=0.5)
        # The blur melts touching capsules into one surface.
        slopes.append(cv2.blur(slope.clip(-_STEEPEST, _STEEPEST, out=slope), (3, 3)))
    dx, dy = slopes
    x, y, z = (_DIRECT * light).tolist()
    lit: Array = cv2.addWeighted(dx, x, dy, y, -z)
    lit /= np.sqrt(dx * dx + dy * dy + 1)
    lit = lit.clip(0, None, out=lit) + _AMBIENT

    window = (int(1.4 * hollow) | 1,) * 2
    cover = (surface < FAR).astype(np.float32)
    around = cv2.blur(surface * cover, window) / (cv2.blur(cover, window) + 1e-6)
    lit *= cv2.addWeighted(around, 0.45 / hollow, surface, -0.45 / hollow, 1).clip(0.55, 1)
    gain = cv2.cvtColor(cv2.convertScaleAbs(lit, alpha=255), cv2.COLOR_GRAY2BGRA)
    return cv2.multiply(colours, gain, scale=1 / 255)


def _tiles(ends: Array, width: int, height: int) -> tuple[Array, Array, Array]:
    """For each tile that a capsule may touch: the capsule's number, and the tile's first cell."""
    centres, radii = ends[..., :2], ends[..., 3:]
    limit = (width // TILE, height // TILE)
    low = ((centres - radii).min(axis=1) / TILE).clip(0, limit).astype(np.int32)
    high = ((centres + radii).max(axis=1) / TILE + 1).clip(0, limit).astype(np.int32)
    columns, rows = (high - low).T
    counts = columns * rows
    number = np.arange(len(ends), dtype=np.int32).repeat(counts)
    within = np.arange(len(number), dtype=np.int32) - (
        counts.cumsum(dtype=np.int32) - counts
    ).repeat(counts)
    row, column = np.divmod(within, columns.repeat(counts))
    left = TILE * (column + low[:, 0].repeat(counts))
    top = TILE * (row + low[:, 1].repeat(counts))

    # A slanting capsule leaves most of its bounding box empty.
    start = centres[:, 0] - (TILE - 1) / 2
    dx, dy = (centres[:, 1] - centres[:, 0]).T
    reach = (radii.max(axis=(1, 2)) + 0.55 * TILE) * np.hypot(dx, dy)
    lines = np.array([dx, dy, start[:, 0] * dy - start[:, 1] * dx, reach]).repeat(counts, axis=1)
    dx, dy, offset, reach = lines
    touched = abs(left * dy - top * dx - offset) <= reach
    return number[touched], left[touched], top[touched]


def _surface(ends: Array, number: Array, left: Array, top: Array) -> Array:
    """The z (cells of a tile, tiles) of each tile's capsule, whose nearer end comes first.

    At a share s of the way along, the sphere bulges by the root of -a s² + 2 b s + c over a cell.
    The s whose surface is nearest has a closed form.
    """
    steps = ends[:, 1] - ends[:, 0]
    a = steps[:, 0] ** 2 + steps[:, 1] ** 2 - steps[:, 3] ** 2
    flat = 0.05  # square cells; an `a` nearer to 0 than this would divide by nothing
    only_a_ball = (a < flat) & (steps[:, 3] <= 0)  # the nearer end hides the rest
    steps[only_a_ball] = 0
    a[only_a_ball | (abs(a) < flat)] = flat
    slant = steps[:, 2] / np.sqrt(np.maximum(a + steps[:, 2] ** 2, flat))
    table = np.vstack([ends[:, 0].T, steps.T, a, slant]).take(number, axis=1)
    x0, y0, z0, radius, dx, dy, dz, growth, a, slant = table

    x = _TILE_XF + (left.astype(np.float32) - x0)
    y = _TILE_YF + (top.astype(np.float32) - y0)
    b = x * dx + y * dy + radius * growth
    c = radius * radius - x * x - y * y
    share = (b - slant * np.sqrt(a * c + b * b)) / a
    share.clip(0, 1, out=share)
    return np.asarray(z0 + share * dz - np.sqrt(c + share * (2 * b - a * share)))
