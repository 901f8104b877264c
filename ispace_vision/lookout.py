"""Decides where in one camera's image a new hand is worth searching for."""

from collections.abc import Sequence

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.crops import Crop
from ispace_vision.skin import SkinModel

_MAP_SIDE = 128  # cells along the image's long side
_CHANGE = 14  # grey levels; above sensor noise
_WITHOUT_SKIN = 0.2  # skin is a hint and never a veto: cameras may be grey, light coloured
_CLOSE_WINDOW = 0.25  # of the image's long side
_WORTH_A_LOOK = 1.0  # summed interest: a few changed cells
_AFTER_A_LOOK = 0.3  # what is left of the interest, so that a blurred hand gets more tries


class Lookout:
    """Keeps maps of what has changed, weighted by skin, since it was last searched."""

    def __init__(self) -> None:
        self._skin = SkinModel()
        self._previous: Array | None = None
        self._size = np.ones(2)
        self._unseen_wide = self._unseen_close = self._appeal = np.zeros((1, 1), np.float32)

    def watch(self, image: Array, known: Sequence[Crop]) -> None:
        """Notes what changed outside the crops of the hands that are already tracked."""
        self._size = np.array(image.shape[1::-1])
        scale = _MAP_SIDE / self._size.max()
        cells = np.maximum(np.rint(self._size * scale), 1).astype(int)
        small = cv2.resize(image, (cells[0], cells[1]), interpolation=cv2.INTER_LINEAR)
        grey = cv2.blur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (2, 2))
        skin = self._skin.back_project(small).astype(np.float32)
        self._appeal = _WITHOUT_SKIN + skin * np.float32((1 - _WITHOUT_SKIN) / 255)
        for crop in known:
            x, y = np.rint(crop.centre * scale).astype(int)
            cv2.circle(self._appeal, (x, y), round(0.5 * crop.side * scale), 0.0, cv2.FILLED)
        if self._previous is None or self._previous.shape != grey.shape:
            self._unseen_wide, self._unseen_close = self._appeal.copy(), self._appeal**2
        else:
            interest = self._appeal * (cv2.absdiff(grey, self._previous) > _CHANGE)
            self._unseen_wide = np.maximum(self._unseen_wide, interest)
            # Older changes fade, so that the close look goes to where something moves now.
            self._unseen_close = np.maximum(0.7 * self._unseen_close, interest)
        self._previous = grey

    def reconsider(self) -> None:
        """Makes still things worth one more look, in case a motionless hand was missed."""
        self._unseen_wide = self._appeal * (2 * _WORTH_A_LOOK / (self._appeal.sum() + 1e-6))

    def wide_window(self) -> Crop | None:
        """The whole image, if enough has changed."""
        total = float(self._unseen_wide.sum())
        if total < _WORTH_A_LOOK:
            return None
        self._unseen_wide *= min(_AFTER_A_LOOK, 10 * _WORTH_A_LOOK / total)
        return Crop(self._size / 2, float(self._size.max()))

    def close_window(self) -> Crop | None:
        """The most promising small region, where a distant hand is large enough to find."""
        reach = round(_MAP_SIDE * _CLOSE_WINDOW / 2)
        interest = cv2.boxFilter(
            self._unseen_close, -1, (reach, reach), normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        _, peak, _, (x, y) = cv2.minMaxLoc(cv2.blur(interest, (5, 5)))
        if peak < _WORTH_A_LOOK / 2:
            return None
        inner = round(0.8 * reach)
        self._unseen_close[max(y - inner, 0) : y + inner, max(x - inner, 0) : x + inner] *= (
            _AFTER_A_LOOK
        )
        long_side = float(self._size.max())
        return Crop((np.array([x, y]) + 0.5) * long_side / _MAP_SIDE, _CLOSE_WINDOW * long_side)
