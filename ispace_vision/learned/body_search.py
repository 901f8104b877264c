"""Decides where and when one camera's picture is worth searching for people."""

import math
from itertools import count, cycle

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.learned.changes import INTERVAL, Allowance, Changes
from ispace_vision.learned.crops import Crop, tiles

_WORTH_A_LOOK = 4.0  # changed cells: a distant arm
_FADING, _AFTER_A_LOOK = 0.9, 0.5  # what is left of a change, after one comparison and one look
_TIRING = 2.5  # by which each search divides the interest of a place
_FORGETTING = 10.0  # seconds, over which a place that was searched in vain becomes fresh again
_CUT = 0.35  # the share of cells that change when the light or the whole view does
_CALM_RATE, _ALERT_RATE, _SAVED_UP = 1.0, 2.0, 8.0  # windows per second; windows
_PATROL = 2.0  # seconds without a search, after which one tile is searched for somebody still
# Shares of the long side. The detector finds people from a third of its window's height.
_COARSE_TILE, _FINE_TILE, _SMALLEST_WINDOW = 0.57, 0.33, 0.28
_SMALL_IMAGE = 320  # pixels, of which the detector sees nearly all at once
# Its misses depend on size and mirroring, so no two looks in a row are alike.
_FRAMINGS = ((1.4, False), (2.2, True), (1.0, True), (1.7, False))
_FIGURE = (5, 11)  # cells across and up a distant person
_SLIM = 0.15  # half of a person's width, over their height
_RECENT = 0.2  # what is left of a change that still belongs to a figure


class BodySearch:
    """Goes where something changed that is nobody known, and tires of places that hold nobody."""

    def __init__(self) -> None:
        self._unseen: Array = np.zeros((), np.float32)  # by cell
        self._fatigue: Array = np.zeros((), np.float32)  # by cell: its recent searches
        self._framings = cycle(_FRAMINGS)
        self._patrols = count()
        self._sweep: list[Crop] = []
        self._allowance = Allowance(_CALM_RATE, _ALERT_RATE, _SAVED_UP)
        self._searched_at = -np.inf
        self._was_cut = False

    def window(self, changes: Changes, unexplained: Array, alert: bool) -> Crop | None:
        """The window to search now. `unexplained` is 0 on the people and hands that are known."""
        self._allowance.earn(changes.t, alert)
        self._fatigue *= math.exp(-INTERVAL / _FORGETTING)
        self._unseen = np.maximum(_FADING * self._unseen, changes.changed) * unexplained
        is_cut = cv2.countNonZero(changes.changed * unexplained) > _CUT * unexplained.size
        if self._searched_at == -np.inf or (is_cut and not self._was_cut):
            self._sweep = coarse_tiles(changes.size)
            self.refresh()
        self._was_cut = is_cut
        if self._allowance.left < 1:
            return None
        window = self._sweep.pop(0) if self._sweep else self._around_change(changes)
        if window is None and changes.t - self._searched_at >= _PATROL:
            window = self._patrol(changes.size)
        if window:
            self._allowance.left -= 1
            self._searched_at = changes.t
        return window

    def refresh(self) -> None:
        """Somebody was lost or the view is new, so searching is worth its cost again."""
        self._fatigue *= 0
        self._allowance.fill()

    def _around_change(self, changes: Changes) -> Crop | None:
        interest = self._unseen / _TIRING**self._fatigue
        if interest.sum() < _WORTH_A_LOOK:
            return None
        summed = cv2.boxFilter(
            interest, -1, _FIGURE, normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        _, peak, _, (x, y) = cv2.minMaxLoc(cv2.blur(summed, (3, 3)))
        if peak < _WORTH_A_LOOK:
            return None
        # People in a crowd make one patch of change, so take a strip that could be one of them.
        top, bottom = _span(self._unseen[:, max(x - 2, 0) : x + 3].max(axis=1) > _RECENT, y)
        reach = max(round(_SLIM * (bottom - top)), _FIGURE[0] // 2)
        searched = np.zeros(interest.shape, np.float32)
        searched[top:bottom, max(x - reach, 0) : x + reach + 1] = 1
        self._fatigue = self._fatigue + searched
        self._unseen *= 1 - (1 - _AFTER_A_LOOK) * searched
        spot = changes.cell * np.array([x + 0.5, (top + bottom) / 2])
        height = changes.cell * (bottom - top)
        zoom_out, mirrored = next(self._framings)
        longest, middle = float(changes.size.max()), changes.size / 2
        side = min(zoom_out * max(height, _SMALLEST_WINDOW * longest), longest)
        slack = np.maximum(middle - side / 2, 0)
        centre = np.clip(spot, middle - slack, middle + slack)
        return Crop(centre, side, mirrored=mirrored)

    def _patrol(self, size: Array) -> Crop:
        windows = [*coarse_tiles(size), *tiles(size, _FINE_TILE * float(size.max()))]
        rounds, index = divmod(next(self._patrols), len(windows))
        return windows[index].varied(1, 0, mirrored=rounds % 2 == 0)


def _span(rows: Array, around: int) -> tuple[int, int]:
    """The first and past the last of the true rows that nearly join the row `around`."""
    reach = _FIGURE[1] // 2
    marked = np.union1d(np.flatnonzero(rows), [around])
    runs = np.split(marked, np.flatnonzero(np.diff(marked) > reach) + 1)
    run = next(run for run in runs if around in run)
    return max(min(int(run[0]), around - reach), 0), max(int(run[-1]), around + reach) + 1


def coarse_tiles(size: Array) -> list[Crop]:
    """The whole of an image of this width and height, then the parts that magnify it."""
    longest = float(size.max())
    parts = tiles(size, _COARSE_TILE * longest) if longest > _SMALL_IMAGE else []
    return [*tiles(size, longest), *parts]
