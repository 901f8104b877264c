"""Makes recordings for tests."""

from itertools import islice

from ispace.files.bag_writer import writing_bag
from ispace.files.calibration import read_calibration
from ispace.files.media import Video, in_step
from ispace.files.tracks import TrackRow, TrackWriter
from ispace_vision.intake import Intake


def desk_frames(data, start, stop):
    folder = data / "stereo_desk"
    intake = Intake(read_calibration(folder / "calibration"), 2)
    pairs = in_step([Video(folder / "left.mp4"), Video(folder / "right.mp4")])
    return [intake.frame(t, images) for t, images in islice(pairs, start, stop)]


def write_bag(path, frames, storage="mcap"):
    with writing_bag(path, storage) as bag:
        for frame in frames:
            bag.begin(frame.t)
            bag.frame(frame)


def write_track(path, frames, label="", person=""):
    """Writes a sequence of Hands."""
    with path.open("w", newline="") as file:
        writer = TrackWriter(file)
        for frame in frames:
            skeleton = frame.hands[0].skeleton if frame.hands else None
            writer.write(TrackRow(frame.t, skeleton, label, person))
    return path
