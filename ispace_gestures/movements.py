"""Reads swipes and drawn shapes from one hand's index fingertip."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ispace_gestures.history import TIME_TOLERANCE
from ispace_gestures.strokes import best_stroke
from ispace_hand.frame import palm_axes
from ispace_hand.points import INDEX_TIP, WRIST, Array
from ispace_hand.postures import Posture
from ispace_hand.scene import Scene

SHORTEST, LONGEST = 0.3, 1.8  # seconds that a drawn shape may take
_EVERY = 0.06  # seconds between readings
_SETTLE = 0.3  # seconds without a better reading, after which a movement is over
_REST = 0.5  # seconds after a movement in which the hand's return is not another
_MISFIT = {"circle_cw": 0.3, "circle_ccw": 0.3, "v": 0.3, "cross": 0.4}
_POINTING_SHARE = 0.3  # a fast finger is often unrecognised
_SWIPE_SECONDS, _SWIPE_SIDEWAYS, _SWIPE_UPRIGHT = 0.3, 0.16, 0.25  # s, m, m
_PALM_LEADING = 0.6  # cosine between the palm's normal and the swipe
_OPEN_DEGREE = 0.1


@dataclass(frozen=True)
class _Reading:
    name: str
    merit: float  # 1 is just enough
    start: float


class MovementReader:
    """Directions are the operator's own: `swipe_left` goes toward their left."""

    def __init__(self) -> None:
        self._times: deque[float] = deque()
        self._postures: deque[Posture] = deque()
        self._best: _Reading | None = None
        self._read_at = self._best_at = self._resting_until = -math.inf

    def __call__(self, t: float, posture: Posture | None, scene: Scene) -> str | None:
        """Takes the next frame, and returns the movement that has just ended."""
        if posture and t >= self._resting_until:
            self._times.append(t)
            self._postures.append(posture)
            while t - self._times[0] > LONGEST:
                self._times.popleft()
                self._postures.popleft()
            if t - self._read_at >= _EVERY - TIME_TOLERANCE:
                self._read_at = t
                self._consider(self._read(scene), t)
        if self._best is None or t - self._best_at < _SETTLE - TIME_TOLERANCE:
            return None
        name, self._best, self._resting_until = self._best.name, None, t + _REST
        self._times.clear()
        self._postures.clear()
        return name

    def _consider(self, reading: _Reading | None, t: float) -> None:
        best = self._best
        if reading and (best is None or reading.merit > best.merit):
            self._best, self._best_at = reading, t

    def _read(self, scene: Scene) -> _Reading | None:
        times, postures = np.array(self._times), self._postures
        recent = min(
            int(np.searchsorted(times, times[-1] - _SWIPE_SECONDS - TIME_TOLERANCE)), len(times) - 1
        )
        ends = (
            postures[i].hand.skeleton[INDEX_TIP] for i in (recent, (recent + len(times)) // 2, -1)
        )
        if sum(math.dist(*pair) for pair in pairwise(ends)) < 0.05:  # at rest, as it mostly is
            return None
        skeletons = np.array([posture.hand.skeleton for posture in postures])
        plane = scene.operators_right + 1j * scene.up
        # Fingers that lead away from the cameras belong to somebody whose back is to them.
        if (skeletons[recent:, INDEX_TIP, 2] - skeletons[recent:, WRIST, 2]).mean() > 0.02:
            plane = -plane.conj()
        path = skeletons[:, INDEX_TIP] @ plane
        pointing = np.array([posture.name == "point" for posture in postures])
        opened = np.mean(
            [postures[i].stop_degree > _OPEN_DEGREE for i in range(recent, len(times))]
        )
        if opened >= 0.5:
            return _swipe(
                times[recent:], path[recent:], palm_axes(skeletons[recent:])[0][:, 2] @ plane
            )
        return _stroke(times, path, pointing)


def _swipe(times: Array, path: Array, normals: Array) -> _Reading | None:
    """A fast, straight sweep of the open hand, flat side first."""
    travel = complex(path[-1] - path[0])
    if abs(travel.real) >= abs(travel.imag):
        name, merit = (
            ("swipe_right" if travel.real > 0 else "swipe_left"),
            abs(travel.real) / _SWIPE_SIDEWAYS,
        )
        leading = np.abs(normals.real).mean()
    else:
        name, merit = (
            ("swipe_up" if travel.imag > 0 else "swipe_down"),
            abs(travel.imag) / _SWIPE_UPRIGHT,
        )
        leading = np.abs(normals.imag).mean()
    return _Reading(name, merit, times[0]) if merit >= 1 and leading >= _PALM_LEADING else None


def _stroke(times: Array, path: Array, pointing: Array) -> _Reading | None:
    """A shape drawn with the pointing finger."""
    shares = np.cumsum(pointing[::-1])[::-1] / np.arange(len(times), 0, -1)
    starts = np.flatnonzero(
        (times[-1] - times >= SHORTEST - TIME_TOLERANCE) & (shares >= _POINTING_SHARE)
    )
    if not len(starts):
        return None
    name, misfit, start = best_stroke(path, starts)
    # A circle's lower half passes for a V, so the longer shapes outrank it.
    merit = 2 - misfit / _MISFIT[name] + (name != "v")
    return _Reading(name, merit, times[start]) if misfit <= _MISFIT[name] else None
