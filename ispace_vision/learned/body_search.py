"""Decides where and when one camera's picture is worth searching for people."""

import math
from collections.abc import Iterator
from itertools import cycle

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.learned.changes import INTERVAL, Changes
from ispace_vision.learned.crops import Crop, tiles

_WORTH_A_LOOK = 4.0  # changed cells: a distant arm
_FADING, _AFTER_A_LOOK = 0.9, 0.5  # what is left of a change, after one comparison and one look
_FORGETTING = 10.0  # seconds, over which a place that was searched in vain becomes fresh again
_CUT = 0.35  # the share of cells that change when the light or the whole view does
_CALM_RATE, _ALERT_RATE, _SAVED_UP = 2.0, 5.0, 8.0  # windows per second; windows
_PATROL = 2.0  # seconds without a search, after which one tile is searched for somebody still
# Shares of the long side. The detector finds people from a third of its window's height.
_TILES, _SMALLEST_WINDOW = (0.57, 0.33), 0.28
# Its misses depend on size and mirroring, so no two looks in a row are alike.
_FRAMINGS = ((1.4, False), (2.2, True), (1.0, True), (1.7, False))
_JOINED = np.ones((5, 5), np.uint8)  # cells over which changes belong to one thing


class BodySearch:
    """Goes where something changed that is nobody known, and tires of places that hold nobody."""

    def __init__(self, first: Changes) -> None:
        self._size = first.size
        self._unseen = np.zeros(first.changed.shape, np.float32)
        self._fatigue = np.zeros_like(self._unseen)
        self._framings = cycle(_FRAMINGS)
        self._patrol = self._all_tiles()
        self._sweep = self._coarse_tiles()
        self._allowance = _SAVED_UP
        self._searched_at = first.t
        self._was_cut = False

    def window(self, changes: Changes, unexplained: Array, alert: bool) -> Crop | None:
        """The window to search now. `unexplained` is 0 on the people and hands that are known."""
        rate = _ALERT_RATE if alert else _CALM_RATE
        self._allowance = min(self._allowance + rate * INTERVAL, _SAVED_UP)
        self._fatigue *= math.exp(-INTERVAL / _FORGETTING)
        self._unseen = np.maximum(_FADING * self._unseen, changes.changed) * unexplained
        is_cut = cv2.countNonZero(changes.changed * unexplained) > _CUT * unexplained.size
        if is_cut and not self._was_cut:
            self._sweep = self._coarse_tiles()
        self._was_cut = is_cut
        if self._allowance < 1:
            return None
        window = self._sweep.pop(0) if self._sweep else self._around_change(changes.cell)
        if window is None and changes.t - self._searched_at >= _PATROL:
            window = next(self._patrol)
        if window:
            self._allowance -= 1
            self._searched_at = changes.t
        return window

    def refresh(self) -> None:
        """Somebody was found or lost, so searching is worth its cost again."""
        self._fatigue[:] = 0
        self._allowance = _SAVED_UP

    def _around_change(self, cell: float) -> Crop | None:
        interest = self._unseen / (1 + self._fatigue) ** 2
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
        self._fatigue[searched] += 1
        self._unseen[searched] *= _AFTER_A_LOOK
        corner, extent = cell * boxes[best, :2], cell * boxes[best, 2:4]
        zoom_out, mirrored = next(self._framings)
        longest = float(self._size.max())
        side = min(zoom_out * max(float(extent.max()), _SMALLEST_WINDOW * longest), longest)
        slack = np.maximum(self._size - side, 0) / 2
        centre = np.clip(corner + extent / 2, self._size / 2 - slack, self._size / 2 + slack)
        return Crop(centre, side, mirrored=mirrored)

    def _coarse_tiles(self) -> list[Crop]:
        longest = float(self._size.max())
        return [*tiles(self._size, longest), *tiles(self._size, _TILES[0] * longest)]

    def _all_tiles(self) -> Iterator[Crop]:
        finest = tiles(self._size, _TILES[1] * float(self._size.max()))
        windows = [*finest, *self._coarse_tiles()]
        return cycle(
            [each.varied(1, 0, mirrored) for mirrored in (True, False) for each in windows]
        )
