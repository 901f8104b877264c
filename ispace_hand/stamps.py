"""Time as the stages count it."""

from typing import Any


def stamp_of(message: Any) -> float:
    """The stamp in the header of a ROS message, in seconds."""
    stamp = message.header.stamp
    return float(stamp.sec + stamp.nanosec * 1e-9)
