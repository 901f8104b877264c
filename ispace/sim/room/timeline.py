"""Things that vary with time, and can be read at any time in any order."""

from bisect import bisect_right
from typing import Generic, TypeVar

import numpy as np

from ispace.sim.room.kinematics import ease
from ispace_hand.points import Array

Value = TypeVar("Value")


class Timeline(Generic[Value]):
    """Values that take over from each other gradually."""

    def __init__(self, first: Value) -> None:
        self._starts = [-np.inf]
        self._changes = [(first, 0.0)]

    def change(self, value: Value, t: float, seconds: float) -> float:
        """Begins a change at `t`, and returns when it is complete. A repeat changes nothing."""
        index = bisect_right(self._starts, t)
        present, its_seconds = self._changes[index - 1]
        if present == value:
            return max(t, self._starts[index - 1] + its_seconds)
        self._starts.insert(index, t)
        self._changes.insert(index, (value, seconds))
        return t + seconds

    def at(self, t: float) -> list[tuple[Value, float]]:
        """The values in force, newest first, with weights that add up to 1."""
        mixture = []
        remaining = 1.0
        index = bisect_right(self._starts, t)
        while remaining > 0:
            index -= 1
            value, seconds = self._changes[index]
            share = ease((t - self._starts[index]) / seconds) if seconds else 1.0
            mixture.append((value, remaining * share))
            remaining *= 1 - share
        return mixture


class Wobble:
    """Smooth random signals, each with a standard deviation of about 1."""

    _WAVES = 3

    def __init__(self, rng: np.random.Generator, signals: int, hertz: float) -> None:
        shape = (signals, self._WAVES)
        self._rates = 2 * np.pi * hertz * rng.uniform(0.4, 1.6, shape)
        self._phases = rng.uniform(0, 2 * np.pi, shape)
        self._weights = np.full(self._WAVES, np.sqrt(2 / self._WAVES))

    def at(self, t: float) -> Array:
        """Their values, (signals,)."""
        return np.asarray(np.sin(self._rates * t + self._phases) @ self._weights)
