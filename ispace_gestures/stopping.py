"""When an open hand means stop."""

import numpy as np

from ispace_hand.frame import finger_directions, palm_axes
from ispace_hand.pointing import elevation
from ispace_hand.points import Hand, unit
from ispace_hand.postures import Posture
from ispace_hand.scene import Scene

STOP_DEGREE = 0.4  # lower than a posture needs, and no other posture can outvote it
_FINGERS_UP = 40  # degrees of elevation
_FACING = np.cos(np.radians(65))


def is_open(posture: Posture) -> bool:
    """Whether the hand is open enough to stop the robot, if it is the operator's."""
    return posture.stop_degree >= STOP_DEGREE


def is_raised(hand: Hand, scene: Scene) -> bool:
    """Fingers up, with the flat of the hand to a camera. Idle hands are often open, but hang.

    Either side of the hand counts: which one is the palm depends on a handedness that a camera
    can mistake, and a mistake here must not cost a stop.
    """
    fingers = unit(finger_directions(hand.skeleton)[1:].sum(axis=0))
    normal = palm_axes(hand.skeleton)[0][2]
    facing = np.abs(unit(scene.cameras - hand.centre) @ normal).max()
    return elevation(fingers, scene.up) >= _FINGERS_UP and bool(facing >= _FACING)
