"""Finds hands in one image, with no help from earlier frames."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ispace_hand.points import Array
from ispace_vision.crops import Crop
from ispace_vision.networks import Networks, Sighting

_SURE = 0.75  # the presence that a new hand needs; a tracked one needs less


def spot(
    networks: Networks, image: Array, windows: Iterable[Crop], known: Sequence[Crop] = ()
) -> list[Sighting]:
    """The hands in the windows, other than those in the `known` crops."""
    taken, sightings = list(known), []
    for window in windows:
        for crop in networks.palms(image, window):
            if any(crop.shows_same_hand(other) for other in taken):
                continue
            if (sighting := settle(networks, image, crop)) is None:
                continue
            if not any(sighting.crop.shows_same_hand(other) for other in taken):
                taken.append(sighting.crop)
                sightings.append(sighting)
    return sightings


def settle(networks: Networks, image: Array, crop: Crop) -> Sighting | None:
    """Looks at a roughly placed crop, then again with the hand properly framed."""
    rough = networks.landmarks(image, crop)
    if rough.presence < 0.3:
        return None
    framed = networks.landmarks(image, rough.crop)
    return framed if framed.presence >= _SURE else None


def every_window(image: Array) -> Iterator[Crop]:
    """Windows for a still photo, whose hand may be of any size from filling it to tiny."""
    size = np.array(image.shape[1::-1], dtype=float)
    yield Crop(size / 2, size.max())
    yield Crop(size / 2, 1.7 * size.max())  # the palm detector needs room around a hand
    for share in (0.55, 0.3):
        side = share * size.max()
        if side < 110:  # pixels: further magnification shows nothing new
            return
        counts = np.ceil(np.maximum(size - side, 0) / (0.75 * side)).astype(int) + 1
        for x in np.linspace(side / 2, size[0] - side / 2, counts[0]):
            for y in np.linspace(side / 2, size[1] - side / 2, counts[1]):
                yield Crop(np.array([x, y]), side)
