"""Refuses a GestureBase whose gestures are each sound, but cannot work together."""

from collections.abc import Collection
from itertools import permutations

from ispace_gestures.gesturebase import Gesture, GestureBase
from ispace_hand.errors import InputError
from ispace_hand.postures import STOP_POSTURE


def check_gestures(base: GestureBase, postures: Collection[str]) -> None:
    """Raises an InputError that names the first gesture at fault."""
    gestures = base.active
    for name, gesture in gestures.items():
        for step in gesture.steps:
            if step.posture and step.posture not in postures:
                raise InputError(
                    f"gesture {name!r} uses the unknown posture {step.posture!r}. "
                    "`ispace postures` lists the known ones."
                )
            if step.posture == STOP_POSTURE and gesture.action != "event":
                raise InputError(
                    f"gesture {name!r} uses {STOP_POSTURE}, which always means stop. Use another."
                )
        if abs(gesture.linear) > base.limits.linear or abs(gesture.angular) > base.limits.angular:
            raise InputError(f"gesture {name!r} is faster than `limits` allow. Change either.")
    if not any(gesture.action == "arm" for gesture in gestures.values()):
        raise InputError("no gesture has `action: arm`, so nothing could move the robot. Add one.")
    for (name, gesture), (other_name, other) in permutations(gestures.items(), 2):
        if _begins(gesture, other):
            raise InputError(
                f"gestures {name!r} and {other_name!r} are ambiguous: showing {other_name!r} "
                f"begins by showing all of {name!r}. Change a step of either."
            )


def _begins(gesture: Gesture, other: Gesture) -> bool:
    """Whether `gesture` would complete on the way to `other`, where that does harm."""
    if len(gesture.steps) > len(other.steps):
        return False
    if len(gesture.steps) < len(other.steps) and gesture.action == "event":
        return False
    return all(
        ours.overlaps(theirs) for ours, theirs in zip(gesture.steps, other.steps, strict=False)
    )
