"""Finds gestures in what one hand shows.

Each gesture is a chain of units, one per step. A unit fires when its step is shown while the unit
before it is still active, and then stays active for the time that the next step allows.
"""

from dataclasses import dataclass

from ispace_gestures.gesturebase import Gesture
from ispace_gestures.history import FLICKER, TIME_TOLERANCE, History, Sample
from ispace_gestures.movements import LONGEST
from ispace_gestures.steering import Tiller
from ispace_hand.postures import UNKNOWN

_NEVER = -float("inf")


@dataclass(frozen=True)
class Completion:
    """A gesture that has just been completed, and the samples of its last hold."""

    name: str
    gesture: Gesture
    samples: list[Sample]


class _Chain:
    def __init__(self, name: str, gesture: Gesture) -> None:
        self.name, self.gesture = name, gesture
        # For each step, the latest time at which it may begin. The first may begin at any time.
        self.open_until = [float("inf")] + [_NEVER] * (len(gesture.steps) - 1)

    def advance(self, history: History, sample: Sample, movement: str | None) -> Completion | None:
        steps = self.gesture.steps
        for index in reversed(range(len(steps))):
            step = steps[index]
            if step.still and sample.shows(step) and sample.t <= self.open_until[index]:
                # Taking aim is part of the step, however long that takes.
                self.open_until[index] = max(self.open_until[index], sample.t + FLICKER)
            duration = LONGEST if step.movement else step.hold
            if sample.t - duration > self.open_until[index] + TIME_TOLERANCE:
                continue
            made = [sample] if step.movement and movement == step.movement else history.hold(step)
            if made and index + 1 == len(steps):
                return Completion(self.name, self.gesture, made)
            if made:
                if step.posture:  # a unit stays active for as long as its posture is held
                    self.open_until[index] = max(self.open_until[index], sample.t)
                self.open_until[index + 1] = sample.t + steps[index + 1].within
        return None

    def steps_done(self, sample: Sample) -> int:
        """How many steps are behind, while the next one can still follow."""
        for index, step in reversed(list(enumerate(self.gesture.steps))):
            if sample.t <= self.open_until[index] + (step.hold if sample.shows(step) else 0):
                return index
        return 0

    def clear(self) -> None:
        self.open_until[1:] = [_NEVER] * (len(self.open_until) - 1)


class Detector:
    """The gestures of one hand. The longest match wins."""

    def __init__(self, gestures: dict[str, Gesture]) -> None:
        by_length = sorted(gestures.items(), key=lambda entry: -len(entry[1].steps))
        self._chains = [_Chain(name, gesture) for name, gesture in by_length]
        self._tillers = {
            name: Tiller(posture)
            for name, gesture in gestures.items()
            if gesture.action == "steer" and (posture := gesture.steps[-1].posture)
        }
        self._history = History()
        self._sample = Sample(_NEVER)
        self._shown_at = _NEVER
        self._spent: tuple[str, float] | None = None  # a posture to release, and when last seen
        self.current: Completion | None = None  # completed, with its last posture still held

    def __call__(self, sample: Sample, movement: str | None = None) -> Completion | None:
        """Takes the next frame, and returns the gesture that it completes."""
        self._sample = sample
        self._history.add(sample)
        for tiller in self._tillers.values():
            tiller.update(sample)
        self._note_release(sample)
        found = [chain.advance(self._history, sample, movement) for chain in self._chains]
        for completion in found:
            if completion and self._may_complete(completion):
                self._complete(completion)
                return completion
        return None

    @property
    def showing(self) -> Gesture | None:
        """The completed gesture whose last posture is shown in this very frame."""
        shown = self.current and self._sample.shows(self.current.gesture.steps[-1])
        return self.current.gesture if self.current and shown else None

    def progress(self) -> dict[str, tuple[int, int]]:
        """Steps done and steps in all, for each gesture that is under way."""
        done = {chain: chain.steps_done(self._sample) for chain in self._chains}
        return {chain.name: (n, len(chain.gesture.steps)) for chain, n in done.items() if n}

    def _note_release(self, sample: Sample) -> None:
        other = sample.name not in (None, UNKNOWN)
        if self.current and self._lacks_tiller(self.current):
            self.current = None
        if self.current:
            step = self.current.gesture.steps[-1]
            if sample.shows(step):
                self._shown_at = sample.t
            elif sample.t - self._shown_at > FLICKER or (other and sample.name != step.posture):
                self.current = None
        if self._spent:
            posture, seen_at = self._spent
            # A hand that is merely out of sight has not been seen to release anything.
            if sample.name in (posture, None):
                self._spent = posture, sample.t
            elif sample.t - seen_at > FLICKER:
                self._spent = None

    def _lacks_tiller(self, completion: Completion) -> bool:
        tiller = self._tillers.get(completion.name)
        return tiller is not None and not tiller.held

    def _may_complete(self, completion: Completion) -> bool:
        if self._lacks_tiller(completion):
            return False
        steps = completion.gesture.steps
        held = self.current.gesture.steps if self.current else []
        if len(held) >= len(steps) and held[-1].overlaps(steps[-1]):
            return False
        if self._spent and self._spent[0] == steps[-1].posture:
            return False
        # Wait while this may yet turn out to be a later part of a longer gesture.
        return not any(
            step.overlaps(steps[-1])
            for chain in self._chains
            if len(chain.gesture.steps) > len(steps) and (done := chain.steps_done(self._sample))
            for step in chain.gesture.steps[max(done - 1, 1) :]
        )

    def _complete(self, completion: Completion) -> None:
        gesture, t = completion.gesture, self._sample.t
        last = gesture.steps[-1]
        self.current, self._shown_at = completion if last.posture else None, t
        if last.posture and gesture.action not in ("steer", "velocity"):
            self._spent = last.posture, t
        # A gesture uses up its steps, so that they do not also begin another one.
        for chain in self._chains:
            if len(gesture.steps) > 1 or chain.name == completion.name:
                chain.clear()
