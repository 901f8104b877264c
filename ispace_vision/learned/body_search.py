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
_CALM_RATE, _ALERT_RATE, _SAVED_UP = 1.0, 4.0, 8.0  # windows per second; windows
_PATROL = 2.0  # seconds without a search, after which one tile is searched for somebody still
# Shares of the long side. The detector finds people from a third of its window's height.
_COARSE_TILE, _FINE_TILE, _SMALLEST_WINDOW = 0.57, 0.33, 0.28
_SMALL_IMAGE = 320  # pixels, of which the detector sees nearly all at once
# Its misses depend on size and mirroring, so no two looks in a row are alike.
_FRAMINGS = ((1.4, False), (2.2, True), (1.0, True), (1.7, False))
_JOINED = np.ones((5, 5), np.uint8)  # cells over which changes belong to one thing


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
        recent = (self._unseen > _AFTER_A_LOOK**2).astype(np.uint8)
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(recent, _JOINED))
        sums = np.bincount(labels.ravel(), interest.ravel())
        sums[0] = 0  # the background
        best = int(sums.argmax())
        if sums[best] < _WORTH_A_LOOK:
            return None
        searched = labels == best
        self._fatigue = self._fatigue + searched
        self._unseen[searched] *= _AFTER_A_LOOK
        corner, extent = changes.cell * boxes[best].astype(float)[:4].reshape(2, 2)
        zoom_out, mirrored = next(self._framings)
        longest, middle = float(changes.size.max()), changes.size / 2
        side = min(zoom_out * max(float(extent.max()), _SMALLEST_WINDOW * longest), longest)
        slack = np.maximum(middle - side / 2, 0)
        centre = np.clip(corner + extent / 2, middle - slack, middle + slack)
        return Crop(centre, side, mirrored=mirrored)

    def _patrol(self, size: Array) -> Crop:
        windows = [*coarse_tiles(size), *tiles(size, _FINE_TILE * float(size.max()))]
        rounds, index = divmod(next(self._patrols), len(windows))
        return windows[index].varied(1, 0, mirrored=rounds % 2 == 0)


def coarse_tiles(size: Array) -> list[Crop]:
    """The whole of an image of this width and height, then the parts that magnify it."""
    longest = float(size.max())
    parts = tiles(size, _COARSE_TILE * longest) if longest > _SMALL_IMAGE else []
    return [*tiles(size, longest), *parts]
