"""The real stereo recordings: error against the truth, steadiness, and agreement with the peer."""

import csv
import time

import cv2
import numpy as np

from bench import DATA, NO_PROFILE, clips, print_table
from bench.forms import frame_in
from bench.peer import run_peer
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sources import SourceOptions, moments
from ispace.vision import Vision
from ispace_hand.points import BASES, MIDS, SKELETON_LANDMARKS, length
from ispace_vision.skin import SkinModel


def narrow_error():
    """Mean metres from the true 15 points."""
    folder = DATA / "stereo_narrow"
    (moment,) = moments(
        [folder / "left.png", folder / "right.png"], SourceOptions(folder / "calibration")
    )
    truth = np.loadtxt(folder / "truth.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))
    return length(moment.hands.hands[0].points - truth).mean()


def raised_postures(clip, finder="learned"):
    vision, pipeline = Vision(finder), Pipeline(Profile(NO_PROFILE))
    return [pipeline.name(vision(frame)).raised() for frame in clip]


def desk_accuracy(postures):
    with (DATA / "stereo_desk" / "labels.csv").open() as file:
        spans = [
            (int(r["first_frame"]), int(r["last_frame"]), r["posture"])
            for r in csv.DictReader(file)
        ]
    return np.mean(
        [bool(p) and p.name == name for a, b, name in spans for p in postures[a : b + 1]]
    )


def bone_variation(postures):
    """Standard deviation over mean of the base-to-mid length, for the worst finger."""
    bones = np.array(
        [length(p.hand.skeleton[MIDS] - p.hand.skeleton[BASES]) for p in postures if p]
    )
    return (bones.std(axis=0) / bones.mean(axis=0)).max()


def pixels_from_peer(clip, postures):
    """The median distance in each view."""
    theirs = run_peer(clip)[1][:, :, SKELETON_LANDMARKS[1:]]
    gaps = [
        length(
            np.array([camera.project(posture.hand.points) for camera in frame.rig.cameras]) - pixels
        )
        for frame, posture, pixels in zip(clip, postures, theirs, strict=True)
        if posture
    ]
    return np.nanmedian(gaps, axis=(0, 2))


def agreement(clip, postures, encoding):
    """The share of frames whose posture, or lack of one, survives the encoding."""
    others = raised_postures(frame_in(frame, encoding) for frame in clip)
    before, after = ([p and p.hand.measured and p.name for p in ps] for ps in (postures, others))
    return np.mean([a == b for a, b in zip(before, after, strict=True)])


def skin_f1():
    """Over all pixels of all photos."""
    both = either = 0
    for path in sorted((DATA / "skin" / "photos").iterdir()):
        image = cv2.imread(str(path))
        truth = (
            cv2.imread(str(DATA / "skin" / "masks" / f"{path.stem}.png"), cv2.IMREAD_GRAYSCALE)
            > 127
        )
        found = SkinModel.for_photo(image).mask(image) > 0
        both, either = both + 2 * (found & truth).sum(), either + found.sum() + truth.sum()
    return both / either


def contour_milliseconds():
    clip, vision = clips.simulated((640, 480), plain=True), Vision("contour")
    start = time.process_time()
    for frame in clip:
        vision(frame)
    return 1000 * (time.process_time() - start) / len(clip)


def main():
    clip = clips.desk()
    postures = raised_postures(clip)
    rows = [
        ("stereo_narrow: mean error", f"{1000 * narrow_error():.1f} mm"),
        ("stereo_desk: frames with the hand", f"{sum(map(bool, postures))} of {len(clip)}"),
        ("stereo_desk: labelled frames right", f"{desk_accuracy(postures):.1%}"),
        ("stereo_desk: base-to-mid variation, worst finger", f"{bone_variation(postures):.1%}"),
        (
            "stereo_desk: from MediaPipe, left and right",
            "{:.1f} and {:.1f} px".format(*pixels_from_peer(clip, postures)),
        ),
        *(
            (f"stereo_desk: same posture in {form}", f"{agreement(clip, postures, form):.1%}")
            for form in ("yuyv", "jpeg", "bayer_rggb8", "mono8")
        ),
        (
            "contour: stereo_desk frames right",
            f"{desk_accuracy(raised_postures(clip, 'contour')):.1%}",
        ),
        ("contour: skin F1", f"{skin_f1():.3f}"),
        ("contour: CPU per simulated 640x480 pair", f"{contour_milliseconds():.2f} ms"),
    ]
    print_table(["Measure", "Figure"], rows)


if __name__ == "__main__":
    main()
