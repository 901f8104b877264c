"""Notices a camera that keeps sending one picture under new stamps."""

from ispace_vision.input.frames import Picture

FROZEN_AFTER = 0.25  # seconds
_ROWS = 32  # compared of each image. Sensor noise alone changes some of their pixels.


class FreezeWatch:
    """Compares one camera's picture with its last one."""

    def __init__(self) -> None:
        self._rows = b""
        self._since = 0.0

    def is_frozen(self, picture: Picture) -> bool:
        """Takes the next picture."""
        rows = picture.image[:: max(len(picture.image) // _ROWS, 1)].tobytes()
        if picture.t < self._since or rows != self._rows:
            self._rows = rows
            self._since = picture.t
        return picture.t - self._since >= FROZEN_AFTER
