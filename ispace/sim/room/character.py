"""A simulated person's script, and their pose at any moment of it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ispace.sim.poses import BUILT_IN, OTHERS
from ispace.sim.room import arms
from ispace.sim.room.arms import Act, Arm, Situation
from ispace.sim.room.body import FOREARM, SHIN, THIGH, UPPER_ARM, Body
from ispace.sim.room.flesh import FACE_JOINTS
from ispace.sim.room.kinematics import bend, facing
from ispace.sim.room.layout import SEAT_HEIGHT
from ispace.sim.room.pose import (
    ANKLES,
    ELBOWS,
    EYES,
    HIPS,
    JOINTS,
    KNEES,
    SHOULDERS,
    SIDES,
    WRISTS,
    Pose,
)
from ispace.sim.room.timeline import Timeline, Wobble
from ispace.sim.room.walking import Route, Spot, Stance, bearing, step_length
from ispace_hand.points import Array

# Metres, for the average height.
_ANKLE_HEIGHT, _TRUNK, _NECK = 0.075, 0.49, 0.205  # the neck: from the shoulders to the ears
_HALF_HIPS, _HALF_SHOULDERS = 0.09, 0.175
_SEAT_TO_HIP = 0.09

_ARM_SECONDS, _SITTING_SECONDS = 0.6, 1.2
_WALKING_SPEED = 1.0  # m/s, indoors
_COMFORTABLE_AIM = 35.0  # degrees to either side, beyond which people turn before they point
_NECK_TURN = 70.0  # degrees at most
_INSTANT = 0.01  # seconds, over which velocities are taken
_BOTH = "both"


class Character:
    """Somebody who stands at (x, y) until told otherwise.

    Each command begins at `t` and returns the time at which its movement is complete. It changes
    nothing before `t`, so a script can be written ahead or frame by frame. What an arm does lasts
    until its next command, also during a walk. `hand` is "left", "right" or "both", and by default
    the one that they prefer. `seconds=0` jumps.
    """

    def __init__(
        self, x: float, y: float, heading: float = 0.0, body: Body | None = None, seed: int = 0
    ) -> None:
        """`seed` gives their habits, and their body unless there is one."""
        self._rng = np.random.default_rng(seed)
        self._sway = Wobble(self._rng, 6, hertz=0.2)
        self.body = body or Body.random(self._rng)
        self._seed = seed
        self._route = Route(Stance(x, y, heading))
        self._seated = Timeline(False)
        self._arms = {side: Arm(side, seed) for side in SIDES}
        self._acts = {side: Timeline(Act("hang")) for side in SIDES}

    def walk_to(
        self,
        x: float,
        y: float,
        t: float,
        speed: float = _WALKING_SPEED,
        heading: float | None = None,
    ) -> float:
        """Walks straight there, through anything in the way, and then turns to `heading`."""
        return self.walk([(x, y)], t, speed, heading)

    def walk(
        self,
        waypoints: Sequence[Spot],
        t: float,
        speed: float = _WALKING_SPEED,
        heading: float | None = None,
    ) -> float:
        """Gets up if seated, and walks by the waypoints to the last."""
        done = self._route.go(waypoints, heading, t, speed)
        self._seated.change(False, t, _SITTING_SECONDS)
        return done

    def turn_to(self, heading: float, t: float) -> float:
        """Halts, and turns on the spot."""
        return self._route.go([], heading, t, _WALKING_SPEED)

    def face(self, x: float, y: float, t: float) -> float:
        """Halts, and turns toward a spot."""
        return self.turn_to(bearing(self._route.at(t), (x, y)), t)

    def stand(self, t: float) -> float:
        """Halts, or gets up."""
        halted = self._route.go([], None, t, _WALKING_SPEED)
        return max(halted, self._seated.change(False, t, _SITTING_SECONDS))

    def sit(self, t: float, seconds: float = _SITTING_SECONDS) -> float:
        """Sits down where they are, which should be one of the room's seats."""
        halted = self._route.go([], None, t, _WALKING_SPEED)
        return max(halted, self._seated.change(True, t, seconds))

    def show(
        self,
        posture: str,
        t: float,
        hand: str | None = None,
        place: str = "shoulder",
        lean: float = 0.0,
        tilt: float = 0.0,
        twist: float = 0.0,
        seconds: float = _ARM_SECONDS,
    ) -> float:
        """Raises a hand beside the "shoulder" or before the "chest", with the palm forward.

        `lean` tips the fingers to their own left, `tilt` forward, and `twist` turns the palm to
        their left. A person's habit adds a few degrees to each.
        """
        _check("posture", posture, (*BUILT_IN, *OTHERS))
        _check("place", place, arms.PLACES)
        return self._do(Act(posture, place, lean, tilt, twist), t, hand, seconds)

    def point_at(
        self,
        x: float,
        y: float,
        t: float,
        hand: str | None = None,
        sighting: str = "eye",
        error: float = 3.0,
        seconds: float = _ARM_SECONDS,
    ) -> float:
        """Points at a floor spot along the line to the wrist from the "eye" or the "shoulder".

        They turn to it first if it is far to a side. `error` is the standard deviation of their
        aim in degrees, both sideways and up. `Pose.aim` tells where the line does meet the floor.
        """
        _check("sighting", sighting, ("eye", "shoulder"))
        stance = self._route.at(t)
        heading = bearing(stance, (x, y))
        turned = t
        if abs(math.remainder(heading - stance.heading, 360)) > _COMFORTABLE_AIM:
            turned = self.turn_to(heading, t)
        # Seeded by the spot, so that a command which is repeated each frame keeps its error.
        rng = np.random.default_rng([self._seed, *np.array([x, y], np.float32).view(np.uint32)])
        sideways, upward = rng.normal(0, error, 2)
        origin = self._pose(turned).joints[EYES if sighting == "eye" else SHOULDERS].mean(axis=0)
        height = round(origin[2], 1)
        dip = math.degrees(math.atan2(height, math.dist(stance[:2], (x, y)))) - upward
        ray = facing(heading, max(dip, 2.0)) @ [1, math.tan(math.radians(sideways)), 0]
        aim = (stance.x - height * ray[0] / ray[2], stance.y - height * ray[1] / ray[2])
        act = Act("point_at", aim=aim, from_eye=sighting == "eye")
        return max(turned, self._do(act, t, hand, seconds))

    def lower(self, t: float, hand: str = _BOTH, seconds: float = _ARM_SECONDS) -> float:
        """Lets the arms hang, or rest in the lap."""
        return self._do(Act("hang"), t, hand, seconds)

    def hide(self, t: float, hand: str | None = None, seconds: float = _ARM_SECONDS) -> float:
        """Puts a hand behind the back."""
        return self._do(Act("hide"), t, hand, seconds)

    def arms_up(self, t: float, seconds: float = _ARM_SECONDS) -> float:
        """Raises both open hands above the head."""
        return self._do(Act("arms_up"), t, _BOTH, seconds)

    def arms_out(self, t: float, seconds: float = _ARM_SECONDS) -> float:
        """Stretches both arms out to the sides."""
        return self._do(Act("arms_out"), t, _BOTH, seconds)

    def cross_arms(self, t: float, seconds: float = _ARM_SECONDS) -> float:
        """Folds the arms before the chest."""
        return self._do(Act("arms_crossed"), t, _BOTH, seconds)

    def talk(self, t: float, hand: str = _BOTH) -> float:
        """Talks with the hands, between waist and chest."""
        return self._do(Act("talk"), t, hand, _ARM_SECONDS)

    def fidget(self, t: float, hand: str = _BOTH) -> float:
        """Now and then touches the face, the head or a hip, or looks at a watch."""
        return self._do(Act("fidget"), t, hand, _ARM_SECONDS)

    def at(self, t: float) -> Pose:
        """The truth at any time."""
        pose = self._pose(t)
        return replace(pose, velocities=(pose.joints - self._pose(t - _INSTANT).joints) / _INSTANT)

    def _do(self, act: Act, t: float, hand: str | None, seconds: float) -> float:
        hand = hand or self.body.dominant
        _check("hand", hand, (*SIDES, _BOTH))
        sides = SIDES if hand == _BOTH else (hand,)
        return max(self._acts[side].change(act, t, seconds) for side in sides)

    def _pose(self, t: float) -> Pose:
        scale = self.body.scale
        stance = self._route.at(t)
        seated = sum(weight for is_seated, weight in self._seated.at(t) if is_seated)
        acts = {side: self._acts[side].at(t) for side in SIDES}
        sway = self._sway.at(t).tolist()
        stride = step_length(stance.speed) * math.sin(stance.phase)  # the left foot's lead

        joints = np.empty((len(JOINTS), 3))
        self._place_legs(joints, stance, seated, stride)
        heading = stance.heading + 1.5 * sway[0] - 6 * stride
        rising = 4 * seated * (1 - seated)  # people bow to sit down and to get up
        trunk = facing(heading, 0.7 * sway[1] + 3 * stance.speed + 25 * rising)
        chest = joints[HIPS].sum(axis=0) / 2 + trunk @ (
            scale * np.array([0, 0.005 * sway[2], _TRUNK])
        )
        half_shoulders = _HALF_SHOULDERS * scale * self.body.girth**0.5 * trunk[:, 1]
        joints[SHOULDERS] = chest + half_shoulders, chest - half_shoulders

        turn, nod = _gaze([*acts["left"], *acts["right"]], stance)
        head = facing(heading + turn + 6 * sway[3], nod + 3 * sway[4])
        ears = chest + scale * _NECK * (0.65 * trunk[:, 2] + 0.35 * head[:, 2])
        joints[: len(FACE_JOINTS)] = ears + self.body.scale**0.5 * FACE_JOINTS @ head.T

        length = scale * (UPPER_ARM + FOREARM)
        hand_axes, angles = np.empty((2, 3, 3)), np.empty((2, 5, 4))
        for row, side in enumerate(SIDES):
            arm = self._arms[side]
            to_map = trunk * [1, arm.outward, 1]
            to_arm = to_map.T / length
            eye = joints[EYES].sum(axis=0) / 2
            now = Situation(t, seated, -arm.outward * stride, joints[SHOULDERS][row], eye, to_arm)
            limb, axes, angles[row] = arm.perform(acts[side], now)
            joints[ELBOWS][row], joints[WRISTS][row] = now.shoulder + length * limb @ to_map.T
            hand_axes[row] = to_map @ axes

        settled = {side: mixture[0][0] for side, mixture in acts.items() if len(mixture) == 1}
        doing = {side: settled[side].name if side in settled else "moving" for side in SIDES}
        aims = [np.array([*act.aim, 0.0]) for act in settled.values() if act.aim is not None]
        heading = math.remainder(heading, 360)
        aim = aims[0] if aims else None
        return Pose(self.body, joints, heading, trunk, head, hand_axes, angles, doing, aim)

    def _place_legs(self, joints: Array, stance: Stance, seated: float, stride: float) -> None:
        scale = self.body.scale
        forward, left, up = facing(stance.heading).T
        leg = 0.995 * scale * (THIGH + SHIN)
        # The hips dip as the feet part, which is what makes a walker bob.
        standing = scale * _ANKLE_HEIGHT + math.sqrt(leg**2 - 0.6 * (stride / 2) ** 2)
        height = standing + seated * (SEAT_HEIGHT + _SEAT_TO_HIP - standing)
        for row, outward in enumerate((1, -1)):
            spot = np.array([stance.x, stance.y, 0]) + outward * scale * _HALF_HIPS * left
            ahead = outward * stride / 2 + seated * scale * THIGH
            lift = 0.1 * min(stance.speed, 1) * max(outward * math.cos(stance.phase), 0)
            foot = spot + ahead * forward + (scale * _ANKLE_HEIGHT + lift) * up
            hip = joints[HIPS][row] = spot + height * up
            knee, ankle = bend(hip, foot, forward + 0.3 * up, scale * THIGH, scale * SHIN)
            joints[KNEES][row] = knee
            joints[ANKLES][row] = ankle


def _gaze(acts: list[tuple[Act, float]], stance: Stance) -> tuple[float, float]:
    """Degrees by which the head turns and nods, to look where an arm points."""
    turn = nod = 0.0
    for act, weight in acts:
        if act.aim is not None:
            turn += weight * math.remainder(bearing(stance, act.aim) - stance.heading, 360)
            # The eyes, about 1.6 m up, do half of the looking down.
            nod += weight * math.degrees(math.atan2(1.6, math.dist(stance[:2], act.aim))) / 2
    return min(max(turn, -_NECK_TURN), _NECK_TURN), nod


def _check(kind: str, name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise ValueError(f"there is no {kind} {name!r}. Choose from {', '.join(known)}.")
