"""How skin-like each pixel is, by hue-saturation histogram back-projection."""

import cv2
import numpy as np

from ispace_hand.points import Array

_BINS = [60, 64]
_RANGES = [0, 180, 0, 256]  # OpenCV's hue counts half degrees
# An adapted histogram that replaces the prior drifts off with the first wrong mask.
_PRIOR_SHARE = 0.5
_FAINTEST = 12  # of 255: below this, nothing in the image is skin
_MOST_SKIN = 0.65  # of an image
_HUE, _HUE_WIDTHS = 17, (13, 12)  # degrees; the widths are toward red and toward yellow
_SATURATIONS = (0.03, 0.07, 0.33, 0.52, 0.85), (0, 0.2, 1, 0.9, 0.05)
# A hand's shadow takes on its colour. Dark skin counts less too, but still beats what is not skin.
_BY_BRIGHTNESS = np.interp(np.arange(256), (0, 12, 110), (0, 70, 255)).astype(np.uint8)


def _prior() -> Array:
    """Skin of every tone is orange-red; tones differ most in brightness.

    The palest tones are nearly grey, so they count weakly and win only where nothing else does.
    """
    hue = ((np.arange(_BINS[0]) + 0.5) * 360 / _BINS[0] - _HUE + 180) % 360 - 180
    saturation = (np.arange(_BINS[1]) + 0.5) / _BINS[1]
    # Pale skin is yellower, and its hue is less certain.
    widths = np.where(hue < 0, *_HUE_WIDTHS)[:, None] * np.interp(saturation, (0.2, 0.5), (1.8, 1))
    by_hue = np.exp(-0.5 * (hue[:, None] / widths) ** 2)
    return np.asarray(by_hue * np.interp(saturation, *_SATURATIONS), dtype=np.float32)


class SkinModel:
    """Starts from a broad prior, and adapts to the hands that it is shown."""

    def __init__(self) -> None:
        self._prior = _prior()
        self._learned = self._prior.copy()
        self._table = 255 * self._prior

    def back_project(self, image: Array) -> Array:
        """Skin likeness from 0 to 255 for each pixel of a BGR image."""
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
        by_colour = cv2.calcBackProject([hsv], [0, 1], self._table, _RANGES, 1)
        return cv2.multiply(
            by_colour, cv2.LUT(cv2.extractChannel(hsv, 2), _BY_BRIGHTNESS), scale=1 / 255
        )

    def mask(self, image: Array) -> Array:
        """255 where the smoothed likeness is above the threshold that best splits this image."""
        likeness = cv2.blur(self.back_project(image), (3, 3))
        level, mask = cv2.threshold(likeness, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
        if cv2.countNonZero(mask) > _MOST_SKIN * mask.size:  # some of that must be a near miss
            level, _ = cv2.threshold(likeness[mask > 0], 0, 255, cv2.THRESH_OTSU)
        return cv2.threshold(likeness, max(level, _FAINTEST), 255, cv2.THRESH_BINARY)[1]

    def adapt(self, image: Array, skin: Array, rate: float) -> None:
        """Learns the colours under the mask `skin`, as a share of those in the whole image."""
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
        inside, everywhere = (
            cv2.GaussianBlur(cv2.calcHist([hsv], [0, 1], mask, _BINS, _RANGES), (3, 3), 0)
            for mask in (skin, None)
        )
        ratio = inside / (everywhere + 2)
        if ratio.max() > 0:
            self._learned += rate * (ratio / ratio.max() - self._learned)
            self._table = 255 * (_PRIOR_SHARE * self._prior + (1 - _PRIOR_SHARE) * self._learned)

    @classmethod
    def for_photo(cls, image: Array) -> "SkinModel":
        """The prior, adapted to the largest patch of skin that it finds in this one image."""
        model = cls()
        count, labels, stats, _ = cv2.connectedComponentsWithStats(model.mask(image))
        if count > 1:
            largest = labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
            model.adapt(image, largest.astype(np.uint8), 1.0)
        return model
