"""Plays scenes of simulated people through vision, the tracker and the gestures."""

from dataclasses import dataclass, replace

import numpy as np

from bench import NO_PROFILE
from bench.modelled import modelled_sightings
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.room import Renderer, exposures
from ispace.tracking import RoomTracking
from ispace.vision import Vision
from ispace_gestures.commander import Decision
from ispace_hand.postures import Postures
from ispace_vision.input.frames import Picture

RATE = 15  # Hz


@dataclass(frozen=True)
class Moment:
    t: float
    poses: list
    postures: Postures
    decision: Decision
    shot_at: float  # of the last picture in it, before which nothing could be decided

    def who(self, point):
        """The index of the simulated person nearest to a point of the first camera's frame."""
        place = self.postures.scene.to_map(point)
        return int(np.argmin([np.linalg.norm(pose.position - place) for pose in self.poses]))


def play(room, cast, seconds, seed, pixels=True, rig=None, sensor=None, shots=None):
    """Each moment of the scene. `cast` gives the poses at a time; `rig` may be a wrong one.

    `shots` are the cameras' exposures, where they do not all run at `RATE`.
    """
    pipeline = Pipeline(Profile(NO_PROFILE))
    rig = replace(rig or room.rig, names=room.names)
    see = _from_pixels(room, seed, pipeline, sensor) if pixels else _from_models(room, seed)
    for index, t in shots or exposures(len(room.cameras), RATE, seconds, seed):
        poses = cast(t)
        if hands := see(index, t, poses, rig):
            postures = pipeline.name(hands)
            yield Moment(hands.t, poses, postures, pipeline.commander(postures), t)


def _from_pixels(room, seed, pipeline, sensor):
    renderer, vision = Renderer(room, sensor, seed), Vision(alert=pipeline.armed)
    return lambda index, t, poses, rig: vision.add(
        index, Picture(t, renderer.render(index, poses).image), rig
    )


def _from_models(room, seed):
    tracking, rng = RoomTracking(room.names), np.random.default_rng(seed)

    def see(index, t, poses, rig):
        tracking.gatherer.add(index, t, modelled_sightings(room, index, poses, t, rng), False, "")
        return tracking.hands(rig)

    return see


def cast_of(*characters):
    return lambda t: [character.at(t) for character in characters]


def arms(character, t, rng):
    """Shows `arm` once, unhurried, and returns the time at which it is over."""
    place = rng.choice(["shoulder", "chest"])
    t = character.show("victory", t, place=place) + rng.uniform(0.9, 1.2)
    return character.show("thumb_up", t, place=place, seconds=0.35) + rng.uniform(0.9, 1.2)
