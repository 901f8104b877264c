"""Wires a gesture's steps from one showing: each thing that is shown follows the one before."""

from collections.abc import Iterable
from dataclasses import dataclass

from ispace_gestures.gesturebase import Step
from ispace_gestures.history import FLICKER
from ispace_gestures.movements import LONGEST, MovementReader
from ispace_hand.errors import InputError
from ispace_hand.postures import UNKNOWN, Postures

_MEANT = 0.35  # seconds: a posture shown for less was only passed through
# A showing sets the pace only roughly: these leave room for under half and over double its speed.
_HOLD_SHARE, _GAP_FACTOR = 0.33, 2.5


@dataclass
class _Shown:
    name: str
    start: float
    end: float
    is_movement: bool = False


def steps_shown(frames: Iterable[Postures]) -> list[Step]:
    """The steps that the raised hand showed."""
    shown = _shown(frames)
    if not shown:
        raise InputError(
            f"no known posture was held for {_MEANT} s, and no movement was made. Show it again."
        )
    steps = []
    for before, each in zip([None, *shown], shown, strict=False):
        fields: dict[str, object] = {"movement" if each.is_movement else "posture": each.name}
        if not each.is_movement:
            fields["hold"] = round(min(max(_HOLD_SHARE * (each.end - each.start), 0.15), 1.0), 2)
        if before:
            fields["within"] = round(
                min(max(_GAP_FACTOR * (each.start - before.end) + 0.3, 0.6), 10), 1
            )
        steps.append(Step.model_validate(fields))
    return steps


def _shown(frames: Iterable[Postures]) -> list[_Shown]:
    runs: list[_Shown] = []
    reader = MovementReader()
    for frame in frames:
        posture, t = frame.raised(), frame.t
        if posture and posture.name != UNKNOWN:
            if runs and runs[-1].name == posture.name and t - runs[-1].end <= FLICKER:
                runs[-1].end = t
            else:
                runs.append(_Shown(posture.name, t, t))
        if movement := reader(t, posture, frame.scene):
            # The posture in which a movement is made is no step of its own.
            carried = [run for run in runs if not run.is_movement and run.end >= t - LONGEST / 2]
            runs = [run for run in runs if run not in carried]
            runs.append(_Shown(movement, carried[0].start if carried else t, t, True))
    steps: list[_Shown] = []
    for run in runs:
        if (
            not run.is_movement
            and steps
            and steps[-1].is_movement
            and run.start - steps[-1].end <= FLICKER
        ):
            continue
        if run.is_movement or run.end - run.start >= _MEANT:
            if steps and steps[-1].name == run.name and not run.is_movement:
                steps[-1].end = run.end
            else:
                steps.append(run)
    return steps
