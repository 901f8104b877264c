"""The gestures node and the guard as real processes, fed with postures, before a robot."""

import time
from collections import deque
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache

from rclpy.time import Time
from std_msgs.msg import Header

from ispace import topics
from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes
from ispace.nodes.sim_robot import SimRobotNode
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.ros.base import LATCHED
from ispace.ros.conversions import write_hands, write_models, write_postures
from ispace.sim.performance import Cue
from ispace_msgs.msg import Command, GuardStatus, Postures, State
from support.acting import GO_TO, acted
from support.ros import Probe, fresh_namespace

FAR = (100.0, 0.0)


@cache
def _postures(name):
    pipeline = Pipeline(Profile())
    hands = acted([GO_TO[-1] if name == "floor" else Cue(name)])[0]
    models = pipeline.modeller(hands)
    message = write_models(models, write_hands(hands, Header()))
    return write_postures(pipeline.identifier(models), message)


class Bridge:
    """The link from the gestures node to the guard runs through here, and is `delay` s long."""

    def __init__(self, probe, processes, specs):
        self.probe, self.processes, self.specs = probe, processes, specs
        self.shown, self.delay, self.moved_at = None, 0.0, 0.0
        self.sim = SimRobotNode(namespace=probe.node.get_namespace())
        self.sim.robot.x = -FAR[0]
        self.navigator = self.sim.navigator
        probe.executor.add_node(self.sim)
        self.states = probe.collect(State, topics.STATE, LATCHED)
        self.statuses = probe.collect(GuardStatus, topics.GUARD_STATUS)
        self._postures = probe.node.create_publisher(Postures, topics.POSTURES, 10)
        self._commands = probe.node.create_publisher(Command, topics.COMMAND, 10)
        self._in_flight = deque()
        probe.node.create_subscription(Command, "link", self._on_command, 10)
        probe.node.create_timer(1 / 20, self._frame)
        probe.node.create_timer(0.01, self._step)

    @property
    def state(self):
        return self.states[-1].state if self.states else None

    @property
    def reason(self):
        return self.states[-1].reason if self.states else ""

    def wait_until_ready(self):
        self.statuses.clear()
        self.probe.wait_for(
            lambda: self.statuses and self.statuses[-1].state == "idle", "an idle guard"
        )
        self.probe.wait_for(lambda: self.statuses[-1].can_cancel, "the navigator")

    def hold(self, posture, seconds, until=bool):
        self.shown, end = posture, time.monotonic() + seconds
        self.probe.wait_for(lambda: until() or time.monotonic() > end)
        return until()

    def tries_to_arm(self):
        self.hold("victory", 0.7)
        return self.hold("thumb_up", 1.0, lambda: self.state == "armed")

    def arm(self):
        """Tries again if a busy machine made it disarm."""
        assert any(self.tries_to_arm() for _ in range(10)), self.reason

    def drive(self):
        for _ in range(10):
            self.arm()
            if self.hold("point", 2, lambda: self.sim.robot.linear > 0):
                return
        raise AssertionError(self.reason)

    def asks_for_a_goal(self):
        self.arm()
        self.hold("victory", 0.6)
        return self.hold("floor", 2, lambda: self.statuses[-1].state == "navigating")

    def go(self):
        assert any(self.asks_for_a_goal() for _ in range(10)), self.reason

    def wait_for_motion(self):
        since = time.monotonic()
        self.probe.wait_for(lambda: self.moved_at > since, "motion", 20)

    def comes_to_rest(self):
        """Whether it stands still for a second, with no goal running, within ten."""
        since = time.monotonic()
        return self.hold(
            self.shown, 10, lambda: time.monotonic() > max(self.moved_at, since) + 1
        ) and not any(map(self.navigator.running, self.navigator.goals))

    def kill_guard(self):
        """Returns once the runner's successor answers."""
        before = self.statuses[-1].sender
        self.processes.running["guard"].kill()
        self.probe.wait_for(
            lambda: self.processes.supervise() is None and self.statuses[-1].sender != before,
            "a new guard",
        )

    def _on_command(self, command):
        self._in_flight.append((time.monotonic() + self.delay, command))
        self._step()

    def _step(self):
        now = time.monotonic()
        while self._in_flight and self._in_flight[0][0] <= now:
            self._commands.publish(self._in_flight.popleft()[1])
        if self.sim.robot.linear or self.sim.robot.angular:
            self.moved_at = now

    def _frame(self):
        message = _postures(self.shown)
        message.header.stamp = Time(seconds=time.time()).to_msg()
        self._postures.publish(message)


@contextmanager
def bridged(**settings):
    namespace = fresh_namespace()
    specs = {spec.name: spec for spec in full_graph({"namespace": namespace, **settings})}
    specs["gestures"] = replace(specs["gestures"], remappings=((topics.COMMAND, "link"),))
    with ExitStack() as stack:
        processes = stack.enter_context(Processes([specs["gestures"], specs["guard"]]))
        bridge = Bridge(stack.enter_context(Probe(namespace)), processes, specs)
        stack.callback(bridge.sim.destroy_node)
        bridge.wait_until_ready()
        yield bridge
