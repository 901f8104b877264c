"""Finds new people in one window, and tells them from things that only look like people."""

from collections.abc import Collection

import cv2
import numpy as np

from ispace_hand.person import BODY_BONES, EARS, HIPS, SHOULDERS
from ispace_hand.points import Array, length
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.readings import HEAD_RADIUS, VISIBLE, BodyReading, HandReading
from ispace_vision.surface import colour_at

_PROMISING, _LIKELY, _SURE, _CERTAIN = 0.15, 0.5, 0.9, 0.99  # presence
_UPRIGHT = 0.9  # the cosine of the spine's lean in the picture
_AGREEMENT = 0.06  # metres by which two looks at a body may differ
_SAME_BODY = 0.14  # metres between heads and shoulders; two people are farther apart, or hidden
SAME_CROP, _NEAR_CROP = 0.1, 0.35  # crop sides
# The detector's scores. Real arms on a desk reached 0.71.
CONVINCING, _HINT_IF_TILTED = 0.76, 0.6
_SMALLEST = 30  # pixels per metre, below which anything upright passes for a person
_TO_HEAD, _GIANT_PALM = 0.28, 0.095  # sides of a body's crop; its own palm is 0.045
_PAINT = (128, 128, 128)
_LIMB = 0.14  # metres across
_TO_TOP = 1.75  # trunk lengths from the hips to as high as raised arms reach


def spot_bodies(
    networks: Networks,
    image: Array,
    window: Crop,
    known: Collection[BodyReading],
    hands: Collection[HandReading],
) -> list[BodyReading]:
    """The people in the window, other than the `known` ones and the `hands` that look like one."""
    found: list[BodyReading] = []
    image = without(image, known)
    for score, crop in networks.people(image, window):
        taken = [*known, *found]
        if (score < _HINT_IF_TILTED and not _is_upright(crop)) or is_a_hand(crop, hands):
            continue
        if any(crop.gap(body.crop) < SAME_CROP for body in taken):
            continue
        body = settle_body(networks, image, crop, taken)
        if body and not _is_painted(image, body) and _convinces(networks, image, body, score):
            found.append(body)
    return found


def _convinces(networks: Networks, image: Array, body: BodyReading, score: float) -> bool:
    """In a crowd the detector is unsure of everybody, so the body network may convince instead."""
    shown = body.visibility[np.array([EARS, SHOULDERS, HIPS])]
    is_certain = body.presence >= _CERTAIN and shown.min() >= _SURE
    if _is_upright(body.crop) and (is_certain or score >= CONVINCING):
        return True
    return detected_close_up(networks, image, body.crop)[0] >= CONVINCING


def _is_upright(crop: Crop) -> bool:
    return -crop.up[1] >= _UPRIGHT


def _is_painted(image: Array, body: BodyReading) -> bool:
    """Whether its head lies on somebody who is painted out."""
    return bool((colour_at(image, body.bust[0], HEAD_RADIUS * body.scale / 2) == _PAINT).all())


def without(image: Array, bodies: Collection[BodyReading]) -> Array:
    """The image with these people painted out, since the networks go to the most prominent."""
    if not bodies:
        return image
    painted = image.copy()
    for body in bodies:
        joints = body.pixels.astype(np.int32)
        trunk = joints[[*SHOULDERS, *HIPS[::-1]]]
        head = body.bust[0].astype(int).tolist()
        cv2.polylines(painted, list(joints[BODY_BONES]), False, _PAINT, round(_LIMB * body.scale))
        cv2.fillConvexPoly(painted, trunk, _PAINT)
        cv2.circle(painted, head, round(HEAD_RADIUS * body.scale), _PAINT, cv2.FILLED)
    return painted


def settle_body(
    networks: Networks, image: Array, crop: Crop, known: Collection[BodyReading]
) -> BodyReading | None:
    """Looks at a roughly placed crop until a look agrees with its mirror image.

    The network finds a body in a coat or a lone arm, but seldom the same one twice.
    """
    last = networks.body(image, crop)
    for mirrored, least in ((True, _PROMISING), (False, _LIKELY), (True, _SURE)):
        if last.presence < least or any(is_same_body(last, body) for body in known):
            return None
        body = networks.body(image, last.crop.varied(1, 0, mirrored))
        if min(last.presence, body.presence) >= _SURE and body.gap(last) < _AGREEMENT:
            is_new = not any(is_same_body(body, other) for other in known)
            return body if is_new and is_in_view(body) else None
        last = body
    return None


def is_same_body(first: BodyReading, second: BodyReading) -> bool:
    """Whether two readings of one picture are one person."""
    return first.gap(second) < _SAME_BODY


def is_a_hand(crop: Crop, hands: Collection[HandReading]) -> bool:
    """Whether a body's head would lie on a hand far too large for that body.

    A lone forearm passes for a person, and two fingers for their raised arms.
    """
    head = crop.centre + np.multiply(crop.up, _TO_HEAD * crop.side)
    return any(
        hand.presence >= _SURE
        and hand.size > _GIANT_PALM * crop.side
        and length(hand.crop.centre - head) < hand.crop.side / 3
        for hand in hands
    )


def is_in_view(body: BodyReading) -> bool:
    """Whether enough of it shows. The network makes up a whole body around an arm."""
    shown = body.visibility >= VISIBLE
    has_trunk = shown[SHOULDERS].all() and shown[HIPS].all()
    has_bust = shown[SHOULDERS].any() and shown[EARS].any()
    return bool(body.scale >= _SMALLEST and (has_trunk or has_bust))


def crop_around_joints(pixels: Array) -> Crop:
    """The framing for a body whose 17 joints are expected at these pixels."""
    hips, shoulders = pixels[HIPS].mean(axis=0), pixels[SHOULDERS].mean(axis=0)
    return Crop.around_body(hips, hips + _TO_TOP * (shoulders - hips))


def detected_close_up(networks: Networks, image: Array, crop: Crop) -> tuple[float, Crop]:
    """The detector's score and framing for the person in a crop; 0 and that crop for nobody.

    Framed well, a person scores far higher than in a search, and a lone hand or a chair does not.
    """
    chest = crop.centre + np.multiply(crop.up, 0.15 * crop.side)
    found = networks.people(image, Crop(chest, 0.8 * crop.side, mirrored=True))
    near = [each for each in found if crop.gap(each[1]) < _NEAR_CROP]
    return min(near, key=lambda each: crop.gap(each[1]), default=(0.0, crop))
