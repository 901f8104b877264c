"""Takes hands from the live graph for recording or teaching, and keeps the robot disarmed."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.duration import Duration
from std_msgs.msg import String

from ispace import topics
from ispace.messages import read_hands
from ispace.ros.base import STREAM, IspaceNode
from ispace_hand.scene import Hands
from ispace_msgs import msg

_NO_GRAPH_AFTER = 5.0  # seconds without a frame


class HandFeed:
    """While it lasts it repeats the label, on which the gestures node disarms."""

    def __init__(self, node: IspaceNode, label: str, on_hands: Callable[[Hands], None]) -> None:
        self._node, self._on_hands = node, on_hands
        self._heard_at = time.monotonic()
        self._labels = node.create_publisher(String, topics.LABEL, STREAM)
        self._timer = node.every(0.05, lambda: self._labels.publish(String(data=label)))
        self._subscription = node.create_subscription(
            msg.Hands, topics.HANDS, self._on_message, 100
        )

    @property
    def silent(self) -> bool:
        """Whether frames have stopped coming, or never came."""
        return time.monotonic() - self._heard_at > _NO_GRAPH_AFTER

    def end(self) -> None:
        """Stops listening, and marks the end of the label for any bag that is being recorded."""
        self._node.destroy_subscription(self._subscription)
        self._node.destroy_timer(self._timer)
        self._labels.publish(String())
        self._labels.wait_for_all_acked(Duration(seconds=0.2))
        self._node.destroy_publisher(self._labels)

    def _on_message(self, message: Any) -> None:
        if message.fault and not message.cameras:  # it only says that no picture comes
            return
        self._heard_at = time.monotonic()
        self._on_hands(read_hands(message, message.hands))
