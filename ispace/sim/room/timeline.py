"""Things that vary with time, and can be read at any time in any order."""

from bisect import bisect_right, insort
from operator import itemgetter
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
        self._repeats: list[tuple[float, Value, float]] = []  # changes to what was so already

    def change(self, value: Value, t: float, seconds: float) -> float:
        """Begins a change at `t`, and returns when it is complete. A repeat changes nothing."""
        index = bisect_right(self._starts, t)
        present, its_seconds = self._changes[index - 1]
        if present == value:
            insort(self._repeats, (t, value, seconds), key=itemgetter(0))
            return max(t, self._starts[index - 1] + its_seconds)
        self._starts.insert(index, t)
        self._changes.insert(index, (value, seconds))
        # What was a repeat may be a change now.
        following = bisect_right(self._repeats, t, key=itemgetter(0))
        if following < len(self._repeats):
            later, repeated, later_seconds = self._repeats.pop(following)
            self.change(repeated, later, later_seconds)
        return t + seconds

    def at(self, t: float) -> list[tuple[Value, float]]:
        """The values in force, newest first, with weights that add up to 1."""
        mixture = []
        remaining = 1.0
        index = bisect_right(self._starts, t)
        while remaining > 1e-9:  # not 0, or rounding could leave a finished change unfinished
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
