"""Finds new hands in one window of a stream's image, with as few looks as will do."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ispace_hand.points import Array
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.readings import DETAILED, HandReading

PROMISING = 0.3  # the presence that earns a second look
_SURE = 0.75  # the presence that a new hand needs; a tracked one needs less
_AGREEMENT = 0.08  # crop sides by which two looks at a hand may differ
# A wrist makes up for blur, unless the palm has so few pixels that fingers would be imagined.
_SURE_AT_WRIST, _AGREEMENT_AT_WRIST, _READABLE = 0.6, 0.12, 20
_STILL_LIKELY, _CLOSE_AGREEMENT = 0.6, 0.06  # asked of each wider look at a small hand
_WIDER_LOOKS = ((1.4, 25, False), (1.5, -25, True), (1.6, 0, False))  # zoom, degrees, mirroring

AtWrist = Callable[[HandReading], bool]


def spot(
    networks: Networks, image: Array, window: Crop, known: Sequence[Crop], is_at_wrist: AtWrist
) -> list[HandReading]:
    """The hands in the window, other than those in the `known` crops."""
    taken, sightings = list(known), []
    for crop in networks.palms(image, window):
        if any(crop.shows_same_hand(other) for other in taken):
            continue
        sighting = settle(networks, image, crop, is_at_wrist)
        if sighting and not any(sighting.crop.shows_same_hand(other) for other in taken):
            taken.append(sighting.crop)
            sightings.append(sighting)
    return sightings


def settle(
    networks: Networks, image: Array, crop: Crop, is_at_wrist: AtWrist | None = None
) -> HandReading | None:
    """Looks at a roughly placed crop, then again with the hand properly framed and mirrored.

    The network finds a hand in almost anything, but seldom the same one in its mirror image.
    """
    rough = networks.landmarks(image, crop)
    if rough.presence < PROMISING:
        return None
    framed = networks.landmarks(image, rough.crop.varied(1, 0, mirrored=True))
    sure, agreement = _SURE, _AGREEMENT
    if is_at_wrist and framed.size >= _READABLE and is_at_wrist(framed):
        sure, agreement = _SURE_AT_WRIST, _AGREEMENT_AT_WRIST
    if framed.presence < sure or framed.gap(rough) >= agreement:
        return None
    return replace(framed, right=(rough.right + framed.right) / 2)


def stands_alone(networks: Networks, image: Array, hand: HandReading) -> bool:
    """Whether to believe in a hand that nothing else vouches for.

    A few blurred pixels of an ear or a table's corner can pass for one, until more is shown.
    """
    if hand.size >= DETAILED:
        return True
    looks = (networks.landmarks(image, hand.crop.varied(*look)) for look in _WIDER_LOOKS)
    return all(
        look.presence >= _STILL_LIKELY and hand.gap(look) < _CLOSE_AGREEMENT for look in looks
    )
