"""Reads our ROS messages into plain values. It works on rclpy's messages and on a bag's alike.

A bag keeps the definitions that it was recorded with, so fields that came later may be absent.
"""

from typing import Any

import numpy as np

from ispace_hand.person import Person
from ispace_hand.points import Array, Hand
from ispace_hand.scene import Hands, Scene
from ispace_hand.stamps import stamp_of


def read_points(points: Any) -> Array:
    """(n, 3) from geometry_msgs/Points."""
    return np.array([(point.x, point.y, point.z) for point in points]).reshape(-1, 3)


def read_hand(message: Any) -> Hand:
    """From an ispace_msgs/Hand."""
    skeleton = read_points([message.wrist, *message.points])
    return Hand(
        message.id,
        skeleton,
        message.measured,
        message.aim_error,
        tuple(map(bool, message.inferred)),
        getattr(message, "person", 0),
        getattr(message, "side", 0),
    )


def read_person(message: Any) -> Person:
    """From an ispace_msgs/Person."""
    return Person(message.id, read_points(message.joints), np.array(message.seen), message.measured)


def read_scene(message: Any) -> Scene:
    """From an ispace_msgs/Scene. One that was left empty means one level camera."""
    if not len(message.cameras):
        return Scene()
    pose = np.reshape(message.camera_to_map, (4, 4))
    return Scene(read_points(message.cameras), pose, message.map_frame, message.on_robot)


def read_hands(message: Any, hands: Any) -> Hands:
    """From any message with a header, a scene and a fault, and the Hand messages in it."""
    seen = tuple(read_hand(hand) for hand in hands)
    return Hands(
        stamp_of(message),
        seen,
        read_scene(message.scene),
        message.fault,
        people=tuple(read_person(person) for person in getattr(message, "people", ())),
        outages=tuple(getattr(message, "outages", ())),
    )
