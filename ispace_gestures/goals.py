"""From a held pointing ray to a goal on the floor, or to the reason why not."""

import math

import numpy as np

from ispace_gestures.history import Sample, mean_ray
from ispace_hand.pointing import floor_hit
from ispace_hand.points import Hand, length, unit
from ispace_hand.scene import Scene

Goal = tuple[float, float]  # metres in the map frame

MAX_RANGE = 5.0  # metres along the floor from the hand
MAX_UNCERTAINTY = 0.5  # metres
_AWAY = np.cos(np.radians(62))  # between the finger and a camera's line of sight
_AIM_ERROR = np.radians(2.0)  # the part of the finder's error that averaging does not remove


class GoalRefusedError(Exception):
    """The message says why."""


def goal_from(samples: list[Sample], hand: Hand, scene: Scene) -> Goal:
    """Where the finger of these samples points on the floor."""
    if scene.on_robot:
        raise GoalRefusedError("the cameras ride on the robot")
    if not hand.measured:
        raise GoalRefusedError("one camera cannot measure the pointing ray")
    if not scene.map_frame:
        raise GoalRefusedError("the calibration does not say where the floor is")
    tip, direction = mean_ray(samples)
    if (unit(tip - scene.cameras) @ direction).max() > _AWAY:
        raise GoalRefusedError("the finger points away from a camera, so the hand hides it")
    origin = scene.to_map(tip)
    hit = floor_hit(origin, scene.camera_to_map[:3, :3] @ direction)
    if hit is None:
        raise GoalRefusedError("the finger points beyond the horizon")
    reach = float(length(hit - origin[:2]))
    if reach > MAX_RANGE:
        raise GoalRefusedError(f"the goal is {reach:.1f} m away, and the limit is {MAX_RANGE:g} m")
    jitter = length(np.array([sample.direction for sample in samples]) - direction).mean()
    error = math.hypot(_AIM_ERROR, jitter / 2, np.mean([sample.aim_error for sample in samples]))
    # At a grazing angle, a small turn of the finger moves the goal a long way.
    uncertainty = error * (reach**2 + origin[2] ** 2) / origin[2]
    if uncertainty > MAX_UNCERTAINTY:
        raise GoalRefusedError(f"the goal is uncertain by {uncertainty:.1f} m; point nearer")
    return float(hit[0]), float(hit[1])
