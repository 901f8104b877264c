"""The postures and gestures of a profile, in words."""

from collections.abc import Iterator

from ispace_fuzzy.features import GROUPS
from ispace_fuzzy.modelbase import ANY, ModelBase, in_words
from ispace_gestures.gesturebase import Gesture, GestureBase, Step
from ispace_hand.points import FINGERS

STOP_SHOWN = "the operator's open_hand, anybody's raised hand, or both hands above the head"
STOP_EFFECT = "stops at once, cancels every goal and disarms"

_GAPS = ("thumb", "index-middle", "middle-ring", "ring-little")
_EFFECTS = {
    "arm": "this hand becomes the operator",
    "steer": "begin upright, which is forward; leaning turns",
    "goal": "a goal where the finger points at the floor",
    "event": "only an event on ispace/gesture",
}


def describe_postures(base: ModelBase) -> Iterator[str]:
    """Lines that list each variant's features, leaving out those that may be anything."""
    for name, variants in base.postures.items():
        for index, variant in enumerate(variants):
            yield f"  {name}" if index == 0 else "   or"
            for group, features in GROUPS.items():
                parts = zip(
                    _GAPS if group == "spread" else FINGERS, variant.ranges[features], strict=True
                )
                if words := [f"{part} {in_words(ends)}" for part, ends in parts if ends != ANY]:
                    yield f"    {group}: {', '.join(words)}"
            for finger, direction in variant.direction.items():
                yield f"    direction: {finger} {direction}"


def describe_gestures(base: GestureBase) -> Iterator[str]:
    """Lines that say how each gesture is shown and what it does."""
    for name, gesture in base.active.items():
        yield f"  {name}: {how_shown(gesture)} -> {effect(gesture)}"
    yield f"  stop: {STOP_SHOWN} -> {STOP_EFFECT}"


def how_shown(gesture: Gesture) -> str:
    """The steps, in order."""
    return ", then ".join(_step(step) for step in gesture.steps)


def effect(gesture: Gesture) -> str:
    """What the gesture does."""
    return _EFFECTS.get(gesture.action, f"{gesture.linear:g} m/s and {gesture.angular:g} rad/s")


def _step(step: Step) -> str:
    aim = "" if step.aim == "any" else f" ({step.aim.replace('_', ' ')})"
    return step.movement or f"{step.posture}{aim}{' still' * step.still} for {step.hold:g} s"
