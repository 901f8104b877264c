"""Notices a camera that keeps sending one picture under new stamps."""

import numpy as np

from ispace_hand.points import Array
from ispace_vision.finder import Frame

FROZEN_AFTER = 0.25  # seconds
_ROWS = 48  # compared of each image. Sensor noise alone changes some of their pixels.


class FreezeWatch:
    """Compares each camera's picture with its last one."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[float, Array]] = {}

    def fault(self, frame: Frame) -> str:
        """What is wrong, or ""."""
        fault = ""
        for side, image in enumerate(frame.images):
            rows = image[:: max(len(image) // _ROWS, 1)]
            since, last = self._last.get(side, (frame.t, rows[:0]))
            if frame.t < since or not np.array_equal(rows, last):
                self._last[side] = frame.t, rows.copy()
            elif frame.t - since >= FROZEN_AFTER:
                fault = f"the {('left', 'right')[side]} camera repeats one picture"
        return fault
