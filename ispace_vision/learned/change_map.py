"""Decides where in one camera's image a new hand is worth searching for."""

from collections.abc import Sequence
from itertools import cycle

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.learned.crops import Crop
from ispace_vision.skin import SkinModel

_MAP_SIDE = 96  # cells along the image's long side
_CHANGE = 10  # grey levels; above sensor noise
_WITHOUT_SKIN = 0.3  # skin is a hint and never a veto: cameras may be grey, light coloured
_WORTH_A_LOOK = 0.5  # summed interest: two changed cells
_AFTER_A_LOOK = 0.5  # what is left of the interest, so that a hand that was missed gets more tries
_MOST_INTEREST = 8 * _WORTH_A_LOOK  # which bounds those tries
_REACH = 7  # cells from a close look's centre that count as searched
# The detector's misses depend on size and mirroring, so no two looks in a row are alike.
_WIDE_LOOKS = ((1.0, False), (1.0, True), (1.3, False))
_CLOSE_LOOKS = ((0.24, False), (0.4, True), (0.16, True), (0.3, False), (0.2, True))


class ChangeMap:
    """Keeps maps of what has changed, weighted by skin, since it was last searched."""

    def __init__(self) -> None:
        self._skin = SkinModel()
        self._previous: Array | None = None
        self._size = np.ones(2)
        self._unseen_wide = 0.0
        self._unseen_close: Array = np.zeros((1, 1), np.float32)
        self._wide_looks, self._close_looks = cycle(_WIDE_LOOKS), cycle(_CLOSE_LOOKS)

    def watch(self, image: Array, known: Sequence[Crop], afresh: bool) -> None:
        """Notes what changed, other than the hands that are tracked and their forearms.

        `afresh` also makes still things worth a look, in case a motionless hand was missed.
        """
        self._size = np.array(image.shape[1::-1])
        scale = _MAP_SIDE / max(image.shape)
        small = cv2.resize(
            image, None, fx=scale, fy=max(scale, 2 / len(image)), interpolation=cv2.INTER_LINEAR
        )
        previous, self._previous = self._previous, small
        if previous is None:
            previous, afresh, self._unseen_close = (
                small,
                True,
                np.zeros(small.shape[:2], np.float32),
            )
        change = cv2.threshold(
            cv2.cvtColor(cv2.absdiff(small, previous), cv2.COLOR_BGR2GRAY),
            _CHANGE,
            1,
            cv2.THRESH_BINARY,
        )[1]
        unexplained = np.ones_like(change)
        for crop in known:
            hand, elbow = (
                np.rint((crop.centre - np.multiply(crop.up, n * crop.side)) * scale)
                for n in (0, 1.2)
            )
            hand, elbow, side = (
                hand.astype(int).tolist(),
                elbow.astype(int).tolist(),
                crop.side * scale,
            )
            cv2.line(unexplained, hand, elbow, 0, round(0.55 * side) + 1)
            cv2.circle(unexplained, hand, round(0.5 * side), 0, cv2.FILLED)
        self._unseen_close *= unexplained
        if not afresh and cv2.countNonZero(change := cv2.bitwise_and(change, unexplained)) < 2:
            return
        skin = self._skin.back_project(small) * np.float32((1 - _WITHOUT_SKIN) / 255)
        interest = (_WITHOUT_SKIN + skin) * unexplained * change
        self._unseen_wide = min(
            self._unseen_wide + float(interest.sum()) + afresh * _WORTH_A_LOOK, _MOST_INTEREST
        )
        # Older changes fade, so that the close look goes to where something moves now.
        self._unseen_close = np.maximum(0.7 * self._unseen_close, interest)
        if afresh:
            self._unseen_close += (
                skin * unexplained * np.float32(2 * _WORTH_A_LOOK / (2 * _REACH) ** 2)
            )

    def wide_window(self) -> Crop | None:
        """The whole image, if enough has changed."""
        if self._unseen_wide < _WORTH_A_LOOK:
            return None
        self._unseen_wide *= _AFTER_A_LOOK**2
        share, mirrored = next(self._wide_looks)
        return Crop(self._size / 2, share * float(self._size.max()), mirrored=mirrored)

    def close_window(self) -> Crop | None:
        """The most promising small region, where a distant hand is large enough to find."""
        summed = cv2.boxFilter(
            self._unseen_close, -1, (_REACH,) * 2, normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        _, peak, _, (x, y) = cv2.minMaxLoc(cv2.blur(summed, (3, 3)))
        if peak < _WORTH_A_LOOK:
            return None
        searched = np.s_[max(y - _REACH, 0) : y + _REACH, max(x - _REACH, 0) : x + _REACH]
        self._unseen_close[searched] *= _AFTER_A_LOOK * min(_MOST_INTEREST / peak, 1)
        (share, mirrored), long_side = next(self._close_looks), float(self._size.max())
        # A hand that matters is raised, so it is at the top of whatever moved.
        centre = (np.array([x + 0.5, y + 0.5]) / _MAP_SIDE - [0, 0.08 * share]) * long_side
        return Crop(centre, share * long_side, mirrored=mirrored)
