"""What the simulated operator does, and what the robot must do in return."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace

import numpy as np

from ispace.sim.actor import Actor, Pose
from ispace.sim.robot import Robot
from ispace_hand.scene import Scene

TARGET = (-0.25, -0.65)  # on the floor, 2 m from the operator's hand
TARGET_TOLERANCE = 0.3  # metres
_TRIES = 3
_PAUSE = 20.0  # seconds

Steps = Generator[None, None, bool]  # yields once per frame; returns whether all went well


@dataclass
class World:
    """What the operator can see: the time, the robot, and the state that the system shows."""

    t: float = 0.0
    robot: Robot = field(default_factory=Robot)
    state: str = "disarmed"
    reason: str = ""


class Script:
    """The operator acts as a person would, holding each gesture until its effect shows."""

    def __init__(
        self, actor: Actor, world: World, scene: Scene, say: Callable[[str], None]
    ) -> None:
        self._actor, self._world, self._scene, self._say = actor, world, scene, say

    def run(self) -> Steps:
        """The whole demonstration."""
        if not (yield from self._ignored_before_arming()):
            return False
        acts: list[tuple[str, Callable[[], Steps]]] = [
            ("points upright to drive", lambda: self._drives("point", 0, 1, 0)),
            ("leans the finger left to steer", lambda: self._drives("point", 45, 1, 1)),
            ("holds it level to the right to turn", lambda: self._drives("point", -85, 0, -1)),
            ("shows three to reverse", lambda: self._drives("three", 0, -1, 0)),
            ("opens the hand to stop", self._stops),
            ("shows victory, then points at the floor", self._goes_to_target),
        ]
        for description, act in acts:
            if not (yield from self._attempt(description, act)):
                self._say(f"FAILED: the robot did not do as told ({self._world.reason})")
                return False
        self._say("the robot did everything as told")
        return True

    def _attempt(self, description: str, act: Callable[[], Steps]) -> Steps:
        """Tries again only after a stop from the console, or for late frames on a busy computer."""
        for _ in range(_TRIES):
            if self._world.state == "armed" or (yield from self._arms()):
                self._say(description)
                if (yield from act()):
                    return True
            if any(word in self._world.reason for word in ("STOP", "taught")):
                self._say("was stopped, and shows an unknown posture that the console can teach")
                yield from self._show(self._actor.pose("rock"), _PAUSE)
            elif not any(
                word in self._world.reason for word in ("stale", "stamps are old", "heard no")
            ):
                break
        return False

    def _ignored_before_arming(self) -> Steps:
        self._say("points before arming")
        yield from self._show(self._actor.pose("point"), 1.5)
        if self._world.robot != Robot():
            self._say("FAILED: the robot moved before it was armed")
        return self._world.robot == Robot()

    def _arms(self) -> Steps:
        self._say("shows victory, then thumb up, to arm")
        for _ in range(_TRIES):
            yield from self._show(self._actor.pose("victory"), 1.1)
            if (yield from self._show(self._actor.pose("thumb_up"), 1.5, self._is("armed"))):
                yield from self._wait(0.4)
                return True
        return False

    def _drives(self, posture: str, lean: float, forward: int, left: int) -> Steps:
        if lean:  # steering begins upright, and the robot may have been armed anew
            yield from self._show(self._actor.pose(posture), 1.0)
        yield from self._show(self._actor.pose(posture, lean), 1.2)
        robot, before, start = self._world.robot, replace(self._world.robot), self._world.t
        yield from self._wait(1.6)
        seconds, midway = self._world.t - start, (before.heading + robot.heading) / 2
        speed = (
            (robot.x - before.x) * math.cos(midway) + (robot.y - before.y) * math.sin(midway)
        ) / seconds
        turning = (robot.heading - before.heading) / seconds
        self._say(f"  the robot moved at {speed:+.2f} m/s and turned at {turning:+.2f} rad/s")
        return (
            _sign(speed, 0.04) == forward and _sign(turning, 0.15) == left and self._is("armed")()
        )

    def _stops(self) -> Steps:
        robot = self._world.robot
        if not (yield from self._show(self._actor.pose("point"), 2, lambda: robot.linear > 0.15)):
            return False
        yield from self._show(self._actor.pose("open_hand"), 0.8)
        stopped = replace(robot)
        yield from self._show(self._actor.pose("point"), 1.2)
        still = robot == stopped and not robot.linear
        self._say(f"  the robot {'stopped, and ignores pointing' if still else 'kept moving'}")
        return still and "open hand" in self._world.reason

    def _goes_to_target(self) -> Steps:
        target = np.linalg.solve(self._scene.camera_to_map, [*TARGET, 0, 1])[:3]
        yield from self._show(self._actor.pose("victory"), 1.0)
        if not (yield from self._show(self._actor.pointing_at(target), 4, self._is("navigating"))):
            return False
        lowered = replace(self._actor.pose("fist"), wrist=self._actor.home + np.array([0, 0.7, 0]))
        yield from self._show(lowered, 30, self._is("disarmed"))
        miss = math.dist((self._world.robot.x, self._world.robot.y), TARGET)
        self._say(f"  the robot came to rest {miss:.2f} m from the spot")
        yield from self._wait(0.5)
        return miss <= TARGET_TOLERANCE

    def _is(self, state: str) -> Callable[[], bool]:
        return lambda: self._world.state == state

    def _show(self, pose: Pose, seconds: float, until: Callable[[], bool] = bool) -> Steps:
        self._actor.move_to(pose, self._world.t, 0.4)
        return self._wait(seconds, until)

    def _wait(self, seconds: float, until: Callable[[], bool] = bool) -> Steps:
        end = self._world.t + seconds
        while self._world.t < end and not until():
            yield
        return until()


def _sign(value: float, least: float) -> int:
    return (value > least) - (value < -least)
