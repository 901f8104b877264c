"""Reads swipes and drawn shapes from one hand's index fingertip."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ispace_gestures.history import TIME_TOLERANCE
from ispace_gestures.strokes import best_stroke
from ispace_hand.frame import palm_axes
from ispace_hand.points import INDEX_TIP, TIPS, WRIST, Array, length
from ispace_hand.postures import Posture
from ispace_hand.scene import Scene

SHORTEST, LONGEST = 0.3, 1.8  # seconds that a drawn shape may take
_EVERY = 0.08  # seconds between readings
_SETTLE = 0.45  # seconds without a better reading, after which a movement is over
_REST = 0.5  # seconds after a movement in which the hand's return is not another
_POINTING_SHARE = 0.7
_FINGER_LEADS = 1.35  # the index tip's distance from the wrist, over the ring and little tips'
_SWIPE_SECONDS = 0.3
_SWIPE_SIDEWAYS, _SWIPE_UPRIGHT = (
    0.13,
    0.33,
)  # metres. People lift and drop their hands all the time.
_EDGE_FIRST = 0.35  # what a sweep with the hand's edge counts for, beside one with its flat


@dataclass(frozen=True)
class _Reading:
    name: str
    merit: float  # 1 is just enough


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
        if (skeletons[:, INDEX_TIP, 2] - skeletons[:, WRIST, 2]).mean() > 0.02:
            plane = -plane.conj()
        path = skeletons[:, INDEX_TIP] @ plane
        # A fast hand is too blurred for its posture to be named, so this asks for much less.
        reach = length(skeletons[:, TIPS] - skeletons[:, :1])
        pointing = reach[:, 1] > _FINGER_LEADS * (reach[:, 3] + reach[:, 4]) / 2
        if pointing[recent:].mean() >= 0.5:
            return _stroke(times, path, pointing)
        return _swipe(path[recent:], palm_axes(skeletons[recent:])[0][:, 2] @ plane)


def _swipe(path: Array, normals: Array) -> _Reading | None:
    """A fast sweep of the whole hand."""
    travel = complex(path[-1] - path[0])
    name, far, flat = (
        "swipe_right" if travel.real > 0 else "swipe_left",
        travel.real / _SWIPE_SIDEWAYS,
        normals.real,
    )
    if abs(travel.imag) > abs(travel.real):
        name, far, flat = (
            "swipe_up" if travel.imag > 0 else "swipe_down",
            travel.imag / _SWIPE_UPRIGHT,
            normals.imag,
        )
    merit = abs(far) * min(_EDGE_FIRST + np.abs(flat).mean(), 1)
    return _Reading(name, merit) if merit >= 1 else None


def _stroke(times: Array, path: Array, pointing: Array) -> _Reading | None:
    """A shape drawn with the pointing finger."""
    shares = np.cumsum(pointing[::-1])[::-1] / np.arange(len(times), 0, -1)
    long_enough = times[-1] - times >= SHORTEST - TIME_TOLERANCE
    starts = np.flatnonzero(long_enough & pointing & (shares >= _POINTING_SHARE))
    if not len(starts):
        return None
    name, misfit = best_stroke(path, starts)
    # A circle's lower half passes for a V, so the longer shapes outrank it.
    return _Reading(name, 2 - misfit + (name != "v")) if misfit <= 1 else None
