"""From a leaning finger to a velocity, within the limits."""

import math

from ispace_gestures.gesturebase import Gesture, Limits
from ispace_hand.pointing import pointing_ray
from ispace_hand.points import Hand
from ispace_hand.scene import Scene

Velocity = tuple[float, float]  # m/s forward, rad/s counter-clockwise
STILL: Velocity = (0.0, 0.0)

KEEP_AWAY = 0.8  # metres between the operator and cameras that ride on the robot
_UPRIGHT, _LEVEL = 12.0, 72.0  # degrees of lean that still count as each
_READABLE = 0.5  # a finger aimed within 30 degrees of the camera has no clear lean


def wanted_velocity(gesture: Gesture, hand: Hand, scene: Scene, limits: Limits) -> Velocity:
    """What the gesture asks for while this hand shows it."""
    linear, angular = STILL
    if gesture.action == "velocity":
        linear, angular = gesture.linear, gesture.angular
    elif gesture.action == "steer":
        forward, left = _steering(hand, scene)
        linear, angular = forward * limits.linear, left * limits.angular
    if scene.on_robot and _closes_in(linear, hand, scene):
        linear = 0.0
    return linear, angular


def _steering(hand: Hand, scene: Scene) -> tuple[float, float]:
    _, finger = pointing_ray(hand.skeleton)
    sideways, upward = -float(finger @ scene.operators_right), float(finger @ scene.up)
    if math.hypot(sideways, upward) < _READABLE:
        return STILL
    lean = math.degrees(math.atan2(sideways, upward))
    turn = min(max((abs(lean) - _UPRIGHT) / (_LEVEL - _UPRIGHT), 0.0), 1.0)
    return 1 - turn * turn, math.copysign(turn, lean) + 0.0


def _closes_in(linear: float, hand: Hand, scene: Scene) -> bool:
    """Whether this speed takes cameras on the robot toward a hand that is too near already."""
    ahead, left, _ = scene.camera_to_map[:3, :3] @ hand.centre  # along the robot's axes
    # An average hand size puts a small hand up to a quarter too far away.
    distance = math.hypot(ahead, left) * (1.0 if hand.measured else 0.75)
    return distance < KEEP_AWAY and bool(linear * ahead > 0)


def ramped(previous: Velocity, wanted: Velocity, seconds: float, limits: Limits) -> Velocity:
    """Speeds up no faster than the limits allow. Slowing down is never delayed."""
    seconds = seconds if seconds > 0 else 0.0
    return (
        _ramp(previous[0], wanted[0], limits.linear_acceleration * seconds, limits.linear),
        _ramp(previous[1], wanted[1], limits.angular_acceleration * seconds, limits.angular),
    )


def _ramp(previous: float, wanted: float, step: float, limit: float) -> float:
    start = abs(previous) if previous * wanted > 0 else 0.0
    return math.copysign(min(abs(wanted), start + step, limit), wanted) + 0.0
