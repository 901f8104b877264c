"""What an arm can do.

An *arm frame* starts at the shoulder: x forward, y outward and z up the trunk, in arm lengths.
So one description serves both arms.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from ispace.sim.poses import any_angles, posture_angles
from ispace.sim.room.body import FOREARM, UPPER_ARM
from ispace.sim.room.kinematics import bend, cross, direction, ease, facing, square_to
from ispace.sim.room.timeline import Wobble
from ispace_hand.joints import Build, landmarks
from ispace_hand.points import Array

# A reach is an array (5, 3) in the arm frame. Its rows: the
# wrist; where the elbow sticks out; where the fingers point (nowhere: along the forearm); where
# the palm faces; and how the wrist detours, to get round the trunk, on its way to or from here.
WRIST, ELBOW, FINGERS, PALM, DETOUR = range(5)
_NONE, _UP, _AHEAD, _INWARD = (0, 0, 0), (0, 0, 1), (1, 0, 0), (0, -1, 0)
_REACHES = {
    name: np.array(rows, float)
    for name, rows in {
        "hang": [(0.08, 0.12, -0.97), (-1, 0.3, -0.1), _NONE, (-0.4, -1, 0), _NONE],
        "lap": [(0.5, -0.08, -0.68), (-1, 0.5, -0.3), (1, -0.2, -0.1), (0, -0.3, -1), _NONE],
        "chest": [(0.55, -0.08, -0.24), (-0.2, 0.4, -1), _UP, _AHEAD, (0.25, 0, 0)],
        "shoulder": [(0.3, 0.36, 0.0), (0, 0.25, -1), _UP, _AHEAD, (0.35, 0, 0)],
        "hide": [(-0.32, -0.2, -0.68), (-0.5, 1, 0), (0, -1, -0.7), (-1, 0, 0), (-0.1, 0.35, 0)],
        "arms_up": [(0.12, 0.18, 0.92), (0.3, 1, -0.3), _NONE, (1, -0.2, 0), (0.6, 0.2, 0)],
        "arms_out": [(0.06, 0.98, 0.0), (-1, 0, -0.6), _NONE, (0.3, 0, -1), (0, 0.25, 0)],
        "arms_crossed": [(0.3, -0.46, -0.4), (0.5, 1, -0.7), (-0.3, -1, 0.2), (-1, 0, 0), _NONE],
        "talk": [(0.5, 0.08, -0.45), (-0.5, 0.4, -1), _NONE, (0, -1, 0.5), _NONE],
        "face": [(0.27, -0.2, 0.06), (0.6, 0.3, -1), (-0.15, -0.3, 1), (-1, -0.4, 0), (0.3, 0, 0)],
        "head": [(0.1, -0.05, 0.42), (0.5, 1, -0.3), (-0.3, -0.6, 1), _INWARD, (0.5, 0.1, 0)],
        "hip": [(0.04, 0.06, -0.66), (-0.5, 1, 0), (0.8, -0.3, -0.6), _INWARD, _NONE],
        "watch": [(0.52, -0.3, -0.33), (0, 1, -0.7), _NONE, (0.3, 0, -1), _NONE],
        "point_at": [_NONE, (-0.2, 0.6, -1), _NONE, (-0.3, -0.7, -0.7), (0.15, 0, 0)],
    }.items()
}
PLACES = ("chest", "shoulder")
_FIDGETS = ("hang", "hang", "hang", "face", "head", "hip", "watch")
_FIDGET_SECONDS, _BEAT_SECONDS = 2.6, 0.7  # between changes of place, and of a talking hand's shape
_POSTURE_OF = {"point_at": "point", "arms_up": "open_hand", "arms_out": "open_hand"}
_UPPER = UPPER_ARM / (UPPER_ARM + FOREARM)
_POINTING_REACH = 0.97
_SWING = 0.45  # arm lengths of swing per metre of step


class Situation(NamedTuple):
    """What the rest of the body is doing."""

    t: float
    seated: float  # 0 to 1
    stride: float  # metres by which the opposite foot is ahead of its fellow
    shoulder: Array  # in the map frame
    eye: Array  # midway between the two
    to_arm: Array  # (3, 3): takes metres from the shoulder, in the map frame, to the arm frame


@dataclass(frozen=True)
class Act:
    """One thing that an arm does until it is told another."""

    name: str  # a posture that is shown, or any other name of a reach, or "fidget"
    place: str = ""  # where a posture is shown
    lean: float = 0.0  # degrees toward the person's own left
    tilt: float = 0.0  # degrees forward
    twist: float = 0.0  # degrees by which the palm faces their left
    aim: tuple[float, float] | None = None  # a spot on the floor
    from_eye: bool = True  # or else from the shoulder


class Arm:
    """One arm's own habits."""

    def __init__(self, side: str, seed: int) -> None:
        self.outward = 1.0 if side == "left" else -1.0  # along the trunk's y axis
        rng = np.random.default_rng([seed, side == "left"])
        self._seed = int(rng.integers(2**31))
        self._habit = rng.normal(0, 1, (3, 3))
        self._sway = Wobble(rng, 9, hertz=0.35)
        self._beats = Wobble(rng, 9, hertz=0.7)
        self._fidgets = rng.choice(_FIDGETS, 61)
        self._offset = rng.uniform(0, _FIDGET_SECONDS)
        self._postures: dict[str, Array] = {}
        curl = rng.uniform(0.2, 0.45)
        loose = np.array([[32, 18, 15, 10], *[[splay, 5, 5, 3] for splay in (-3, 0, 3, 6)]])
        self._relaxed = (1 - curl) * loose + curl * posture_angles("fist")
        self._spoken = np.array([(any_angles(rng) + self._relaxed) / 2 for _ in range(13)])
        self._thumb_turn = rng.uniform(15, 65)  # degrees inward from straight ahead, for thumb_up

    def perform(self, acts: list[tuple[Act, float]], now: Situation) -> tuple[Array, Array, Array]:
        """The elbow and wrist (2, 3), the hand's axes and the fingers' angles."""
        reaches = []
        angles = np.zeros((5, 4))
        for act, weight in acts:
            reaches += [(reach, weight * share) for reach, share in self._reaches(act, now)]
            angles += weight * self._fingers(act, now.t)
        return (*_limb(reaches), angles)

    def _reaches(self, act: Act, now: Situation) -> list[tuple[Array, float]]:
        if act.place:
            return [(self._showing(act, now.t), 1.0)]
        if act.aim is not None:
            return [(_pointing(act, now), 1.0)]
        if act.name == "talk":
            return [(self._talking(now.t), 1.0)]
        if act.name == "fidget":
            turn, share = divmod((now.t + self._offset) / _FIDGET_SECONDS, 1)
            before, after = self._fidgets.take([int(turn), int(turn) + 1], mode="wrap")
            weight = ease(3 * share)  # a third of the time moving, and the rest still
            return [(self._resting(before, now), 1 - weight), (self._resting(after, now), weight)]
        return [(self._resting(act.name, now), 1.0)]

    def _fingers(self, act: Act, t: float) -> Array:
        if act.place:
            return self._posture(act.name)
        if act.name in _POSTURE_OF:
            return self._posture(_POSTURE_OF[act.name])
        if act.name == "talk":
            beat, share = divmod((t + self._offset) / _BEAT_SECONDS, 1)
            before, after = self._spoken.take([int(beat), int(beat) + 1], axis=0, mode="wrap")
            return np.asarray(before + ease(share) * (after - before))
        return np.asarray(self._relaxed)

    def _posture(self, name: str) -> Array:
        if name not in self._postures:
            rng = np.random.default_rng([self._seed, *name.encode()])
            self._postures[name] = posture_angles(name, rng)
        return self._postures[name]

    @cached_property
    def _thumb_upright(self) -> Array:
        """The fingers' and palm's directions for a fist on its side, with the thumb standing up."""
        forearm = facing(-self._thumb_turn, bow=-15)
        axes = _axes(forearm[:, 0], -forearm[:, 1])
        points = landmarks(self._posture("thumb_up"), Build())
        turn, _ = Rotation.align_vectors([_UP], [axes @ (points[4] - points[2])])
        return np.asarray(turn.apply(axes.T[1:]))

    def _resting(self, name: str, now: Situation) -> Array:
        reach = _REACHES[name].copy()
        if name == "hang":
            reach += now.seated * (_REACHES["lap"] - reach)
            reach[WRIST] += _SWING * now.stride * np.array([1, 0, 0.4 * now.stride])
        if name == "arms_crossed":
            reach[WRIST] += self.outward * np.array([0.04, 0, 0.05])  # one lies over the other
        reach[WRIST] += 0.015 * self._habit[0] + 0.005 * self._sway.at(now.t)[:3]
        return reach

    def _showing(self, act: Act, t: float) -> Array:
        reach = _REACHES[act.place].copy()
        if act.name == "thumb_up":
            reach[[FINGERS, PALM]] = self._thumb_upright
        sway = self._sway.at(t)
        reach[WRIST] += 0.045 * self._habit[0] + 0.008 * sway[:3]
        # Nobody holds a hand quite square or still. Degrees of lean, tilt and twist:
        slack = np.array([2, 6, 8]) * self._habit[1] + 1.2 * sway[3:6]
        lean, tilt, twist = np.radians(slack + np.array([act.lean, act.tilt, act.twist]))
        turn = _about(0, -self.outward * lean) @ _about(1, tilt) @ _about(2, self.outward * twist)
        reach[[FINGERS, PALM]] = reach[[FINGERS, PALM]] @ turn.T
        reach[WRIST, 1] += 0.15 * self.outward * math.sin(lean)  # the forearm leans a little too
        return reach

    def _talking(self, t: float) -> Array:
        reach = _REACHES["talk"].copy()
        beats = self._beats.at(t).reshape(3, 3)
        reach[WRIST] += np.array([0.06, 0.12, 0.12]) * beats[0]
        reach[FINGERS] += 0.2 * beats[1]
        reach[PALM] += np.array([0.2, 0.2, 0.6]) * beats[2]
        return reach


def _limb(reaches: list[tuple[Array, float]]) -> tuple[Array, Array]:
    """The elbow and wrist (2, 3), and the hand's axes, part way between weighted reaches."""
    if len(reaches) == 1:
        limb, forearm = _forearm(reaches[0][0])
        return limb, _hand(reaches[0][0], forearm)
    mixed = np.zeros((5, 3))
    at_wrist = np.zeros(3)
    for reach, weight in reaches:
        mixed += weight * reach
        # A hand that only changes its posture or its aim has no trunk to get round.
        elsewhere = sum(share for other, share in reaches if (other[DETOUR] != reach[DETOUR]).any())
        mixed[WRIST] += 4 * weight * elsewhere * reach[DETOUR]
        # It is the turn at the wrist that is mixed: mixed directions would flip on the way.
        _, forearm = _forearm(reach)
        at_wrist += weight * cv2.Rodrigues(forearm.T @ _hand(reach, forearm))[0].ravel()
    limb, forearm = _forearm(mixed)
    return limb, forearm @ cv2.Rodrigues(at_wrist)[0]


def _forearm(reach: Array) -> tuple[Array, Array]:
    """The elbow and wrist, and the axes of a hand that is neither bent nor twisted there."""
    elbow, wrist = bend(np.zeros(3), reach[WRIST], reach[ELBOW], _UPPER, 1 - _UPPER)
    return np.array([elbow, wrist]), _axes(direction(wrist - elbow), cross(elbow, wrist))


def _hand(reach: Array, forearm: Array) -> Array:
    slack = max(1 - math.hypot(*reach[FINGERS]), 0)
    return _axes(direction(reach[FINGERS] + slack * forearm[:, 1]), reach[PALM])


def _axes(fingers: Array, palm: Array) -> Array:
    palm = square_to(fingers, palm)
    return np.array([cross(fingers, palm), fingers, palm]).T


def _pointing(act: Act, now: Situation) -> Array:
    """A nearly straight arm, with the wrist on the line from the eye or shoulder to the spot."""
    assert act.aim is not None
    origin = now.to_arm @ (now.eye - now.shoulder) if act.from_eye else np.zeros(3)
    along = direction(now.to_arm @ (np.array([*act.aim, 0.0]) - now.shoulder) - origin)
    nearest = -origin @ along
    distance = nearest + math.sqrt(nearest**2 - origin @ origin + _POINTING_REACH**2)
    reach = _REACHES["point_at"].copy()
    reach[WRIST] = origin + distance * along
    reach[FINGERS] = along
    return reach


def _about(axis: int, radians: float) -> Array:
    """The rotation about one coordinate axis."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    rotation = np.eye(3)
    rotation[first, first] = rotation[second, second] = math.cos(radians)
    rotation[second, first] = math.sin(radians)
    rotation[first, second] = -math.sin(radians)
    return rotation
