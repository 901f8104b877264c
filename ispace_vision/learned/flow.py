"""Carries a hand's landmarks from frame to frame by optical flow, at a twentieth of the cost
of the landmark network, and says when that is no longer good enough."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from ispace_hand.points import Array, length
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.readings import HandReading

_SIDE = 64  # pixels of the patch that is compared
_FLOW: dict[str, Any] = {
    "winSize": (9, 9),
    "maxLevel": 2,
    "criteria": (cv2.TERM_CRITERIA_COUNT + 2, 6, 0.05),
}
_MISMATCH = 0.05  # crop sides of doubt for a patch that differs by the hand's own contrast
_BENT = 0.03  # crop sides by which a landmark may stray from the rest before a new look
_ADRIFT, _LOST = 0.04, 0.12  # crop sides of typical doubt, and of movement, that the flow can bear


def flow(before: Array, after: Array, start: Array, guess: Array) -> tuple[Array, Array, Array]:
    """Where the points `start` went, whether each was found, and its mismatch in grey levels."""
    reached, found, mismatch = cv2.calcOpticalFlowPyrLK(
        before, after, start, guess, **_FLOW, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
    )
    return reached, found[:, 0] == 1, mismatch[:, 0]


class FollowedHand:
    """One camera's sighting of a hand, kept up to date between looks by the network."""

    def __init__(self, sighting: HandReading, image: Array, t: float) -> None:
        self.sighting = self._anchor = sighting
        self.crop = sighting.crop  # where the hand is now
        self.looked_at = t
        self.strain = 0.0  # 1 or more when the hand has changed shape since the look
        self.lost = False  # the flow failed, so `sighting` is out of date
        self._patch = self._cut(image)
        self._contrast = float(cv2.meanStdDev(self._patch[16:48, 16:48])[1][0, 0]) + 4
        self._start = (self.crop.from_image(sighting.pixels, _SIDE) - 0.5).astype(
            np.float32, order="C"
        )
        self._reached: Array = self._start.copy()

    def advance(self, image: Array) -> None:
        """Moves the landmarks to where they are in this image.

        The flow always starts from the image that the network saw, so errors do not pile up.
        """
        patch = self._cut(image)
        self._reached, found, mismatch = flow(self._patch, patch, self._start, self._reached)
        moved = (self._reached - self._start) / _SIDE
        shift = np.sort(moved, axis=0)[len(moved) // 2]
        doubt = length(moved - shift) + mismatch * (_MISMATCH / self._contrast)
        doubt[~found] = _BENT
        ranked = np.sort(doubt)
        self.strain = float(ranked[-2]) / _BENT  # one landmark alone may sit on the background
        self.lost = ranked[len(ranked) // 2] > _ADRIFT or abs(shift).max() > _LOST
        crop = self._anchor.crop
        pixels = crop.to_image(self._reached + 0.5, _SIDE)
        self.sighting = replace(self._anchor, pixels=pixels, doubt=doubt * crop.side)
        centre = crop.to_image(shift + 0.5, 1) if ranked[0] < _BENT else crop.centre
        self.crop = Crop(centre, crop.side, crop.up)

    def _cut(self, image: Array) -> Array:
        return cv2.cvtColor(self._anchor.crop.cut(image, _SIDE), cv2.COLOR_BGR2GRAY)
