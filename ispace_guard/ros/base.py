"""What all our nodes share: checked parameters, QoS, and a timer that no ROS clock can pause."""

from collections.abc import Callable, Iterable
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from ispace_guard.layout import SANDBOX
from ispace_guard.parameters import SANDBOXED, Parameter, SettingError, refuse_typos

STREAM = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_HARMLESS = ("/parameter_events", "/diagnostics")


class CheckedNode(Node):
    """`settings` holds the node's parameters. Setting `exit_code` ends the process."""

    _is_sandboxed = False

    def __init__(self, name: str, parameters: Iterable[Parameter], **options: Any) -> None:
        super().__init__(name, **options)
        self.exit_code: int | None = None
        self.settings: dict[str, Any] = {each.name: self._declare(each) for each in parameters}
        refuse_typos(self._parameter_overrides, self.settings)
        self._is_sandboxed = self._declare(SANDBOXED)
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)

    def create_publisher(self, kind: Any, topic: str, *arguments: Any, **options: Any) -> Any:
        """As rclpy's, but it keeps to the sandbox."""
        self._check_sandbox(self.resolve_topic_name(topic))
        return super().create_publisher(kind, topic, *arguments, **options)

    def create_client(self, kind: Any, name: str, **options: Any) -> Any:
        """As rclpy's, but it keeps to the sandbox."""
        self._check_sandbox(self.resolve_service_name(name))
        return super().create_client(kind, name, **options)

    def every(self, seconds: float, callback: Callable[[], None]) -> Any:
        """Calls back at this period of real time."""
        return self.create_timer(seconds, callback, clock=self._steady_clock)

    def ros_time(self) -> float:
        """Seconds on the clock that stamps come from."""
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def complain(self, message: str) -> None:
        """Logs an error that may recur on every frame."""
        self.get_logger().error(message, throttle_duration_sec=5.0)

    def publisher_ids(self, topic: str) -> frozenset[str]:
        """The DDS ids, in hexadecimal, of the publishers on a resolved topic."""
        publishers = self.get_publishers_info_by_topic(topic)
        return frozenset(bytes(each.endpoint_gid).hex() for each in publishers)

    def close(self) -> None:
        """Called once before the node ends, while it can still publish."""

    def _check_sandbox(self, name: str) -> None:
        if not self._is_sandboxed or name in _HARMLESS:
            return
        namespace = self.get_namespace()
        if not (namespace.endswith(f"/{SANDBOX}") and name.startswith(f"{namespace}/")):
            raise SettingError(
                f"a remap leads from a recording or the simulator to {name}, where a real robot "
                "may listen. Remove it, or give real_robot:=true."
            )

    def _declare(self, parameter: Parameter) -> Any:
        descriptor = ParameterDescriptor(
            description=parameter.description,
            additional_constraints=parameter.allowed,
            read_only=True,
            dynamic_typing=True,  # so that 1 is as good as 1.0, and 0 names a webcam
        )
        given = self._parameter_overrides.get(parameter.name)
        value = parameter.parse(given.value if given else parameter.default)
        if parameter.limits and isinstance(value, int):
            descriptor.integer_range = [
                IntegerRange(from_value=parameter.limits[0], to_value=parameter.limits[1])
            ]
        elif parameter.limits:
            low, high = map(float, parameter.limits)
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        self.declare_parameter(parameter.name, value, descriptor, ignore_override=True)
        return value
