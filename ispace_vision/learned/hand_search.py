"""Decides where and when one camera's picture is worth searching for hands with no known body."""

from collections.abc import Sequence
from itertools import cycle

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.learned.changes import INTERVAL, Allowance, Changes
from ispace_vision.learned.crops import Crop
from ispace_vision.skin import SkinModel

# Windows per second while things keep changing. While the robot may move, nothing is saved.
_CALM_RATE, _ALERT_RATE = 2.5, 2 / INTERVAL
_SAVED_UP = 10.0  # windows, so that a change after a quiet spell is searched at the full rate
_AFRESH = 1.5  # seconds without a search, after which still things get a look
# Seconds between wide looks while only people move, in case their wrists are misplaced.
_CALM_BACKUP, _ALERT_BACKUP = 0.95, 0.28
_WITHOUT_SKIN = 0.3  # skin is a hint and never a veto: cameras may be grey, light coloured
_WORTH_A_LOOK = 0.5  # summed interest: two changed cells
_AFTER_A_LOOK = 0.5  # what is left of the interest, so that a hand that was missed gets more tries
_FADING = 0.7  # of older changes, so that the close look goes to where something moves now
_MOST_INTEREST = 8 * _WORTH_A_LOOK  # which bounds those tries
_REACH = 7  # cells from a close look's centre that count as searched
# The detector's misses depend on size and mirroring, so no two looks in a row are alike.
_WIDE_LOOKS = ((1.0, False), (1.0, True), (1.3, False))
_CLOSE_LOOKS = ((0.24, False), (0.4, True), (0.16, True), (0.3, False), (0.2, True))


class HandSearch:
    """Keeps maps of what has changed, weighted by skin, since it was last searched."""

    def __init__(self) -> None:
        self._skin = SkinModel()
        self._unseen_wide = 0.0
        self._unseen_close: Array = np.zeros((), np.float32)  # by cell
        self._wide_looks, self._close_looks = cycle(_WIDE_LOOKS), cycle(_CLOSE_LOOKS)
        self._turns = [self._wide_window, self._close_window]
        self._allowance = Allowance(_CALM_RATE, _ALERT_RATE, _SAVED_UP)
        self._searched_at = self._looked_wide_at = -np.inf

    def windows(
        self, changes: Changes, off_hands: Array, off_bodies: Array, alert: bool
    ) -> Sequence[Crop]:
        """The windows to search now. The masks are 0 on the hands and the people that are known."""
        self._allowance.earn(changes.t, alert)
        self._watch(changes, off_hands * off_bodies)
        is_due = changes.t - self._looked_wide_at >= (_ALERT_BACKUP if alert else _CALM_BACKUP)
        if is_due and cv2.countNonZero(changes.changed * off_hands * (1 - off_bodies)) >= 2:
            self._unseen_wide = max(self._unseen_wide, _WORTH_A_LOOK)
        chosen = []
        for turn in list(self._turns):
            if self._allowance.left >= 1 and (window := turn(changes)):
                chosen.append(window)
                self._turns.remove(turn)
                self._turns.append(turn)
                self._searched_at = changes.t
                self._allowance.left -= 1
        return chosen

    def _watch(self, changes: Changes, unexplained: Array) -> None:
        afresh = changes.t - self._searched_at > _AFRESH
        changed = changes.changed * unexplained
        self._unseen_close = self._unseen_close * unexplained
        if not afresh and cv2.countNonZero(changed) < 2:
            return
        skin = self._skin.back_project(changes.small) * np.float32((1 - _WITHOUT_SKIN) / 255)
        interest = (_WITHOUT_SKIN + skin) * changed
        self._unseen_wide = min(
            self._unseen_wide + float(interest.sum()) + afresh * _WORTH_A_LOOK, _MOST_INTEREST
        )
        self._unseen_close = np.maximum(_FADING * self._unseen_close, interest)
        if afresh:
            still_skin = skin * unexplained
            self._unseen_close += still_skin * np.float32(2 * _WORTH_A_LOOK / (2 * _REACH) ** 2)

    def _wide_window(self, changes: Changes) -> Crop | None:
        """The whole image, if enough has changed."""
        if self._unseen_wide < _WORTH_A_LOOK:
            return None
        self._unseen_wide *= _AFTER_A_LOOK**2
        self._looked_wide_at = changes.t
        share, mirrored = next(self._wide_looks)
        return Crop(changes.size / 2, share * float(changes.size.max()), mirrored=mirrored)

    def _close_window(self, changes: Changes) -> Crop | None:
        """The most promising small region, where a distant hand is large enough to find."""
        summed = cv2.boxFilter(
            self._unseen_close, -1, (_REACH,) * 2, normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        _, peak, _, (x, y) = cv2.minMaxLoc(cv2.blur(summed, (3, 3)))
        if peak < _WORTH_A_LOOK:
            return None
        searched = np.s_[max(y - _REACH, 0) : y + _REACH, max(x - _REACH, 0) : x + _REACH]
        self._unseen_close[searched] *= _AFTER_A_LOOK * min(_MOST_INTEREST / peak, 1)
        share, mirrored = next(self._close_looks)
        side = share * float(changes.size.max())
        # A hand that matters is raised, so it is at the top of whatever moved.
        centre = np.array([x + 0.5, y + 0.5]) * changes.cell - [0, 0.08 * side]
        return Crop(centre, side, mirrored=mirrored)
