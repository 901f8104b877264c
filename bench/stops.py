"""Both sides of the stop gesture: raised hands that are seen, and stops that nobody meant."""

from dataclasses import dataclass

import numpy as np

from bench import DATA, NO_PROFILE, print_table, tracks
from ispace.files.media import photos_in, read_photo
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.figure import Person, turned
from ispace.sim.performance import Shot, as_frame, as_hands
from ispace.sim.poses import posture_angles
from ispace.sim.studio import Studio, stereo_rig
from ispace.sources import SourceOptions, moments
from ispace.vision import Vision
from ispace_gestures.commander import Commander
from ispace_hand.scene import LEVEL
from ispace_vision.geometry.rig import Placement

PROFILE = Profile(NO_PROFILE)
GESTURES = PROFILE.gesturebase()
RATE, EMPTY, SHOWN = 30, 6, 12  # Hz; frames of an empty room, and then of the hand: 0.4 s


@dataclass(frozen=True)
class Raising:
    """A way to raise a hand, and to see it. Angles are in degrees."""

    posture: str = "open_hand"
    bends: tuple = ()  # of every finger's joints, from the knuckle
    twist: float = 0  # about the forearm, away from facing the cameras
    pitch: float = 0  # of the cameras, downward


RAISINGS = {
    "Flat to the cameras": Raising(),
    "Side-on": Raising(twist=90),
    "Thumb tucked in": Raising(posture="four"),
    "Knuckles bent 40°": Raising(bends=(40,)),
    "Knuckles and middle joints bent 40°": Raising(bends=(40, 40)),
    "Cameras look down by 60°": Raising(pitch=60),
    "Cameras look straight down": Raising(pitch=90),
}


def sees(raising, seed, pixels):
    """Whether a simulated person who raises a hand in this way stops the robot."""
    rng = np.random.default_rng(seed)
    to_optical = turned(tilt=raising.pitch)  # from the frame of a level camera
    camera_to_map = LEVEL.copy()
    camera_to_map[:3, :3] = LEVEL[:3, :3] @ to_optical.T
    rig = stereo_rig(baseline=0.12, placement=Placement(camera_to_map))
    angles = posture_angles(raising.posture, rng)
    angles[1:, 1 : 1 + len(raising.bends)] = raising.bends
    lean, tilt, twist = rng.normal(0, (8, 8, 12))
    wrist = rng.uniform((-0.3, -0.15, 1.0), (0.3, 0.25, 1.6))
    turn = to_optical @ turned(lean, tilt, raising.twist + twist)
    figure = Person.random(rng).hand(angles, wrist, turn)
    shots = [Shot(index / RATE, 0, [figure] * (index >= EMPTY)) for index in range(EMPTY + SHOWN)]
    if pixels:
        vision, studio = Vision(alert=lambda: True), Studio(rig, seed)
        frames = (vision(as_frame(shot, studio)) for shot in shots)
    else:
        frames = [as_hands(shots[-1], rig.scene)]
    pipeline = Pipeline(PROFILE)
    return any(pipeline(frame).gesture == "stop" for frame in frames)


def simulated_rows(trials):
    for name, raising in RAISINGS.items():
        seen = [
            sum(sees(raising, seed, pixels) for seed in range(trials)) for pixels in (False, True)
        ]
        yield name, trials, *seen


def shows_stop(postures):
    return Commander(GESTURES)(postures).gesture == "stop"


def stops_in_video(path):
    """For each frame, whether it shows a stop."""
    pipeline = Pipeline(PROFILE)
    return [shows_stop(pipeline.name(moment.hands)) for moment in moments([path], SourceOptions())]


def stops_in_photos(paths):
    pipeline, vision = Pipeline(PROFILE), Vision()
    return [shows_stop(pipeline.name(vision.in_photo(read_photo(path)))) for path in paths]


def stops_in_tracks():
    """The same at 10 Hz, outside the labelled stretches, where the hand idles or travels."""
    for name, frames in tracks.named_tracks().items():
        idle = np.ones(len(frames), bool)
        for sequence, _, first, last in tracks.stretches():
            if sequence == name:  # a second either side, to raise and lower the hand
                idle[max(first - tracks.RATE, 0) : last + tracks.RATE] = False
        yield from (shows_stop(frames[index]) for index in np.flatnonzero(idle)[::5])


def real_sets():
    for folder in ("lab/near", "photos"):
        paths = [path for path in photos_in(DATA / folder) if not path.name.startswith("four")]
        opened = [path for path in paths if path.parent.name == "open_hand"]
        yield f"{folder}, open hands", True, stops_in_photos(opened)
        yield f"{folder}, other postures", False, stops_in_photos(set(paths) - set(opened))
    yield "photos, thumb tucked in", True, stops_in_photos(DATA.glob("photos/*/none/four*"))
    for path in sorted(DATA.glob("webcam/a/open_hand*.mp4")):
        yield path.relative_to(DATA), True, stops_in_video(path)
    yield "bystanders/room.mp4", False, stops_in_video(DATA / "bystanders" / "room.mp4")
    yield "tracks, between gestures", False, list(stops_in_tracks())


def main():
    print_table(["Simulated", "People", "Seen in 3D hands", "From pixels"], simulated_rows(60))
    rows = ((name, meant, len(stops), sum(stops)) for name, meant, stops in real_sets())
    print_table(["Real", "Means stop", "Frames", "Stops"], rows)


if __name__ == "__main__":
    main()
