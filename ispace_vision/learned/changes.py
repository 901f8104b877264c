"""What has changed in one camera's picture, on a coarse grid of cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ispace_hand.person import BODY_BONES, HIPS, SHOULDERS, WRISTS
from ispace_hand.points import Array
from ispace_vision.input.frames import Picture, size_of
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.readings import BodyReading

CELLS = 96  # along the image's long side
INTERVAL = 0.095  # seconds between comparisons: just under three frames at 30 Hz
_CHANGE = 10  # grey levels; above sensor noise
# Half widths, with room for loose clothes and for the movement between two comparisons.
_LIMB, _HEAD = 0.17, 0.25  # metres
_HAND, _FOREARM, _TO_ELBOW = 0.5, 0.28, 1.2  # sides of a hand's crop


@dataclass(frozen=True, eq=False)
class Changes:
    """One comparison of two pictures."""

    t: float
    size: Array  # the image's width and height
    small: Array  # the image, with one pixel per cell
    changed: Array  # 1 or 0 for each cell

    @property
    def cell(self) -> float:
        """A cell's side in pixels."""
        return float(self.size.max()) / CELLS

    def off_hands(self, hands: Iterable[Crop]) -> Array:
        """1 for each cell that is not on one of these hands or their forearms."""
        mask = np.ones_like(self.changed)
        for crop in hands:
            elbow = crop.centre - np.multiply(crop.up, _TO_ELBOW * crop.side)
            self._erase(mask, [[crop.centre, elbow]], _FOREARM * crop.side)
            self._erase(mask, [[crop.centre, crop.centre]], _HAND * crop.side)
        return mask

    def off_bodies(self, bodies: Iterable[BodyReading]) -> Array:
        """1 for each cell that is not on one of these people."""
        mask = np.ones_like(self.changed)
        for body in bodies:
            spine = body.pixels[np.array([SHOULDERS, HIPS])].mean(axis=1)
            palms = np.stack([body.pixels[WRISTS], body.knuckles], axis=1)
            self._erase(mask, [*body.pixels[BODY_BONES], *palms, spine], _LIMB * body.scale)
            self._erase(mask, [body.bust], _HEAD * body.scale)
        return mask

    def _erase(self, mask: Array, lines: Sequence[Sequence[Array] | Array], radius: float) -> None:
        ends = (np.array(lines) / self.cell).astype(np.int32)
        cv2.polylines(mask, list(ends), False, 0, min(round(2 * radius / self.cell) + 1, 2 * CELLS))


class Allowance:
    """Rations a search: it earns windows at a rate per second, and may save some up."""

    def __init__(self, calm_rate: float, alert_rate: float, most: float) -> None:
        self._calm_rate = calm_rate
        self._alert_rate = alert_rate
        self._most = most
        self._t = -np.inf
        self.left = most

    def earn(self, t: float, alert: bool) -> None:
        """Adds what the time since the last call has earned."""
        rate = self._alert_rate if alert else self._calm_rate
        self.left = min(self.left + rate * (t - self._t), self._most)
        self._t = t

    def fill(self) -> None:
        """Adds as much as may be saved."""
        self.left = self._most


class ChangeWatch:
    """Compares a stream's pictures, about ten times a second."""

    def __init__(self) -> None:
        self._last: Changes | None = None

    def __call__(self, picture: Picture) -> Changes | None:
        """The changes since the last comparison, if it is time for another."""
        if self._last and picture.t - self._last.t < INTERVAL:
            return None
        size = np.array(size_of(picture.image))
        cells = np.maximum(np.rint(size * CELLS / size.max()), 2).astype(int)
        small = cv2.resize(picture.image, cells.tolist(), interpolation=cv2.INTER_LINEAR)
        difference = cv2.absdiff(small, self._last.small if self._last else small)
        grey = cv2.cvtColor(difference, cv2.COLOR_BGR2GRAY)
        changed = cv2.threshold(grey, _CHANGE, 1, cv2.THRESH_BINARY)[1]
        self._last = Changes(picture.t, size, small, changed)
        return self._last
