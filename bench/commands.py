"""Every offline command as users call it, at its usual size and at ten times that."""

import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np

from bench import DATA, print_table, tracks
from ispace.files.media import photos_in
from ispace.files.tracks import TrackRow, TrackWriter
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.poses import BUILT_IN, any_angles
from ispace.sim.samples import skeletons_of, with_modelled_errors
from ispace_fuzzy.taught import Taught, TaughtPosture

DESK = DATA / "stereo_desk"
CALIBRATION = ("--calibration", DESK / "calibration")


# A child's peak memory starts at its parent's, so a small process stands in between.
MEASURING = """
import os, subprocess, sys, time
start = time.monotonic()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print("failed" if status else f"{time.monotonic() - start:.2f}", usage.ru_maxrss // 1024)
"""


def timed(name, *arguments):
    command = [
        sys.executable,
        "-c",
        MEASURING,
        sys.executable,
        "-P",
        "-m",
        "ispace",
        *map(str, arguments),
    ]
    return name, *subprocess.check_output(command, text=True).split()


def write(path, rows):
    with Path(path).open("w") as file:
        writer = TrackWriter(file)
        for index, (skeleton, *texts) in enumerate(rows):
            writer.write(TrackRow(index / tracks.RATE, skeleton, *texts))
    return path


def simulated(postures, people, frames):
    rng = np.random.default_rng(people)
    for person, posture in product(range(people), postures):
        actor = Actor(Person.random(rng), np.array([0, 0, 0.8]), rng)
        for noise in rng.normal(0, 0.002, (frames, 16, 3)) + actor.skeleton_of(actor.pose(posture)):
            yield noise, posture, str(person)


def crowded_profile(count):
    rng, profile = np.random.default_rng(0), Profile("crowded")
    poses = np.array([any_angles(rng) for _ in range(count)])
    poses[:, 4, 1:] = 85, 100, 50  # a folded little finger leaves `call` free to be taught
    hands = (with_modelled_errors(skeletons_of([pose] * 40, rng), rng) for pose in poses)
    postures = {
        f"p{i}": TaughtPosture(hands=each.reshape(-1, 48).tolist()) for i, each in enumerate(hands)
    }
    profile.folder.mkdir()
    profile.taught_file.write_text(Taught(postures=postures).model_dump_json())
    return "--profile", profile.folder


def rows():
    yield timed("--help", "--help")
    yield timed("postures", "postures")
    for count in (1, 2000):
        yield timed(
            f"identify, {count} photos",
            "identify",
            *islice(cycle(photos_in(DATA / "photos")[::7]), count),
        )
    videos = DESK / "left.mp4", DESK / "right.mp4"
    yield timed("replay, 378 pairs of video", "replay", *videos, *CALIBRATION)
    yield timed("the same, writing a 1.2 GB bag", "replay", *videos, *CALIBRATION, "--bag", "bag")
    yield timed("replay of that bag", "replay", "bag")
    Path("big").mkdir()
    for part in range(4):
        os.link("bag/bag.mcap", f"big/big_{part}.mcap")
    yield timed("replay of a 4.7 GB bag", "replay", "big")
    motion = np.concatenate(list(tracks.tracks().values()))
    for minutes in (6, 60):
        track = write("track.csv", ((each,) for each in motion[: minutes * 60 * tracks.RATE]))
        yield timed(f"replay, a track of {minutes} minutes", "replay", track)
    for people in (4, 40):
        dataset, size = (
            write("hands.csv", simulated(BUILT_IN, people, 150)),
            f"{people * 900} hands",
        )
        yield timed(f"evaluate, {size}", "evaluate", dataset)
        yield timed(f"train, {size}", "train", dataset, "--output", "weights.npz")
        yield timed(f"compare, {size}", "compare", dataset)
    rock = write("rock.csv", simulated(["rock"], 1, 90))
    yield timed("teach, from a track", "teach", "rock", rock)
    crowded = crowded_profile(100)
    yield timed(
        "teach, beside 100 postures",
        "teach",
        "p0",
        write("p.csv", simulated(["call"], 1, 90)),
        "--replace",
        *crowded,
    )
    yield timed("replay of that track, with them", "replay", rock, *crowded)
    yield timed("calibrate, 13 pairs", "calibrate", DATA / "chessboard", "--square", 0.025)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CONFIG_HOME"] = folder
        print_table(["Command", "Seconds", "Peak MB"], rows())


if __name__ == "__main__":
    main()
