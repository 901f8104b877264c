"""Publishes velocities in the type that the robot listens for."""

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration

from ispace_guard.ros.base import STREAM, CheckedNode

_KINDS = {"geometry_msgs/msg/Twist": Twist, "geometry_msgs/msg/TwistStamped": TwistStamped}
_FAST_DDS = [0x01, 0x0F]  # the vendor's id, which begins each of its GUIDs


class VelocityPublisher:
    """A mismatch between Twist and TwistStamped is silent, so `auto` asks the subscribers."""

    def __init__(self, node: CheckedNode) -> None:
        self._node = node
        self._topic = node.resolve_topic_name(node.settings["cmd_vel"])
        self._automatic = node.settings["cmd_vel_type"] == "auto"
        self._kind = TwistStamped if node.settings["cmd_vel_type"] == "twist_stamped" else Twist
        self._publisher = node.create_publisher(self._kind, self._topic, STREAM)

    def publish(self, linear: float, angular: float) -> None:
        """Sends m/s and rad/s."""
        message = twist = Twist()
        twist.linear.x, twist.angular.z = linear, angular
        if self._kind is TwistStamped:
            # Bases time out from the stamp and read zero as now, so our clock cannot matter.
            message = TwistStamped(twist=twist)
            message.header.frame_id = self._node.settings["base_frame"]
        self._publisher.publish(message)

    @property
    def listeners(self) -> int:
        """How many subscribers would hear a message now."""
        return int(self._publisher.get_subscription_count())

    def flush(self) -> None:
        """Waits until the robot has what was sent."""
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))

    def follow_subscribers(self) -> None:
        """Switches to their type if none of them takes ours. Call this only while at rest."""
        bases = bases_on(self._node, self._topic)
        kinds = [_KINDS[each.topic_type] for each in bases if each.topic_type in _KINDS]
        if self._automatic and kinds and self._kind not in kinds:
            self._node.destroy_publisher(self._publisher)
            self._kind = kinds[0]
            self._publisher = self._node.create_publisher(self._kind, self._topic, STREAM)
            self._node.get_logger().info(f"sending {self._kind.__name__} on {self._topic}")
        if bases and self._all_elsewhere(bases):
            self._node.get_logger().warning(
                f"{bases[0].node_name} takes {self._topic} on another computer, so a lost link "
                "would leave the robot moving. Run robot.launch.py there, and guard:=false here.",
                once=True,
            )

    def _all_elsewhere(self, subscribers: list[Any]) -> bool:
        """Fast DDS puts a hash of the host into the next two bytes of a GUID."""
        ours = {
            tuple(each.endpoint_gid[:4])
            for each in self._node.get_publishers_info_by_topic(self._topic)
            if each.node_name == self._node.get_name()
        }
        theirs = {tuple(each.endpoint_gid[:4]) for each in subscribers}
        comparable = all(list(host[:2]) == _FAST_DDS for host in ours | theirs)
        return bool(ours) and comparable and not ours & theirs


def bases_on(node: CheckedNode, topic: str) -> list[Any]:
    """The topic's subscribers, other than an echo or a recorder, which just copy our type."""
    return [
        each
        for each in node.get_subscriptions_info_by_topic(topic)
        if not each.node_name.startswith(("_", "rosbag2"))
    ]
