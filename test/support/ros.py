"""A real rclpy node for watching and prodding the graph from a test."""

import os
import time
from itertools import count

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions

_NUMBERS = count()
DEEP = QoSProfile(depth=1000)


def fresh_namespace():
    return f"test_{os.getpid()}_{next(_NUMBERS)}"


class Probe:
    """Waits on conditions rather than for set times, so that a slow machine only slows it."""

    def __init__(self, namespace):
        if not rclpy.ok():
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("probe", namespace=namespace)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.executor.shutdown()
        self.node.destroy_node()

    def collect(self, kind, topic, qos=DEEP):
        """A list that grows with each message."""
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def publisher(self, kind, topic, qos=DEEP):
        """A publisher that somebody is known to hear."""
        publisher = self.node.create_publisher(kind, topic, qos)
        self.wait_for(publisher.get_subscription_count, f"a subscriber on {topic}")
        return publisher

    def wait_for(self, condition, what="the condition", seconds=60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, f"timed out waiting for {what}"
            self.executor.spin_once(timeout_sec=0.01)
        return result

    def spin(self, seconds):
        deadline = time.monotonic() + seconds
        self.wait_for(lambda: time.monotonic() >= deadline, seconds=seconds + 60)

    def result_of(self, future):
        self.wait_for(future.done, "an answer")
        return future.result()

    def call(self, kind, name, **request):
        client = self.node.create_client(kind, name)
        self.wait_for(client.service_is_ready, f"the service {name}")
        return self.result_of(client.call_async(kind.Request(**request)))
