"""A simulated operator and robot around real node processes, with faults to stage."""

import time

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from ispace import topics
from ispace.ros.base import LATCHED, IspaceNode
from ispace.ros.cameras_out import CameraPublishers
from ispace.sim.studio import TARGET, Studio
from ispace_msgs.msg import Command, GuardStatus, Postures, State
from support.acting import RIG, actor, pointing_at

# The simulator's own, but so far from the robot that it never reaches a goal.
FAR_PLACEMENT = "position: [100, 1.3, 1.3]\nroll_pitch_yaw: [0, 5, 0]"


class Stage:
    """Publishes cameras and /clock from the test's own process."""

    def __init__(
        self, probe, rig=RIG, cameras=lambda node: CameraPublishers(node, topics.IMAGES, RIG)
    ):
        self.probe, self.actor, self.studio = probe, actor(), Studio(rig)
        self.node = IspaceNode("stage", namespace=probe.node.get_namespace())
        probe.executor.add_node(self.node)
        self.cameras = cameras(self.node)
        self.clock = self.node.create_publisher(Clock, "/clock", 10)
        self.states = probe.collect(State, topics.STATE, LATCHED)
        self.postures = probe.collect(Postures, topics.POSTURES, 1)
        self.commands = probe.collect(Command, topics.COMMAND, 1)
        self.guard = probe.collect(GuardStatus, topics.GUARD_STATUS, 1)
        self.moved_at = self.heard_at = self.longest_pause = 0.0
        self.node.create_subscription(Odometry, topics.ODOMETRY, self._on_odometry, 100)
        self.node.every(1 / 15, self._frame)
        self._images = ()
        self.heal()

    def heal(self):
        self.filming, self.frozen, self.stamp_offset, self.time = True, False, 0.0, time.time

    @property
    def state(self):
        return self.states[-1].state if self.states else None

    def show(self, pose):
        self.actor.move_to(self.actor.pose(pose) if isinstance(pose, str) else pose, time.time())

    def wait_until_ready(self):
        for messages in (self.postures, self.commands, self.guard):
            messages.clear()
        self.probe.wait_for(lambda: sum(not m.fault for m in self.postures) > 2, "postures")
        self.probe.wait_for(lambda: self.commands and self.state == "disarmed", "the gestures node")
        self.probe.wait_for(lambda: self.guard and not self.guard[-1].goal_refusal, "the guard")
        self.probe.wait_for(lambda: not self.guard[-1].hindrance, "a guard that would obey")

    def set_off(self, navigating=False):
        """Arms and gets the robot moving, trying again if a busy machine made it disarm."""
        for _ in range(10):
            if self.state != "armed":
                self._hold("victory", 0.9)
                self._hold("thumb_up", 2, lambda: self.state == "armed")
            if navigating and self.state == "armed":
                self._hold("victory", 0.8)
            since = time.time()
            wanted = "navigating" if navigating else "armed"
            pose = pointing_at(*TARGET) if navigating else "point"
            if self._hold(pose, 3, lambda: self.moved_at > since and self.state == wanted):  # noqa: B023
                self.longest_pause = 0.0
                return
        raise AssertionError(f"the robot never set off: {self.states[-1].reason}")

    def seconds_to_stop(self, since):
        """By the robot's own stamps."""
        self.probe.wait_for(lambda: self.heard_at > max(self.moved_at, since) + 0.3, "a stop", 10)
        return self.moved_at - since

    def _hold(self, pose, seconds, until=bool):
        self.show(pose)
        end = time.time() + seconds
        self.probe.wait_for(lambda: until() or time.time() > end)
        return until()

    def _on_odometry(self, message):
        stamp = Time.from_msg(message.header.stamp).nanoseconds * 1e-9
        self.longest_pause = max(self.longest_pause, stamp - self.heard_at)
        self.heard_at = stamp
        if np.hypot(message.twist.twist.linear.x, message.twist.twist.angular.z):
            self.moved_at = stamp

    def _frame(self):
        now = self.time()
        self.clock.publish(Clock(clock=Time(seconds=now).to_msg()))
        if not self.frozen:
            self._images = self.studio.images([self.actor.figure(time.time())])
        if self.filming:
            self.cameras.publish(self._images, Time(seconds=now + self.stamp_offset).to_msg())
