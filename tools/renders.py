"""Rendered hands to train on: each as it really is, and as the finder reports it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from ispace.sim.figure import Figure, Person, turned
from ispace.sim.render import draw_hand
from ispace.sim.studio import stereo_rig
from ispace_hand.points import SKELETON_LANDMARKS, Array, length
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.stereo import Match, View
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.new_hands import settle
from ispace_vision.tracking.fusion import HandFit, view_of

_SIDE = 200  # pixels
# Palm lengths of error at any landmark, past which the network saw another posture altogether.
# Learning from those would only teach the CFNNs to doubt every hand.
_MISREAD = 0.35


def through_the_finder(
    networks: Networks, poses: Iterable[Array], rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Renders each pose, and yields its true skeleton with each one that the finder would report:
    from one camera, and from both."""
    for angles in poses:
        distance = rng.uniform(0.45, 2.0)
        focal = distance * rng.uniform(300, 650)
        matrix = np.array([[focal, 0, _SIDE / 2], [0, focal, _SIDE / 2], [0, 0, 1]])
        baseline = distance * np.exp(rng.uniform(np.log(0.04), np.log(1.1)))
        rig = stereo_rig((_SIDE, _SIDE), baseline, meeting_at=distance)
        twist = rng.choice([0, 180], p=[0.6, 0.4]) + rng.normal(0, 45)
        turn = turned(rng.uniform(-180, 180), rng.normal(0, 25), twist)
        figure = Person.random(rng).hand(
            angles, np.array([0, 0, distance]) + turn @ [0, 0.075, 0], turn
        )
        seen = [
            _view(networks, replace(camera, matrix=matrix), figure, rng) for camera in rig.cameras
        ]
        views = [view for view in seen if view]
        fits = [HandFit().from_one(view) for view in views[:1]]
        if len(views) == 2 and (match := Match.of(*views)).is_hand:
            fits.append(HandFit().from_several(views, match))
        yield from ((figure.skeleton, fit[SKELETON_LANDMARKS]) for fit in fits)


def _view(
    networks: Networks, camera: Camera, figure: Figure, rng: np.random.Generator
) -> View | None:
    pixels = camera.project(figure.landmarks)
    image = photograph(camera, [figure], (_SIDE, _SIDE), rng)
    sighting = settle(networks, image, Crop.around_landmarks(pixels))
    palm = camera.focal * figure.person.palm / camera.to_own_frame(figure.landmarks[9])[2]
    if sighting is None or length(sighting.pixels - pixels).max() > _MISREAD * palm:
        return None
    return view_of(camera, sighting)


def photograph(
    camera: Camera, figures: Sequence[Figure], size: tuple[int, int], rng: np.random.Generator
) -> Array:
    """The hands before a random blotchy background, under a random lamp, slightly out of focus."""
    blotches = rng.normal(rng.uniform(50, 210), 35, (6, 6, 1)) + rng.normal(0, 18, (6, 6, 3))
    image = cv2.resize(blotches.clip(0, 255).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)
    light = np.array([rng.normal(0, 0.5), rng.normal(-0.3, 0.4), -1])
    for figure in figures:
        draw_hand(image, camera, figure, light)
    return cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 1.2))
