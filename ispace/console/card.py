"""The gesture card: each gesture's steps, with a picture of each posture."""

import base64
from typing import Any

import cv2
import numpy as np

from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.poses import BUILT_IN
from ispace.sim.render import draw_hand
from ispace.vocabulary import STOP_EFFECT, STOP_SHOWN, effect, how_shown
from ispace_fuzzy.taught import Taught
from ispace_gestures.gesturebase import STOP, Step
from ispace_hand.points import BONES, Array
from ispace_hand.postures import STOP_POSTURE
from ispace_vision.geometry.camera import Camera

SIDE, BACKGROUND = 160, (240, 235, 230)  # pixels; BGR
_CAMERA = Camera(np.array([[560.0, 0, SIDE / 2], [0, 560, SIDE / 2], [0, 0, 1]]))
_LEANS = {"not_up": 125, "down": 150}


def gesture_card(profile: Profile) -> list[dict[str, Any]]:
    """Each gesture's name, how it is shown, its effect, and its pictures as BGR images."""
    taught = profile.taught()
    rows = [
        (name, how_shown(each), effect(each), each.steps)
        for name, each in profile.gesturebase().active.items()
    ]
    rows.append((STOP, STOP_SHOWN, STOP_EFFECT, [Step(posture=STOP_POSTURE)]))
    return [
        {
            "name": name,
            "shown": shown,
            "effect": does,
            "pictures": [p for s in steps if (p := _picture(s, taught)) is not None],
        }
        for name, shown, does, steps in rows
    ]


def as_data_url(picture: Array) -> str:
    """The picture as text that an <img> can show."""
    png = cv2.imencode(".png", picture)[1].tobytes()
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _picture(step: Step, taught: Taught) -> Array | None:
    image = np.full((SIDE, SIDE, 3), BACKGROUND, np.uint8)
    if step.posture in taught.postures:
        skeleton = taught.postures[step.posture].skeletons[0]
        pixels = _CAMERA.project(skeleton - skeleton.mean(axis=0) + [0, 0, 0.8]).astype(np.int32)
        cv2.polylines(image, list(pixels[np.array(BONES)]), False, (90, 70, 50), 3, cv2.LINE_AA)
    elif step.posture in BUILT_IN:
        actor = Actor(Person(), np.zeros(3))
        pose = actor.pose(step.posture, _LEANS.get(step.aim, 0))
        skeleton = actor.skeleton_of(pose)
        middle = (skeleton.min(axis=0) + skeleton.max(axis=0)) / 2
        draw_hand(
            image,
            _CAMERA,
            actor.person.hand(pose.angles, np.array([0, 0, 0.8]) - middle, pose.turn),
        )
    else:
        return None
    return image
