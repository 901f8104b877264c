"""Reads `emergency_stop` together with who published each message.

Jazzy's rclpy drops the publisher's id, so the messages are taken from rcl, which it wraps.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Bool

from ispace_guard.ros.base import CheckedNode

_DEPTH = 100  # shared by all publishers, so a short queue would let a false push out a true
# Best effort and volatile is the one QoS that hears every publisher.
_ANY = QoSProfile(depth=_DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)
_RELIABLE = QoSProfile(depth=_DEPTH)
_LATCHED = QoSProfile(depth=_DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class _MessageInfo(ctypes.Structure):
    """rmw_message_info_t."""

    _fields_ = (
        ("source_timestamp", ctypes.c_int64),
        ("received_timestamp", ctypes.c_int64),
        ("publication_sequence_number", ctypes.c_uint64),
        ("reception_sequence_number", ctypes.c_uint64),
        ("implementation_identifier", ctypes.c_char_p),
        ("publisher_gid", ctypes.c_uint8 * 16),
        ("from_intra_process", ctypes.c_bool),
    )


class _Unattended(ReentrantCallbackGroup):
    """Keeps the executor from taking the messages first."""

    def can_execute(self, _: Any) -> bool:
        return False


class Buttons:
    """The topic's publishers."""

    def __init__(self, node: CheckedNode) -> None:
        self.topic = node.resolve_topic_name(node.settings["emergency_stop"])
        self._node = node
        self._take = ctypes.CDLL("librcl.so").rcl_take
        self._take.argtypes = [ctypes.c_void_p] * 4
        self._subscriptions: dict[str, Any] = {}
        self._subscribe("any", _ANY)

    def follow_publishers(self) -> None:
        """Adds subscriptions that miss nothing, for the publishers that allow them."""
        for publisher in self._node.get_publishers_info_by_topic(self.topic):
            qos = publisher.qos_profile
            if qos.reliability != ReliabilityPolicy.RELIABLE:
                continue
            if qos.durability == DurabilityPolicy.TRANSIENT_LOCAL:  # it may be pressed already
                self._subscribe("latched", _LATCHED)
            else:
                self._subscribe("reliable", _RELIABLE)

    def messages(self) -> list[tuple[str, bool]]:
        """The publisher's id and the value of each message since the last call, oldest first."""
        taken = {each for sub in self._subscriptions.values() for each in self._taken(sub)}
        return [(publisher, pressed) for _, publisher, pressed in sorted(taken)]

    def _taken(self, subscription: Any) -> Iterator[tuple[int, str, bool]]:
        pressed, info = ctypes.c_bool(), _MessageInfo()  # a Bool in C is its one field
        pointers = subscription.handle.pointer, ctypes.byref(pressed), ctypes.byref(info)
        for _ in range(_DEPTH):
            if self._take(*pointers, None):
                return
            yield info.source_timestamp, bytes(info.publisher_gid).hex(), pressed.value

    def _subscribe(self, kind: str, qos: Any) -> None:
        if kind not in self._subscriptions:
            self._subscriptions[kind] = self._node.create_subscription(
                Bool, self.topic, lambda _: None, qos, callback_group=_Unattended()
            )
