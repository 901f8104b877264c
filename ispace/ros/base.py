"""The base of our nodes, which finds their parameters by their name."""

from typing import Any

from rclpy.qos import QoSProfile

from ispace.graph.parameters import NODE_PARAMETERS, PARAMETERS
from ispace_guard.ros.base import LATCHED, STREAM, CheckedNode

__all__ = ["IMAGES", "LATCHED", "STREAM", "IspaceNode"]

IMAGES = QoSProfile(depth=2)  # under overload, old images are dropped rather than queued


class IspaceNode(CheckedNode):
    """A node of the graph, or a visitor with no parameters."""

    def __init__(self, name: str, **options: Any) -> None:
        parameters = [PARAMETERS[key] for key in NODE_PARAMETERS.get(name, ())]
        super().__init__(name, parameters, **options)
