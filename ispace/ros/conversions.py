"""Our values as ROS messages, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from std_msgs.msg import Header

from ispace.messages import read_hand, read_hands
from ispace_fuzzy.modeller import HandModels
from ispace_fuzzy.numbers import Triangles
from ispace_hand.person import SHOULDERS, Person
from ispace_hand.points import Array, Hand
from ispace_hand.postures import Posture, Postures
from ispace_hand.scene import Hands, Scene
from ispace_msgs import msg

_POSTURE_FIELDS = ("name", "degree", "stop_degree", "runner_up", "runner_up_degree", "explanation")


def write_points(points: Array) -> list[Any]:
    """geometry_msgs/Points from (n, 3)."""
    return [Point(x=x, y=y, z=z) for x, y, z in points.astype(float).tolist()]


def write_hands(hands: Hands, header: Any, cameras: Sequence[str] = ()) -> Any:
    """An ispace_msgs/Hands, of a frame that was made from the named cameras' pictures."""
    return msg.Hands(
        header=header,
        scene=write_scene(hands.scene),
        fault=hands.fault,
        hands=[_write_hand(hand) for hand in hands.hands],
        people=[_write_person(person, person.joints, hands.scene) for person in hands.people],
        outages=list(hands.outages),
        cameras=list(cameras),
    )


def write_people(hands: Hands, stamp: Any) -> Any:
    """An ispace_msgs/People, in the room's frame."""
    scene = hands.scene
    people = [_write_person(each, scene.to_map(each.joints), scene) for each in hands.people]
    return msg.People(header=Header(stamp=stamp, frame_id=scene.map_frame or "map"), people=people)


def write_models(models: HandModels, source: Any) -> Any:
    """An ispace_msgs/HandModels that carries forward the Hands message `source`."""
    features = models.features
    rows = zip(source.hands, features.lower, features.peak, features.upper, strict=True)
    return msg.HandModels(
        **_carried(source),
        model_id=models.model_id,
        models=[msg.HandModel(hand=hand, lower=a, peak=b, upper=c) for hand, a, b, c in rows],
    )


def read_models(message: Any) -> HandModels:
    """From an ispace_msgs/HandModels."""
    corners = np.array([(each.lower, each.peak, each.upper) for each in message.models])
    features = Triangles(*corners.reshape(-1, 3, 14).swapaxes(0, 1))
    seen = read_hands(message, [each.hand for each in message.models])
    return HandModels(seen, features, message.model_id)


def write_postures(postures: Postures, source: Any) -> Any:
    """An ispace_msgs/Postures that carries forward the HandModels message `source`."""
    return msg.Postures(
        **_carried(source),
        model_id=postures.model_id,
        postures=[
            msg.Posture(hand=model.hand, **{key: getattr(posture, key) for key in _POSTURE_FIELDS})
            for model, posture in zip(source.models, postures.postures, strict=True)
        ],
    )


def read_postures(message: Any) -> Postures:
    """From an ispace_msgs/Postures."""
    postures = tuple(
        Posture(read_hand(each.hand), **{key: getattr(each, key) for key in _POSTURE_FIELDS})
        for each in message.postures
    )
    seen = read_hands(message, ())
    return Postures(
        seen.t, postures, seen.scene, message.model_id, seen.fault, seen.people, seen.outages
    )


def _carried(source: Any) -> dict[str, Any]:
    return {key: getattr(source, key) for key in ("header", "scene", "fault", "people", "outages")}


def _write_person(person: Person, joints: Array, scene: Scene) -> Any:
    return msg.Person(
        id=int(person.id),
        position=write_points(joints[SHOULDERS].mean(axis=0, keepdims=True))[0],
        heading=person.heading(scene.camera_to_map),
        joints=write_points(joints),
        seen=np.array(person.seen, float),
        measured=bool(person.measured),
    )


def _write_hand(hand: Hand) -> Any:
    wrist, *points = write_points(hand.skeleton)
    return msg.Hand(
        id=hand.id,
        wrist=wrist,
        points=points,
        measured=bool(hand.measured),
        aim_error=hand.aim_error,
        inferred=list(hand.inferred),
        person=int(hand.person),
        side=int(hand.side),
    )


def write_scene(scene: Scene) -> Any:
    """An ispace_msgs/Scene."""
    return msg.Scene(
        map_frame=scene.map_frame,
        camera_to_map=scene.camera_to_map.ravel(),
        cameras=write_points(scene.cameras),
        on_robot=scene.on_robot,
    )
