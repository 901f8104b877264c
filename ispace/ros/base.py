"""The base of our nodes, which finds their parameters by their name."""

from typing import Any

from rclpy.qos import QoSProfile

from ispace.graph.parameters import ALL_PARAMETERS, NODE_PARAMETERS
from ispace_guard.ros.base import LATCHED, STREAM, CheckedNode

__all__ = ["IMAGES", "LATCHED", "OF_EVERY_CAMERA", "ROLL_CALL", "STREAM", "IspaceNode"]

IMAGES = QoSProfile(depth=2)  # under overload, old images are dropped rather than queued
OF_EVERY_CAMERA = QoSProfile(depth=64)  # four messages of each of sixteen
ROLL_CALL = QoSProfile(depth=16, durability=LATCHED.durability)  # one message of each node


class IspaceNode(CheckedNode):
    """A node of the graph, or a visitor with no parameters."""

    def __init__(self, name: str, **options: Any) -> None:
        parameters = [ALL_PARAMETERS[key] for key in NODE_PARAMETERS.get(name, ())]
        super().__init__(name, parameters, **options)
