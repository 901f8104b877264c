"""The nodes' half of the handshake by which a recording or the simulator starts."""

from collections.abc import Callable
from typing import Any

from rclpy.qos import DurabilityPolicy
from std_msgs.msg import String

from ispace import topics
from ispace.ros.base import ROLL_CALL, IspaceNode

ANYBODY = ""
# Who sends on which topic to whom. A message that is sent before both have met is lost.
_LINKS = (
    ("vision", topics.SIGHTINGS, "tracker"),
    ("tracker", topics.ATTENTION, "vision"),
    ("tracker", topics.HANDS, "modeller"),
    ("modeller", topics.HAND_MODELS, "identifier"),
    ("identifier", topics.POSTURES, "gestures"),
    ("gestures", topics.STATE, "vision"),
    (ANYBODY, topics.CLOCK, "gestures"),
    ("tracker", topics.STEPS, ANYBODY),
    ("gestures", topics.STEPS, ANYBODY),
)
CHAIN = ("vision", "tracker", "modeller", "identifier", "gestures")


def reaches(node: IspaceNode, publisher: Any, taker: str) -> bool:
    """Whether the named node, and everybody else who is known to subscribe, will get a message."""
    takers = node.get_subscriptions_info_by_topic(publisher.topic_name)
    fitting = [each for each in takers if _is_compatible(publisher, each)]
    is_there = any(taker in (ANYBODY, each.node_name) for each in fitting)
    return is_there and publisher.get_subscription_count() >= len(fitting)


def hears(node: IspaceNode, topic: str, sender: str) -> bool:
    """Whether the node has found the named node's publisher."""
    senders = node.get_publishers_info_by_topic(node.resolve_topic_name(topic))
    return any(sender in (ANYBODY, each.node_name) for each in senders)


def _is_compatible(publisher: Any, taker: Any) -> bool:
    """A subscriber that can never match, such as a tool's with the wrong QoS, is not waited for."""
    kind = f"{publisher.msg_type.__module__.partition('.')[0]}/msg/{publisher.msg_type.__name__}"
    durabilities = (DurabilityPolicy.VOLATILE, publisher.qos_profile.durability)
    return taker.topic_type == kind and taker.qos_profile.durability in durabilities


class Readiness:
    """Where the graph runs in step, says once that the node has met its neighbours."""

    def __init__(
        self, node: IspaceNode, name: str = "", condition: Callable[[], bool] | None = None
    ) -> None:
        """With a name and a condition, it speaks for another node instead."""
        self._node, self._name = node, name or node.get_name()
        self._condition = condition or self._has_met_its_neighbours
        if node.settings["in_step"]:
            self._publisher = node.create_publisher(String, topics.READY, ROLL_CALL)
            self._timer = node.every(0.05, self._check)

    def _check(self) -> None:
        if self._condition():
            self._publisher.publish(String(data=self._name))
            self._timer.cancel()

    def _has_met_its_neighbours(self) -> bool:
        node = self._node
        publishers = {each.topic_name: each for each in node.publishers}
        for sender, topic, taker in _LINKS:
            if sender == self._name:
                if not reaches(node, publishers[node.resolve_topic_name(topic)], taker):
                    return False
            elif taker == self._name and not hears(node, topic, sender):
                return False
        return True
