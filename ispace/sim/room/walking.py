"""Where somebody's feet take them."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

Spot = tuple[float, float]

_STEP = 0.02  # seconds
_ACCELERATION = 1.6  # m/s²
_TURN_RATE = 200.0  # degrees a second at most
_TURN_GAIN = 7.0  # per second
_PASSED, _ARRIVED = 0.3, 0.02  # metres from a waypoint, and from the last one
_FACED = 0.2  # degrees


class Stance(NamedTuple):
    """The spot under the hips, and the state of the gait."""

    x: float
    y: float
    heading: float  # degrees, not wrapped
    speed: float = 0.0  # m/s
    phase: float = 0.0  # radians; a full turn is two steps


def step_length(speed: float) -> float:
    """Metres. People lengthen their steps with the root of their speed: 0.65 m at 1.2 m/s."""
    return 0.6 * math.sqrt(speed)


class Route:
    """Walks and turns. Each takes over from the one before, at the speed that it had."""

    def __init__(self, start: Stance) -> None:
        self._starts = [-math.inf]
        self._plans = [[start]]

    def go(self, waypoints: Sequence[Spot], heading: float | None, t: float, speed: float) -> float:
        """Walks through the waypoints, halts, and turns to `heading`. Returns when that is done."""
        if not 0 < speed < math.inf:
            raise ValueError(f"a walking speed must be above 0 m/s, not {speed}")
        if not all(math.isfinite(value) for spot in waypoints for value in spot):
            raise ValueError(f"waypoints must be finite, not {waypoints}")
        if t < self._starts[-1]:
            raise ValueError(
                f"walks and turns are scripted in time order: {t} s is before {self._starts[-1]} s"
            )
        plan = [self.at(t)]
        for number, waypoint in enumerate(waypoints, start=1):
            is_last = number == len(waypoints)
            while not _has_reached(plan[-1], waypoint, is_last):
                plan.append(_toward(plan[-1], waypoint, speed, is_last))
        while plan[-1].speed > 0:
            plan.append(_advance(plan[-1], 0.0, 0.0))
        while heading is not None and abs(off := _turn_to(heading, plan[-1])) > _FACED:
            plan.append(_advance(plan[-1], off, 0.0))
        self._starts.append(t)
        self._plans.append(plan)
        return t + _STEP * (len(plan) - 1)

    def at(self, t: float) -> Stance:
        """The stance at any time."""
        index = bisect_right(self._starts, t) - 1
        plan = self._plans[index]
        steps = (t - self._starts[index]) / _STEP
        if steps >= len(plan) - 1:
            return plan[-1]
        step, share = divmod(steps, 1)
        pairs = zip(plan[int(step)], plan[int(step) + 1], strict=True)
        return Stance(*(before + share * (after - before) for before, after in pairs))


def bearing(stance: Stance, spot: Spot) -> float:
    """The heading that faces the spot."""
    return math.degrees(math.atan2(spot[1] - stance.y, spot[0] - stance.x))


def _turn_to(heading: float, stance: Stance) -> float:
    return math.remainder(heading - stance.heading, 360)


def _has_reached(stance: Stance, spot: Spot, halting: bool) -> bool:
    distance = math.dist(stance[:2], spot)
    if not halting:
        return distance < _PASSED
    braking_distance = stance.speed**2 / (2 * _ACCELERATION)
    return max(distance, braking_distance) < _ARRIVED


def _toward(stance: Stance, spot: Spot, speed: float, halting: bool) -> Stance:
    off = _turn_to(bearing(stance, spot), stance)
    if halting:
        speed = min(speed, math.sqrt(_ACCELERATION * math.dist(stance[:2], spot)))
    return _advance(stance, off, speed * max(math.cos(math.radians(off)), 0) ** 2)


def _advance(stance: Stance, off: float, wanted_speed: float) -> Stance:
    heading = stance.heading + _STEP * min(max(_TURN_GAIN * off, -_TURN_RATE), _TURN_RATE)
    change = _ACCELERATION * _STEP
    speed = min(max(wanted_speed, stance.speed - change), stance.speed + change)
    distance = speed * _STEP
    return Stance(
        stance.x + distance * math.cos(math.radians(heading)),
        stance.y + distance * math.sin(math.radians(heading)),
        heading,
        speed,
        stance.phase + (math.pi * distance / step_length(speed) if speed else 0.0),
    )
