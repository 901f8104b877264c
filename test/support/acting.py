"""A simulated operator for tests that need no pixels."""

from dataclasses import replace

import numpy as np

from ispace.files.placement import read_placement
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.performance import Cue, as_hands, perform
from ispace.sim.studio import SIMULATED_CALIBRATION, TARGET, stereo_rig
from ispace_hand.points import Hand

RIG = stereo_rig(baseline=0.6, meeting_at=0.9, placement=read_placement(SIMULATED_CALIBRATION))
HOME = np.array([0.0, 0.05, 0.9])
ARM = [Cue("victory"), Cue("thumb_up")]


def actor(home=HOME):
    return Actor(Person(), np.array(home))


def pointing_at(x, y, z=0.0):
    return actor().pointing_at(np.linalg.solve(RIG.scene.camera_to_map, [x, y, z, 1])[:3])


GO_TO = [Cue("victory"), Cue(pointing_at(*TARGET), 1.5)]


def acted(cues, rate=30, scene=RIG.scene, by=None):
    return [as_hands(shot, scene) for shot in perform(by or actor(), cues, rate)]


def with_other(frames, others, since=0.0, offset=lambda t: (0.4, 0, 0.3)):
    """Adds a second person's hand, which shows `others` from the time `since`."""
    first = next(index for index, frame in enumerate(frames) if frame.t >= since)
    added = [
        replace(frame, hands=(*frame.hands, Hand(2, other.hands[0].skeleton + offset(frame.t))))
        for frame, other in zip(frames[first:], acted(others), strict=False)
    ]
    return frames[:first] + added


def decided(pipeline, frames):
    return [pipeline(frame) for frame in frames]


def gestures_of(decisions):
    return [decision.gesture for decision in decisions if decision.gesture]


def moves(decisions):
    return any(decision.velocity != (0, 0) or decision.goal for decision in decisions)
