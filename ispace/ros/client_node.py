"""A short-lived node, for commands that look into a running graph."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import rclpy
from rclpy.signals import SignalHandlerOptions

from ispace import topics
from ispace.ros.base import IspaceNode
from ispace.ros.hand_feed import HandFeed
from ispace_guard.parameters import checked_namespace
from ispace_guard.signals import interruptions
from ispace_hand.errors import InputError
from ispace_hand.scene import Hands


@contextmanager
def client_node(name: str, namespace: str) -> Iterator[IspaceNode]:
    """A node in the graph's namespace."""
    namespace = checked_namespace(namespace)
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = IspaceNode(f"{name}_{os.getpid()}", namespace=namespace)
    try:
        yield node
    finally:
        node.destroy_node()
        rclpy.shutdown()


def listen(
    namespace: str, label: str, on_hands: Callable[[Hands], None], enough: Callable[[], bool]
) -> None:
    """Passes on the graph's hands until there are enough, or the user interrupts."""
    with interruptions() as interrupted, client_node("recorder", namespace) as node:
        listening = HandFeed(node, label, on_hands)
        while not (enough() or interrupted.is_set()):
            rclpy.spin_once(node, timeout_sec=0.1)
            if listening.silent:
                raise InputError(
                    f"nothing comes on {node.resolve_topic_name(topics.HANDS)}. "
                    "Start `ispace live` first, or name a recording to read."
                )
        listening.end()
