"""Clips as lists of decoded frames."""

from dataclasses import replace
from itertools import islice

import numpy as np

from bench import DATA
from ispace.files.media import Video, in_step
from ispace.files.rooms import pair_room
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.performance import Cue, as_frame, perform
from ispace.sim.studio import Studio, stereo_rig
from ispace_vision.input.optics import Optics
from ispace_vision.input.room import Medium


def video_clip(paths, calibration=None, limit=None):
    optics = Optics(pair_room(paths, Medium.FILE, calibration))
    frames = in_step([Video(path) for path in paths])
    return [optics.frame(t, images) for t, images in islice(frames, limit)]


def desk():
    folder = DATA / "stereo_desk"
    return video_clip([folder / "left.mp4", folder / "right.mp4"], folder / "calibration")


def room():
    return video_clip([DATA / "bystanders" / "room.mp4"])


def simulated(size, hands=1, plain=False):
    """Ten seconds at 30 Hz of an operator who arms and steers, and maybe of an idle second hand."""
    rng = np.random.default_rng(0)
    operator = Actor(Person.random(rng), np.array([0.06, 0.05, 0.9]), rng)
    other = Actor(Person.random(rng), np.array([-0.25, 0.12, 1.3]), rng)
    steering = [Cue(operator.pose("point", lean), 0.7, 0.5) for lean in (0, 40, -30, 80, 0)]
    cues = [Cue("victory"), Cue("thumb_up"), *steering, Cue("three", 1.0), Cue("fist", 0.4)]
    idling = [Cue(other.pose("fist", lean), 1.0, 1.0) for lean in (0, 20, -15, 10, -20, 0)]
    studio = Studio(stereo_rig(size, 0.12), plain=plain)
    shots = zip(perform(operator, cues), perform(other, idling), strict=False)
    return [
        as_frame(replace(a, figures=[*a.figures, *b.figures][:hands]), studio) for a, b in shots
    ]
