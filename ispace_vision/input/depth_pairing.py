"""Gives each colour image its depth image."""

from typing import Any

from ispace_hand.stamps import stamp_of
from ispace_vision.input.matching import Matcher

COLOUR, DEPTH = 0, 1


class DepthPairing:
    """One camera's messages. A camera with depth gives no picture without it."""

    def __init__(self, has_depth: bool) -> None:
        self._matcher: Matcher[Any] = Matcher(1 + has_depth)

    def add(self, stream: int, message: Any) -> tuple[Any, Any] | None:
        """Takes a COLOUR or DEPTH message. Returns the image and any depth, once both are there."""
        self._matcher.add(stream, stamp_of(message), message)
        picks = self._matcher.take()
        if picks is None:
            return None
        return picks[COLOUR][1], picks[DEPTH][1] if DEPTH in picks else None
