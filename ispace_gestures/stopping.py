"""When an open hand means stop.

Which way the palm faces does not matter: a camera above or beside a person sees their stop
edge-on, and a mistake here must not cost a stop.
"""

import numpy as np

from ispace_hand.frame import finger_directions, finger_reach
from ispace_hand.pointing import elevation
from ispace_hand.points import TIPS, WRIST, Array, Hand, unit
from ispace_hand.postures import Posture, Postures
from ispace_hand.scene import Scene

STOP_DEGREE = 0.4  # lower than a posture needs, and no other posture can outvote it
_RAISED, _HANGING = 40, -45  # degrees of elevation
# The least `finger_reach` of each finger, from the index: 85% of a straight one's. That admits
# 40 degrees at the knuckle and the middle joint, but not the curled finger of `three` or an OK.
_EXTENDED = 0.85 * np.array([1.7, 1.7, 1.7, 1.6])


def stop_cause(frame: Postures, operator: Posture | None, navigating: bool) -> str:
    """Which hand of the frame says stop, or "". `operator` is the hand that drives, if one does.

    Idle hands are often open, so other people's must be raised. On the way to a goal the
    operator lowers their hand and may come back with either, so any open hand could be theirs.
    """
    if operator and _is_open(operator):
        return "the operator's open hand"
    if any(is_raised_stop(posture, frame.scene) for posture in frame.postures):
        return "a raised open hand"
    if navigating and any(
        _is_open(posture) and elevation(_along(posture.hand), frame.scene.up) > _HANGING
        for posture in frame.postures
    ):
        return "an open hand on the way to the goal"
    return ""


def is_raised_stop(posture: Posture, scene: Scene) -> bool:
    """Whether the hand is held up with its four fingers more or less straight.

    The thumb is left out, since people tuck it in and finders guess at one that is hidden.
    """
    extended = bool((finger_reach(posture.hand.skeleton)[1:] >= _EXTENDED).all())
    return (extended or _is_open(posture)) and _rise(posture.hand, scene) >= _RAISED


def _is_open(posture: Posture) -> bool:
    return posture.stop_degree >= STOP_DEGREE


def _rise(hand: Hand, scene: Scene) -> float:
    """Degrees above level of the fingers or of the whole hand, whichever is higher."""
    fingers = unit(finger_directions(hand.skeleton)[1:].sum(axis=0))
    return max(elevation(fingers, scene.up), elevation(_along(hand), scene.up))


def _along(hand: Hand) -> Array:
    """The unit vector from the wrist to the four fingertips."""
    return unit(hand.skeleton[TIPS][1:].mean(axis=0) - hand.skeleton[WRIST])
