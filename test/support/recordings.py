"""Makes recordings for tests."""

from itertools import islice, product

import numpy as np

from ispace import topics
from ispace.files.bag_writer import writing_bag
from ispace.files.media import Video, in_step
from ispace.files.rooms import pair_room
from ispace.files.tracks import TrackRow, TrackWriter
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.poses import BUILT_IN
from ispace_vision.input.optics import Optics
from ispace_vision.input.room import Medium
from support.acting import HOME


def desk_frames(data, start, stop):
    folder = data / "stereo_desk"
    optics = Optics(pair_room(topics.IMAGES, Medium.FILE, folder / "calibration"))
    pairs = in_step([Video(folder / "left.mp4"), Video(folder / "right.mp4")])
    return [optics.frame(t, images) for t, images in islice(pairs, start, stop)]


def write_bag(path, frames, storage="mcap"):
    with writing_bag(path, storage) as bag:
        for frame in frames:
            room = pair_room(topics.IMAGES[: len(frame.images)], Medium.TOPIC, None)
            bag.pictures(room, frame.rig, frame.pictures.items())


def write_track(path, frames, label="", person=""):
    """Writes a sequence of Hands."""
    with path.open("w", newline="") as file:
        writer = TrackWriter(file)
        for frame in frames:
            skeleton = frame.hands[0].skeleton if frame.hands else None
            writer.write(TrackRow(frame.t, skeleton, label, person))
    return path


def odd_hand(posture, rng):
    """A skeleton of somebody whose ring and little finger do not fold well."""
    by = Actor(Person.random(rng), HOME, rng)
    pose = by.pose(posture)
    if posture == "victory":
        pose.angles[3:, 1:] = rng.normal((35, 55, 25), 3, (2, 3))
    return by.person.hand(pose.angles, pose.wrist, pose.turn).skeleton


def write_odd_dataset(path, people=4, each=8):
    rng = np.random.default_rng(0)
    with path.open("w", newline="") as file:
        writer = TrackWriter(file)
        for t, (person, posture, _) in enumerate(product(range(people), BUILT_IN, range(each))):
            writer.write(TrackRow(t, odd_hand(posture, rng), posture, f"person {person}"))
    return path
