"""Finds new hands in one window of a stream's image, with as few looks as will do."""

from collections.abc import Sequence

from ispace_hand.points import Array, length
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.readings import HandReading

PROMISING = 0.3  # the presence that earns a second look
_SURE = 0.75  # the presence that a new hand needs; a tracked one needs less
_AGREEMENT = 0.08  # crop sides by which two looks at a hand may differ


def spot(
    networks: Networks, image: Array, window: Crop, known: Sequence[Crop]
) -> list[HandReading]:
    """The hands in the window, other than those in the `known` crops."""
    taken, sightings = list(known), []
    for crop in networks.palms(image, window):
        if any(crop.shows_same_hand(other) for other in taken):
            continue
        sighting = settle(networks, image, crop)
        if sighting and not any(sighting.crop.shows_same_hand(other) for other in taken):
            taken.append(sighting.crop)
            sightings.append(sighting)
    return sightings


def settle(networks: Networks, image: Array, crop: Crop) -> HandReading | None:
    """Looks at a roughly placed crop, then again with the hand properly framed and mirrored.

    The network finds a hand in almost anything, but seldom the same one in its mirror image.
    """
    rough = networks.landmarks(image, crop)
    if rough.presence < PROMISING:
        return None
    framed = networks.landmarks(image, rough.crop.varied(1, 0, mirrored=True))
    agree = length(framed.pixels - rough.pixels).mean() < _AGREEMENT * framed.crop.side
    return framed if framed.presence >= _SURE and agree else None
