"""What the people in the simulated room do, and what the robot must do in return."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace

import numpy as np

from ispace.sim.robot import Robot
from ispace.sim.room import Body, Character
from ispace_gestures.engagement import State

_FACING_THE_FIRST_CAMERA = -140.0  # degrees. Left and right are still that camera's.
_OPERATORS_SPOTS = ((2.9, 1.9), (1.9, 1.7))
_PASSERS_WAY = ((1.6, 3.7), (3.7, 3.7))

_TRIES = 10  # of one act, where something outside the scene interrupts it
_NEEDLESS_STOPS = 2  # in all. Vision errs toward stopping, but one that keeps doing so fails.
_PAUSE = 20.0  # seconds for which a posture is shown to be taught
_PATIENCE = 3.0  # seconds for a gesture to take effect
_LEAST_SPEED, _LEAST_TURNING = 0.04, 0.15  # m/s and rad/s that count as moving
# A command is held until the robot has gone or turned so far, and not for a time. A real robot
# then goes little further when a busy computer slows the scene.
_LEG, _BEND = 0.25, 0.7  # metres and radians

Steps = Generator[None, None, bool]  # yields once per picture; returns whether all went well


@dataclass
class World:
    """What the people can see: the time, the robot, and what the system shows."""

    t: float = 0.0
    robot: Robot = field(default_factory=Robot.in_the_room)
    state: State = State.DISARMED
    reason: str = ""  # only ever repeated to the user
    operator: int = 0  # the id of the person who commands
    stop_gestures: int = 0  # counts those that were recognised
    stalls: int = 0  # counts the times that the computer was too late for a safety check
    is_halted: bool = False  # by the console's STOP or its teaching, until the script has noticed


class Script:
    """The people act as real ones would, holding each gesture until its effect shows."""

    def __init__(self, world: World, say: Callable[[str], None]) -> None:
        self._world, self._say = world, say
        self._needless_stops = 0
        self._is_stop_meant = False  # whether anybody has shown one in this try
        self._has_run_away = False  # whether the robot ever moved unbidden, which nothing excuses
        self.operator = Character(
            *_OPERATORS_SPOTS[0], _FACING_THE_FIRST_CAMERA, _body(4, 6, (170, 110, 40)), seed=4
        )
        self.passer_by = Character(*_PASSERS_WAY[0], 0, _body(2, 3, (70, 150, 80)), seed=2)

    def run(self) -> Steps:
        """The whole demonstration."""
        if not (yield from self._ignored_before_arming()):
            return False
        acts: list[tuple[str, Callable[[], Steps]]] = [
            ("points upright to drive", lambda: self._drives("point", 0, 1, 0)),
            ("leans the finger left to steer", lambda: self._drives("point", 45, 1, 1)),
            ("holds it level to the right to turn", lambda: self._drives("point", -80, 0, -1)),
            ("shows three to reverse", lambda: self._drives("three", 0, -1, 0)),
            ("opens the hand to stop", self._stops),
            ("lowers the hand while a passer-by crosses and points", self._passer_by_is_ignored),
            ("walks to another spot, and carries on", self._walks_and_carries_on),
            ("drives until the passer-by raises both hands", self._passer_by_stops),
        ]
        for description, act in acts:
            if not (yield from self._attempt(f"the operator {description}", act)):
                self._say(f"FAILED: the robot did not do as told ({self._world.reason})")
                return False
        self._say("the robot did everything as told")
        return True

    def _attempt(self, description: str, act: Callable[[], Steps]) -> Steps:
        """Tries again only after a stop from the console, a stall, or a stop that nobody meant."""
        world = self._world
        for _ in range(_TRIES):
            before = replace(world)
            self._is_stop_meant = False
            if not world.is_halted and (self._is_armed() or (yield from self._arms())):
                self._say(description)
                if (yield from act()) and not world.is_halted:
                    return True
            if self._has_run_away:
                break
            self.passer_by.lower(world.t)
            yield from self._wait(0.2)  # news of the cause may come after its effect
            if world.is_halted:
                self._say("the operator was stopped, and shows a posture for the console to teach")
                yield from self._show("rock", _PAUSE)
                world.is_halted = False
            elif excuse := self._excuse(before):
                self._say(f"{excuse}, so the operator starts again ({world.reason})")
            else:
                break
        return False

    def _excuse(self, before: World) -> str:
        """What has disarmed the robot since `before`, if it is worth another try; or ""."""
        world = self._world
        if self._is_armed():
            return ""
        if world.stop_gestures > before.stop_gestures and not self._is_stop_meant:
            self._needless_stops += 1
            is_rare = self._needless_stops <= _NEEDLESS_STOPS
            return "vision saw a stop that nobody showed" if is_rare else ""
        return "the computer stalled" if world.stalls > before.stalls else ""

    def _stays_still(self, seconds: float) -> Steps:
        self._has_run_away |= yield from self._wait(seconds, self._moves)
        return not self._has_run_away

    def _ignored_before_arming(self) -> Steps:
        self._say("the operator points before arming")
        self.operator.show("point", self._world.t)
        is_still = yield from self._stays_still(1.5)
        if not is_still:
            self._say("FAILED: the robot moved before it was armed")
        return is_still

    def _arms(self) -> Steps:
        self._say("the operator shows victory, then thumb up, to arm")
        yield from self._show("victory", 1.1)
        return (yield from self._show("thumb_up", 1.5, self._is_armed))

    def _drives(self, posture: str, lean: float, forward: int, left: int) -> Steps:
        """`forward` and `left` are the signs of the speed and the turning that must result."""
        robot = self._world.robot

        def obeys() -> bool:
            return _signs(robot) == (forward, left)

        if lean and not (yield from self._sets_off()):  # steering begins upright
            return False
        self.operator.show(posture, self._world.t, lean=lean)
        yield from self._while_armed(_PATIENCE, obeys)
        before = replace(robot)
        yield from self._while_armed(1.2, lambda: _has_come_far(before, robot))
        self._say(
            f"  the robot moved at {robot.linear:+.2f} m/s and turned at {robot.angular:+.2f} rad/s"
        )
        return obeys() and robot != before and self._is_armed()

    def _sets_off(self) -> Steps:
        self.operator.show("point", self._world.t, seconds=0.4)
        return self._while_armed(_PATIENCE, lambda: self._world.robot.linear > 0.15)

    def _stops(self) -> Steps:
        if not (yield from self._sets_off()):
            return False
        self.operator.show("open_hand", self._world.t, seconds=0.3)
        if not (yield from self._is_stopped_by_a_gesture()):
            return False
        self.operator.show("point", self._world.t, seconds=0.4)
        is_still = yield from self._stays_still(1.2)
        self._say(f"  the robot {'stopped, and ignores pointing' if is_still else 'moved again'}")
        return is_still

    def _passer_by_is_ignored(self) -> Steps:
        world = self._world
        self.operator.lower(world.t)
        goal = _further(self.passer_by, _PASSERS_WAY, world.t)
        arrived = self.passer_by.walk_to(*goal, world.t, 1.3, heading=-90)
        yield from self._wait(_PATIENCE, lambda: not self._moves())
        yield from self._stays_still(arrived - world.t - 0.6)
        self.passer_by.show("point", world.t)
        is_still = yield from self._stays_still(1.6)
        self.passer_by.lower(world.t, seconds=1.0)
        self._say(f"  the robot {'stayed still' if is_still else 'moved'}")
        return is_still and self._is_armed()

    def _walks_and_carries_on(self) -> Steps:
        world, operator = self._world, self._world.operator
        self.operator.lower(world.t)
        goal = _further(self.operator, _OPERATORS_SPOTS, world.t)
        arrived = self.operator.walk_to(*goal, world.t, heading=_FACING_THE_FIRST_CAMERA)
        yield from self._while_armed(arrived - world.t)
        return (yield from self._drives("point", 0, 1, 0)) and world.operator == operator

    def _passer_by_stops(self) -> Steps:
        if not (yield from self._sets_off()):
            return False
        self.passer_by.arms_up(self._world.t)
        if not (yield from self._is_stopped_by_a_gesture()):
            return False
        self._say(f"  the robot stopped ({self._world.reason})")
        return (yield from self._stays_still(1.0))

    def _is_stopped_by_a_gesture(self) -> Steps:
        world, before = self._world, self._world.stop_gestures
        self._is_stop_meant = True

        def is_stopped() -> bool:
            return world.stop_gestures > before and not self._is_armed() and not self._moves()

        return self._wait(1.5, is_stopped)

    def _is_armed(self) -> bool:
        return self._world.state is State.ARMED

    def _moves(self) -> bool:
        return bool(self._world.robot.linear or self._world.robot.angular)

    def _show(self, posture: str, seconds: float, until: Callable[[], bool] | None = None) -> Steps:
        self.operator.show(posture, self._world.t, seconds=0.4)
        return self._wait(seconds, until)

    def _while_armed(self, seconds: float, until: Callable[[], bool] | None = None) -> Steps:
        """As `_wait`, but gives up when the robot is disarmed."""
        yield from self._wait(seconds, lambda: not self._is_armed() or bool(until and until()))
        return self._is_armed() and bool(until and until())

    def _wait(self, seconds: float, until: Callable[[], bool] | None = None) -> Steps:
        """Returns whether `until` came true in that time."""
        end = self._world.t + seconds
        while not (until and until()):
            if self._world.t >= end:
                return False
            yield
        return True


def _body(seed: int, tone: int, shirt: tuple[int, int, int]) -> Body:
    return Body.random(np.random.default_rng(seed), tone, shirt=shirt)


def _further(
    character: Character, spots: tuple[tuple[float, float], ...], t: float
) -> tuple[float, float]:
    """So that an act which is tried again leads back."""
    here = character.at(t).position[:2]
    return max(spots, key=lambda spot: math.dist(spot, here))


def _has_come_far(before: Robot, now: Robot) -> bool:
    gone = math.dist((before.x, before.y), (now.x, now.y))
    return gone > _LEG or abs(now.heading - before.heading) > _BEND


def _signs(robot: Robot) -> tuple[int, int]:
    return _sign(robot.linear, _LEAST_SPEED), _sign(robot.angular, _LEAST_TURNING)


def _sign(value: float, least: float) -> int:
    return (value > least) - (value < -least)
