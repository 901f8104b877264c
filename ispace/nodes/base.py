"""What all our nodes share: checked parameters, QoS, and a timer that no ROS clock can pause."""

from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from ispace.graph.parameters import NODE_PARAMETERS, PARAMETERS, Parameter

STREAM = QoSProfile(depth=10)
IMAGES = QoSProfile(depth=2)  # under overload, old images are dropped rather than queued
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class IspaceNode(Node):
    """`settings` holds the node's parameters. Setting `exit_code` ends the process."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.exit_code: int | None = None
        self.settings: dict[str, Any] = {
            key: self._declare(PARAMETERS[key]) for key in NODE_PARAMETERS.get(name, ())
        }
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)

    def every(self, seconds: float, callback: Callable[[], None]) -> Any:
        """Calls back at this period of real time."""
        return self.create_timer(seconds, callback, clock=self._steady_clock)

    def ros_time(self) -> float:
        """Seconds on the clock that stamps come from."""
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def complain(self, message: str) -> None:
        """Logs an error that may recur on every frame."""
        self.get_logger().error(message, throttle_duration_sec=5.0)

    def close(self) -> None:
        """Called once before the node ends, while it can still publish."""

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
