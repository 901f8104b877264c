"""Keeps a mirror's image of somebody from becoming the operator."""

from collections.abc import Iterable

import numpy as np

from ispace_gestures.hand_states import HandState
from ispace_hand.person import WRISTS
from ispace_hand.points import Array, Hand, length
from ispace_hand.postures import Postures
from ispace_hand.scene import Scene

# The factor by which one of two hands must be further: where distances are measured, and where one
# camera guesses them from a size, which a thumb up can put a quarter off.
_CLEARLY_MEASURED, _CLEARLY_GUESSED = 1.08, 1.4
_ALIKE = 0.15  # metres between the heights of a wrist and of its reflection
_TOGETHER = 1.0  # seconds within which two hands' gestures are one and its reflection


def may_be_a_reflection(state: HandState, hands: Iterable[HandState], frame: Postures) -> bool:
    """Whether another hand makes the gesture that this one has completed, and may be the nearer.

    A mirror's hand would steer the wrong way. By way of the mirror, it is always the further one.
    """
    assert state.completed and state.trail.posture
    distance = _distance(state.trail.hand.centre, frame.scene)
    for other in hands:
        if other is state or other.trail.posture is None:
            continue
        is_in_step = (
            other.trail.posture.name == state.trail.posture.name
            or state.completed.name in other.detector.progress()
            or frame.t - other.arm_shown_at < _TOGETHER
        )
        person = state.trail.hand.person
        is_their_own = person and other.trail.hand.person == person
        margin = _margin(state.trail.hand.measured and other.trail.hand.measured)
        if not other.may_command:  # it may be a stray sight of this very hand
            margin = 1 / _CLEARLY_MEASURED**3
        is_nearer = _distance(other.trail.hand.centre, frame.scene) < margin * distance
        if is_in_step and is_nearer and not is_their_own:
            return True
    return _has_mirrored_body(state.trail.hand, frame)


def _has_mirrored_body(hand: Hand, frame: Postures) -> bool:
    """Whether somebody no further away holds up the other arm alike, with a hand that is unread."""
    own = next((person for person in frame.people if person.id == hand.person), None)
    if own is None:
        return False
    scene, read = frame.scene, {(each.hand.person, each.hand.side) for each in frame.postures}
    for other in frame.people:
        if other is own or (other.id, 1 - hand.side) in read or other.measured < own.measured:
            continue
        heights = (own.joints[WRISTS] - other.joints[WRISTS[::-1]]) @ scene.up
        is_nearer = _distance(other.position, scene) < _margin(own.measured) * _distance(
            own.position, scene
        )
        if is_nearer and other.seen.any() and np.abs(heights).max() < _ALIKE:
            return True
    return False


def _margin(is_measured: bool) -> float:
    return _CLEARLY_MEASURED if is_measured else _CLEARLY_GUESSED


def _distance(point: Array, scene: Scene) -> float:
    return float(length(point - scene.cameras).mean())
