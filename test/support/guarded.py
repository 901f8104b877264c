"""A guard, a commander and the simulated robot in one loop, on simulated time."""

from dataclasses import replace
from itertools import count

from ispace.sim.navigator import ACTIONS, Navigator
from ispace.sim.robot import Robot
from ispace_guard.goals import ALL, GoalKey
from ispace_guard.guard import Guard
from ispace_guard.link import Heartbeat
from ispace_guard.memory import Memory

STEP = 0.025  # seconds
FAR = (100.0, 0.0)  # where no goal is ever reached


class Guarded:
    """`wish` is what the commander sends; `delay` holds its commands up by so many seconds."""

    def __init__(self):
        self.now, self.robot = 0.0, Robot()
        self.navigator = Navigator(self.robot)
        self.wish, self.delay = Heartbeat(), 0.0
        self.sent = []  # velocities
        self._ids, self._in_flight = count(1), []
        self._server = "first"
        self.start_guard(Memory())
        self.run(5)

    @property
    def moves(self):
        return bool(self.robot.linear or self.robot.angular)

    def start_guard(self, memory=None):
        self._name = f"guard {next(self._ids)}"
        self.guard = Guard(self._name, (0.22, 2.84), memory or self.guard.memory, self.now)
        self._discover()

    def restart_navigator(self):
        self.navigator.restart()
        self._server = f"server {next(self._ids)}"
        self._discover()

    def arm(self):
        self.wish = Heartbeat()
        self.run(0.1)
        self.wish = Heartbeat(arming_id=next(self._ids))
        self.run(0.05)

    def drive(self, linear=0.1, angular=0.0):
        self.arm()
        self.wish = replace(self.wish, linear=linear, angular=angular)
        self.run(0.05)

    def go(self, goal=FAR):
        self.arm()
        self.wish = replace(self.wish, goal_id=self.wish.arming_id, goal=goal)
        self.run(0.05)

    def show_stop(self):
        self.wish = Heartbeat(stop_id=next(self._ids))

    def publish_pose(self, place=FAR):
        """As RViz does."""
        self.navigator.hear_pose(place, self.now)
        self.guard.goals.hear_pose(self.now)

    def run(self, seconds):
        """Returns whether the robot moved at any time."""
        return any([self._step() for _ in range(round(seconds / STEP))])  # noqa: C419

    def _discover(self):
        self._listed = {action: {} for action in ACTIONS}
        for action in ACTIONS:
            self.guard.goals.note_servers(action, frozenset([self._server]))

    def _step(self):
        self.now += STEP
        if self.wish:
            beat = replace(self.wish, sender="commander", guard=self._name, ticket=self.now)
            self._in_flight.append((self.now + self.delay, beat))
        while self._in_flight and self._in_flight[0][0] <= self.now:
            self._carry_out(self.guard.hear(self._in_flight.pop(0)[1], self.now))
        self._carry_out(self.guard.tick(self.now))
        self.navigator.step(self.now)
        self.robot.advance(STEP)
        for action in reversed(ACTIONS):
            listed = {goal.id: goal.runs for goal in self.navigator.goals[action]}
            if listed != self._listed[action]:
                self._listed[action] = listed
                self.guard.goals.hear_listing(action, listed, self.now)
        return self.moves

    def _carry_out(self, orders):
        if orders.velocity:
            self.robot.linear, self.robot.angular = orders.velocity
            self.sent.append(orders.velocity)
        everything = [GoalKey(action, ALL) for action in ACTIONS if orders.cancel_all]
        for key in (*everything, *orders.cancel):
            self.navigator.cancel(*key, self.now)
        if orders.goal:
            self.navigator.hear_pose(orders.goal, self.now)
