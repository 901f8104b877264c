"""Notices a camera that keeps sending one picture under new stamps."""

from ispace_vision.input.frames import Frame

FROZEN_AFTER = 0.25  # seconds
_ROWS = 32  # compared of each image. Sensor noise alone changes some of their pixels.


class FreezeWatch:
    """Compares each camera's picture with its last one."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[float, bytes]] = {}

    def fault(self, frame: Frame) -> str:
        """What is wrong, or ""."""
        fault = ""
        for side, image in enumerate(frame.images):
            rows = image[:: max(len(image) // _ROWS, 1)].tobytes()
            since, last = self._last.get(side, (frame.t, b""))
            if frame.t < since or rows != last:
                self._last[side] = frame.t, rows
            elif frame.t - since >= FROZEN_AFTER:
                fault = f"the {('left', 'right')[side]} camera repeats one picture"
        return fault
