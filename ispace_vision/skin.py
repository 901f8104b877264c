"""How skin-like each pixel is, by hue-saturation histogram back-projection."""

import cv2
import numpy as np

from ispace_hand.points import Array

_BINS = [60, 64]
_RANGES = [0, 180, 0, 256]  # OpenCV's hue counts half degrees
_ADAPTATION_RATE = 0.2
# An adapted histogram that replaces the prior drifts off with the first wrong mask.
_PRIOR_SHARE = 0.5


def _prior() -> Array:
    """Skin of every tone is orange-red; tones differ in brightness, which is left out."""
    hue, saturation = np.meshgrid(
        (np.arange(_BINS[0]) + 0.5) * 360 / _BINS[0],
        (np.arange(_BINS[1]) + 0.5) / _BINS[1],
        indexing="ij",
    )
    off_hue = (hue - 20 + 180) % 360 - 180
    coloured = np.clip((saturation - 0.03) / 0.12, 0, 1) * np.clip((0.85 - saturation) / 0.2, 0, 1)
    return np.asarray(np.exp(-0.5 * (off_hue / 18) ** 2) * coloured, dtype=np.float32)


class SkinModel:
    """Starts from a broad prior, and adapts to the hands that it is shown."""

    def __init__(self) -> None:
        self._prior = _prior()
        self._learned = self._prior.copy()
        self._table = 255 * self._prior

    def back_project(self, image: Array) -> Array:
        """Skin likeness from 0 to 255 for each pixel of a BGR image."""
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
        return cv2.calcBackProject([hsv], [0, 1], self._table, _RANGES, 1)

    def adapt(self, image: Array, skin: Array) -> None:
        """Learns the colours under the mask `skin`, as a share of those in the whole image."""
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
        inside, everywhere = (
            cv2.GaussianBlur(cv2.calcHist([hsv], [0, 1], mask, _BINS, _RANGES), (3, 3), 0)
            for mask in (skin, None)
        )
        ratio = inside / (everywhere + 2)
        if ratio.max() > 0:
            self._learned += _ADAPTATION_RATE * (ratio / ratio.max() - self._learned)
            self._table = 255 * (_PRIOR_SHARE * self._prior + (1 - _PRIOR_SHARE) * self._learned)
