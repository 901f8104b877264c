"""The distance and colour of the surface at some pixels."""

from dataclasses import replace

import numpy as np

from ispace_hand.points import Array, length
from ispace_vision.input.frames import Picture
from ispace_vision.sightings import HandSighting

_GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 5)] * 2), axis=-1).reshape(-1, 2)
_FEWEST = 0.2  # the share of samples that must have a depth
# What is sought is in front of its background, so an edge only adds samples that are too far.
_NEAR_SHARE = 0.25
_THICKNESS = 0.08  # metres from the near samples, within which others are the same surface
_DARK = 40  # grey levels that are added before colours are compared, since black has only noise
_PALM = [0, 5, 9, 13, 17]  # landmarks
_PALM_RADIUS = 0.3  # of the palm's spread


def colour_at(image: Array, centre: Array, radius: float) -> Array:
    """The median BGR within `radius` pixels; black outside the image."""
    samples = _samples(image, centre, radius)
    if not len(samples):
        return np.zeros(3)
    return np.asarray(np.sort(samples, axis=0)[len(samples) // 2], float)


def distance_at(depth: Array | None, centre: Array, radius: float) -> float:
    """Metres to the nearer surface within `radius` pixels, or 0 where it is mostly holes."""
    if depth is None:
        return 0.0
    samples = _samples(depth, centre, radius)
    metres = np.sort(samples[samples > 0]) / 1000
    if len(metres) < _FEWEST * len(_GRID):
        return 0.0
    near = metres[int(_NEAR_SHARE * len(metres))]
    return float(np.median(metres[np.abs(metres - near) <= _THICKNESS]))


def colour_gap(first: Array, second: Array) -> float:
    """0 for the same BGR colour. Light and shade change the brightness, so it counts for half."""
    ratios = np.log((first + _DARK) / (second + _DARK))
    return float(length(ratios - ratios.mean()) + abs(ratios.mean()) / 2)


def palm_colour(hand: HandSighting, image: Array) -> Array:
    """The median BGR of the palm's middle."""
    return colour_at(image, *_palm(hand))


def with_surface(hand: HandSighting, picture: Picture) -> HandSighting:
    """The hand, with its palm's distance and colour."""
    palm = _palm(hand)
    return replace(
        hand, distance=distance_at(picture.depth, *palm), colour=colour_at(picture.image, *palm)
    )


def _palm(hand: HandSighting) -> tuple[Array, float]:
    palm = hand.pixels[_PALM]
    return palm.mean(axis=0), _PALM_RADIUS * float(length(palm[1:] - palm[0]).max())


def _samples(image: Array, centre: Array, radius: float) -> Array:
    x, y = np.rint(centre + radius * _GRID).astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < image.shape[1]) & (y < image.shape[0])
    return np.asarray(image[y[inside], x[inside]])
