"""When an open hand, or both arms, mean stop.

Which way the palm faces does not matter: a camera above or beside a person sees their stop
edge-on, and a mistake here must not cost a stop.
"""

import numpy as np

from ispace_hand.frame import finger_directions, finger_reach
from ispace_hand.person import ELBOWS, EYES, HIPS, SHOULDERS, WRISTS, Person
from ispace_hand.pointing import elevation
from ispace_hand.points import TIPS, WRIST, Array, Hand, unit
from ispace_hand.postures import Posture, Postures
from ispace_hand.scene import Scene

STOP_DEGREE = 0.4  # lower than a posture needs, and no other posture can outvote it
_RAISED, _HANGING = 40, -45  # degrees of elevation
# Seconds for which a sign must last where there are people: one reading more. Looking at every
# wrist in a room, the networks misread a hand or a body for one frame every few seconds.
_STEADY = 0.095
_VISIBLE = 0.4  # asked of the elbows, since raised wrists often leave the picture
_UPRIGHT = 0.15  # metres from hips up to shoulders, which somebody who lies down lacks
# The least `finger_reach` of each finger, from the index: 85% of a straight one's. That admits
# 40 degrees at the knuckle and the middle joint, but not the curled finger of `three` or an OK.
_EXTENDED = 0.85 * np.array([1.7, 1.7, 1.7, 1.6])


class Stops:
    """Says which hand or person of each frame says stop."""

    def __init__(self) -> None:
        self._has_begun = False
        # Since when each sign has been shown, by the id of the hand or of the person.
        self._raised_since: dict[int, float] = {}
        self._arms_up_since: dict[int, float] = {}

    def cause(self, frame: Postures, operator: Posture | None, navigated_by: int | None) -> str:
        """The cause of a stop, or "".

        `operator` is the hand that drives, if one does. On the way to a goal, `navigated_by` is
        the id of the person who sent it, or 0 if they cannot be told.

        Idle hands are often open, so other people's must be raised. An operator with a body may
        lower their hand, and on the way to a goal come back with either one.
        """
        scene = frame.scene
        # What the first frame shows, or a photo, may have been shown all along.
        now = frame.t if self._has_begun else -np.inf
        self._has_begun = True
        raised = [each.hand.id for each in frame.postures if is_raised_stop(each, scene)]
        self._raised_since = _since(self._raised_since, raised, now)
        arms_up = [person.id for person in frame.people if _has_arms_up(person, scene)]
        self._arms_up_since = _since(self._arms_up_since, arms_up, now)

        is_lowered = operator and operator.hand.person and _hangs(operator, scene)
        if operator and _is_open(operator) and not is_lowered:
            return "the operator's open hand"
        if any(frame.t - since >= _STEADY for since in self._arms_up_since.values()):
            return "both hands above the head"
        patience = _STEADY if frame.people else 0.0
        if any(frame.t - since >= patience for since in self._raised_since.values()):
            return "a raised open hand"
        for posture in frame.postures if navigated_by is not None else ():
            may_be_theirs = not navigated_by or posture.hand.person in (0, navigated_by)
            if may_be_theirs and _is_open(posture) and not _hangs(posture, scene):
                return "an open hand on the way to the goal"
        return ""


def _since(before: dict[int, float], showing: list[int], t: float) -> dict[int, float]:
    return {key: min(before.get(key, t), t) for key in showing}


def _has_arms_up(person: Person, scene: Scene) -> bool:
    """Whether both wrists are above the eyes. Bodies are readable where hands are not."""
    heights = person.joints @ scene.up
    is_seen = min(person.seen[SHOULDERS].max(), person.seen[ELBOWS].min()) >= _VISIBLE
    is_upright = heights[SHOULDERS].mean() - heights[HIPS].mean() > _UPRIGHT
    return bool(is_seen and is_upright and heights[WRISTS].min() > heights[EYES].mean())


def _hangs(posture: Posture, scene: Scene) -> bool:
    return elevation(_along(posture.hand), scene.up) <= _HANGING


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
