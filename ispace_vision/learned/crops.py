"""Turned square regions of an image, which is what the networks look at."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ispace_hand.points import Array, length, unit

# The landmarks that stay put when fingertips move, so that a crop does not pump with them.
_STEADY = np.array([0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18])


@dataclass(frozen=True, eq=False)
class Crop:
    """A square of `side` pixels around `centre`, whose top lies in the direction `up`."""

    centre: Array
    side: float
    up: tuple[float, float] = (0.0, -1.0)
    mirrored: bool = False

    @classmethod
    def around_palm(cls, centre: Array, size: float, along: Array) -> "Crop":
        """The framing that the landmark network expects, from a palm's box."""
        up = unit(along)
        return cls(centre + 0.5 * size * up, 2.6 * size, tuple(up))

    @classmethod
    def around_landmarks(cls, pixels: Array) -> "Crop":
        """The same framing, from 21 landmarks."""
        up = unit(0.25 * (pixels[5] + pixels[13]) + 0.5 * pixels[9] - pixels[0])
        axes = np.array([[-up[1], up[0]], up])
        upright = pixels[_STEADY] @ axes.T
        low, high = upright.min(axis=0), upright.max(axis=0)
        middle = (low + high) / 2
        middle[1] += 0.1 * (high[1] - low[1])
        return cls(middle @ axes, 2.0 * float((high - low).max()), tuple(up))

    @classmethod
    def around_body(cls, hips: Array, top: Array) -> "Crop":
        """The framing that the body network expects. `top` is as high as raised arms reach."""
        return cls(hips, max(2.5 * float(length(top - hips)), 1.0), tuple(unit(top - hips)))

    @cached_property
    def axes(self) -> Array:
        """Columns: the crop's right and down, in the image."""
        x, y = self.up
        right = -1 if self.mirrored else 1
        return np.array([[-y * right, -x], [x * right, -y]])

    def varied(self, zoom_out: float, degrees: float, mirrored: bool) -> "Crop":
        """The same place, framed differently."""
        turned = complex(*self.up) * cmath.rect(1, math.radians(degrees))
        return Crop(self.centre, self.side * zoom_out, (turned.real, turned.imag), mirrored)

    def to_image(self, points: Array, resolution: int) -> Array:
        """Points (n, 2) of the cut-out, in the image."""
        return np.asarray((points / resolution - 0.5) * self.side @ self.axes.T + self.centre)

    def from_image(self, pixels: Array, resolution: int) -> Array:
        """The inverse of `to_image`."""
        return np.asarray(((pixels - self.centre) @ self.axes / self.side + 0.5) * resolution)

    def cut(self, image: Array, resolution: int) -> Array:
        """The region as an upright square image. Beyond the image, its edge is repeated."""
        to_image = np.empty((2, 3))
        to_image[:, :2] = self.axes * (self.side / resolution)
        to_image[:, 2] = self.to_image(np.full(2, 0.5), resolution)
        return cv2.warpAffine(
            image,
            to_image,
            (resolution, resolution),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    def overlaps(self, image: Array) -> bool:
        """Whether some of it may lie within the image."""
        size = np.array(image.shape[1::-1])
        return bool((np.abs(self.centre - size / 2) < (size + self.side) / 2).all())

    def gap(self, other: "Crop") -> float:
        """How differently two crops frame things, in sides of the smaller: place, size and turn."""
        shift = self.centre - other.centre
        reach = (np.multiply(self.up, self.side) - np.multiply(other.up, other.side)) / 3
        return float(max(length(shift), length(shift + reach))) / min(self.side, other.side)

    def shows_same_hand(self, other: "Crop") -> bool:
        """Whether two hand crops are nearly in the same place."""
        return bool(np.hypot(*(self.centre - other.centre)) < 0.25 * max(self.side, other.side))


def tiles(size: Array, side: float) -> list[Crop]:
    """Windows that cover an image of this width and height, and overlap by a quarter or more."""
    counts = np.ceil(np.maximum(size - side, 0) / (0.75 * side)).astype(int) + 1
    xs, ys = (
        np.linspace(side / 2, extent - side / 2, count) if count > 1 else [extent / 2]
        for extent, count in zip(size, counts, strict=True)
    )
    return [Crop(np.array([x, y]), side) for x in xs for y in ys]
