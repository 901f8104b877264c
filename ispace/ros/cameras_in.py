"""Subscribes to cameras in whichever way they turn out to publish."""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from ispace import topics
from ispace.ros.base import IMAGES, LATCHED, IspaceNode

_KINDS = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
_INFO_DEPTH = 10  # so that its rate shows the camera's, even when images are dropped


class CameraSubscription:
    """One camera's images, in the best form that it offers, and its CameraInfo."""

    def __init__(
        self,
        node: IspaceNode,
        forms: Sequence[str],
        on_image: Callable[[Any], None],
        on_info: Callable[[Any], None] | None = None,
    ) -> None:
        """`forms` are the topics on which the images may come, best first."""
        self.topic = ""  # that the images come on, once the camera has been seen to publish
        self._node = node
        self._candidates = [node.resolve_topic_name(each) for each in forms]
        self._info_topic = node.resolve_topic_name(topics.info_topic(forms[0]))
        self._on_image, self._on_info = on_image, on_info
        self._subscriptions: dict[Callable[[Any], None], tuple[Any, Any]] = {}

    def refresh(self) -> None:
        """Follows the publishers as they come, go or change. Call this a few times a second."""
        publishers_of = self._node.get_publishers_info_by_topic
        if self._on_info and (publishers := publishers_of(self._info_topic)):
            latched = all(each.qos_profile.durability == LATCHED.durability for each in publishers)
            qos = (
                LATCHED if latched and _reliable(publishers) else _matching(publishers, _INFO_DEPTH)
            )
            self._subscribe(CameraInfo, self._info_topic, self._on_info, qos)
        for topic in self._candidates:
            if publishers := [each for each in publishers_of(topic) if each.topic_type in _KINDS]:
                kind = _KINDS[publishers[0].topic_type]
                self._subscribe(kind, topic, self._on_image, _matching(publishers, IMAGES.depth))
                self.topic = topic
                return

    def close(self) -> None:
        """Unsubscribes."""
        for _, subscription in self._subscriptions.values():
            self._node.destroy_subscription(subscription)

    def _subscribe(self, kind: Any, topic: str, callback: Callable[[Any], None], qos: Any) -> None:
        wanted = (kind, topic, qos.reliability, qos.durability)
        present, subscription = self._subscriptions.get(callback, (None, None))
        if present != wanted:
            if subscription:
                self._node.destroy_subscription(subscription)
            subscription = self._node.create_subscription(kind, topic, callback, qos)
            self._subscriptions[callback] = wanted, subscription


def _reliable(publishers: list[Any]) -> bool:
    return all(each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in publishers)


def _matching(publishers: list[Any], depth: int) -> Any:
    """Best effort loses most large images, so it is used only where the publisher demands it."""
    policy = ReliabilityPolicy.RELIABLE if _reliable(publishers) else ReliabilityPolicy.BEST_EFFORT
    return QoSProfile(depth=depth, reliability=policy)
