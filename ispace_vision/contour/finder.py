"""The contour finder as a vision stage."""

from dataclasses import replace
from itertools import count, product

import numpy as np

from ispace_hand.points import SKELETON_LANDMARKS, Array, Hand, length
from ispace_hand.scene import Hands
from ispace_vision.contour.shapes import Shape, match_palms, stereo_landmarks
from ispace_vision.contour.silhouettes import silhouettes
from ispace_vision.finder import Frame
from ispace_vision.rig_check import RigCheck, disagreement
from ispace_vision.skin import SkinModel

_ADAPT_EVERY, _ADAPTATION = 0.3, 0.3  # seconds; the share of the histogram that is replaced
_LONGEST_PALM = 0.125  # metres. A face's silhouette is a fist's, but larger than this.
_SAME_HAND, _REMEMBERED = 0.25, 0.3  # metres and seconds
_AIM_ERROR = 0.15  # radians


class ContourFinder:
    """It needs a background that is not skin-coloured, and the hand's flat to a camera."""

    def __init__(self) -> None:
        self._skins = [SkinModel(), SkinModel()]
        self._adapted_at = -np.inf
        self._ids = count(1)
        self._recent: dict[int, tuple[float, Array]] = {}
        self._rig_check = RigCheck()

    def __call__(self, frame: Frame, alert: bool) -> Hands:
        """The hands in the next frame of a stream."""
        shapes = _shapes(frame, self._skins)
        if abs(frame.t - self._adapted_at) >= _ADAPT_EVERY:
            self._adapted_at = frame.t
            for skin, seen in zip(self._skins, shapes, strict=False):
                # Only fingers prove a patch to be the operator's skin.
                for shape in [shape for shape in seen if len(shape.peaks) >= 2][:1]:
                    skin.adapt(shape.silhouette.picture, shape.silhouette.mask, _ADAPTATION)
        hands, cause = _hands(shapes)
        fault = self._rig_check.fault(frame.t, cause, any(hand.measured for hand in hands))
        return Hands(frame.t, self._identified(hands, frame.t), frame.rig.scene, fault)

    def in_photo(self, frame: Frame) -> Hands:
        """The hands in a frame that stands alone. Beside fingers, a fist is more likely a face."""
        shapes = _shapes(frame, [SkinModel.for_photo(_reduced(image)) for image in frame.images])
        hands, cause = _hands([[s for s in seen if len(s.peaks)] or seen[:1] for seen in shapes])
        return Hands(frame.t, self._identified(hands, frame.t), frame.rig.scene, cause)

    def _identified(self, hands: list[Hand], t: float) -> tuple[Hand, ...]:
        free = {key: at for key, (seen, at) in self._recent.items() if 0 <= t - seen <= _REMEMBERED}
        self._recent = {key: self._recent[key] for key in free}
        ids: dict[int, int] = {}
        gaps = (
            (float(length(hand.centre - free[key])), key, i)
            for i, hand in enumerate(hands)
            for key in free
        )
        for gap, key, index in sorted(gaps):
            if gap < _SAME_HAND and index not in ids and key not in ids.values():
                ids[index] = key
        named = tuple(
            replace(hand, id=ids.get(i) or next(self._ids)) for i, hand in enumerate(hands)
        )
        self._recent |= {hand.id: (t, hand.centre) for hand in named}
        return named


def _reduced(image: Array) -> Array:
    step = max(max(image.shape) // 300, 1)
    return np.ascontiguousarray(image[::step, ::step])


def _shapes(frame: Frame, skins: list[SkinModel]) -> list[list[Shape]]:
    return [
        [shape for patch in silhouettes(image, skin) if (shape := Shape.of(patch, camera))]
        for image, camera, skin in zip(frame.images, frame.rig.cameras, skins, strict=False)
    ]


def _hands(shapes: list[list[Shape]]) -> tuple[list[Hand], str]:
    """The hands, and why the views disagree if they do."""
    hands: list[Hand] = []
    alone, cause = [shape for seen in shapes for shape in seen], ""
    pairs = [
        (match_palms(*pair), pair) for pair in product(shapes[0], *shapes[1:]) if len(pair) == 2
    ]
    for match, (left, right) in sorted(
        pairs, key=lambda entry: (not entry[0].is_hand, entry[0].miss)
    ):
        fingers = len(left.peaks) and len(right.peaks)
        if left not in alone or right not in alone or (hands and not match.rays_meet):
            continue
        alone = [shape for shape in alone if shape not in (left, right)]
        if match.is_hand and match.palm < _LONGEST_PALM:
            clearer = max(left, right, key=lambda shape: len(shape.peaks))
            hands.append(_hand(clearer, stereo_landmarks((left, right), match), measured=True))
        elif fingers and not hands:
            exchanged = (
                Shape.of(a.silhouette, b.camera) for a, b in ((right, left), (left, right))
            )
            cause = disagreement(match, match_palms(*filter(None, exchanged)))
    return hands + [_hand(shape, shape.landmarks(), measured=False) for shape in alone], cause


def _hand(shape: Shape, landmarks: Array, measured: bool) -> Hand:
    shown = {3 * finger + 2 for finger in shape.fit.shown.tolist()}
    inferred = tuple(point not in shown for point in range(15))
    return Hand(0, landmarks[SKELETON_LANDMARKS], measured, _AIM_ERROR, inferred)
