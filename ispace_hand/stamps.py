"""Time as the stages count it."""

from typing import Any


def stamp_of(message: Any) -> float:
    """The stamp in the header of a ROS message, in seconds."""
    return seconds_of(message.header.stamp)


def seconds_of(stamp: Any) -> float:
    """A builtin_interfaces/Time, in seconds."""
    return float(stamp.sec + stamp.nanosec * 1e-9)
