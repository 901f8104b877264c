"""The contour finder as a vision stage."""

import numpy as np

from ispace_hand.points import Array
from ispace_vision.contour.extrema import extrema_of
from ispace_vision.contour.fitting import fit_hand
from ispace_vision.contour.silhouettes import Silhouette, silhouettes
from ispace_vision.input.frames import Picture
from ispace_vision.sightings import Attention, HandSighting, Outline, Sightings
from ispace_vision.skin import SkinModel
from ispace_vision.surface import with_surface

_ADAPT_EVERY, _ADAPTATION = 0.3, 0.3  # seconds; the share of the histogram that is replaced


class ContourFinder:
    """It needs a background that is not skin-coloured, and the hand's flat to a camera.

    It sees no bodies, and does not follow hands, so its sightings have no keys.
    """

    def __init__(self) -> None:
        self._skin = SkinModel()
        self._adapted_at = -np.inf

    def __call__(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in the next picture of a stream."""
        found = _hands(picture.image, self._skin)
        if abs(picture.t - self._adapted_at) >= _ADAPT_EVERY:
            self._adapted_at = picture.t
            # Only fingers prove a patch to be the operator's skin.
            for patch in [patch for patch, hand in found if _fingers(hand) >= 2][:1]:
                self._skin.adapt(patch.picture, patch.mask, _ADAPTATION)
        return Sightings(picture.t, hands=tuple(with_surface(hand, picture) for _, hand in found))

    def in_photo(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in a picture that stands alone. Beside fingers, a fist is more likely a face."""
        skin = SkinModel.for_photo(_reduced(picture.image))
        hands = [with_surface(hand, picture) for _, hand in _hands(picture.image, skin)]
        return Sightings(picture.t, hands=tuple([h for h in hands if _fingers(h)] or hands[:1]))


def _reduced(image: Array) -> Array:
    step = max(max(image.shape) // 300, 1)
    return np.ascontiguousarray(image[::step, ::step])


def _fingers(hand: HandSighting) -> int:
    return len(hand.outline.peaks) if hand.outline else 0


def _hands(image: Array, skin: SkinModel) -> list[tuple[Silhouette, HandSighting]]:
    found = []
    for patch in silhouettes(image, skin):
        if (extrema := extrema_of(patch)) and (fit := fit_hand(extrema)):
            outline = Outline(
                centre=patch.to_image(np.array([extrema.centre]))[0],
                peaks=patch.to_image(extrema.tips),
                valleys=patch.to_image(extrema.valleys),
                shown=np.isin(np.arange(5), fit.shown),
            )
            pixels, depths = patch.to_image(fit.points), -fit.nearer * patch.scale
            presence = 1 / (1 + fit.misfit)
            found.append((patch, HandSighting(pixels, depths, presence, outline=outline)))
    return found
