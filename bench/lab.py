"""The lab's frames on the live path, played as one stream: each for a second, with sway and noise.

Thresholds are chosen on one half of each folder, and reported on the other.
"""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import click
import cv2
import numpy as np

from bench import DATA, NO_PROFILE, print_table
from bench.streams import frames_of
from ispace.files.media import photos_in, read_photo
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.vision import Vision

HOLD, STOP_WITHIN = 0.4, 0.6  # seconds
_SWAY, _TURN, _NOISE = 3.0, 0.5, 3.0  # pixels, degrees and grey levels
_STOPS = ("open_hand", "arms_up")


@dataclass(frozen=True)
class Showing:
    """What one second of one photo gave."""

    path: Path
    held: float  # the longest that the raised hand was named as its folder is, in seconds
    stopped_after: float  # seconds; infinite with no stop

    @property
    def label(self):
        return self.path.parent.name

    @property
    def is_near(self):
        return self.path.parents[1].name == "near"


def playlist(half, step=1):
    """Shuffled, but with no two stops in a row, since the second would not begin anew."""
    rng = np.random.default_rng(half)
    folders = sorted(path for path in (DATA / "lab").glob("*/*") if path.is_dir())
    paths = [path for folder in folders for path in photos_in(folder)[half::2][::step]]
    rng.shuffle(paths)
    order = [path for path in paths if path.parent.name not in _STOPS]
    stops = [path for path in paths if path.parent.name in _STOPS]
    places = sorted(rng.choice(len(order), len(stops), replace=False), reverse=True)
    for place, path in zip(places, stops, strict=True):
        order.insert(place, path)
    return order


def swaying(paths, rate):
    """The time and image of each frame."""
    rng = np.random.default_rng(0)
    noises = []
    for second, path in enumerate(paths):
        photo = read_photo(path)
        height, width = photo.shape[:2]
        noises = noises or list(rng.normal(0, _NOISE, (7, *photo.shape)).round().astype(np.int8))
        phases = rng.uniform(0, 2 * np.pi, 3)
        for index in range(rate):
            x, y, turn = np.sin(2 * np.pi * np.array([0.7, 0.5, 0.4]) * index / rate + phases)
            warp = cv2.getRotationMatrix2D((width / 2, height / 2), _TURN * turn, 1)
            warp[:, 2] += _SWAY * np.array([x, y])
            image = cv2.warpAffine(photo, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
            noisy = cv2.add(image, noises[index % len(noises)], dtype=cv2.CV_8U)
            yield second + index / rate, [noisy]


def play(paths, precision="auto", rate=30):
    vision, pipeline = Vision("learned", precision, lambda: True), Pipeline(Profile(NO_PROFILE))
    frames = frames_of(swaying(paths, rate))
    for path in paths:
        right, stops = [], []
        for index in range(rate):
            postures = pipeline.name(vision(next(frames)))
            raised = postures.raised()
            right.append(raised is not None and raised.name == path.parent.name)
            if pipeline.commander(postures).gesture == "stop":
                stops.append(index / rate)
        held = max((len(list(run)) for is_right, run in groupby(right) if is_right), default=0)
        yield Showing(path, held / rate, min(stops, default=np.inf))


def outcomes(showings):
    """For each measure, whether it happened in each showing that it applies to."""
    near = [each for each in showings if each.is_near]
    far = [each for each in showings if not each.is_near]
    return {
        "near: held": {s.path: s.held >= HOLD for s in near if s.label != "none"},
        "near: needless stop": {s.path: s.stopped_after < 1 for s in near if s.label not in _STOPS},
        "arms_up: stop": {s.path: s.stopped_after <= STOP_WITHIN for s in far if s.label in _STOPS},
        "other far: stop": {s.path: s.stopped_after < 1 for s in far if s.label not in _STOPS},
    }


@click.command()
@click.option("--precision", default="auto")
@click.option("--rate", default=30, help="Frames per second.")
@click.option("--choosing-only", is_flag=True, help="Keep the other half unseen while tuning.")
def main(precision, rate, choosing_only):
    rows, wrong = [], []
    for half, name in enumerate(["choosing half", "other half"][: 1 if choosing_only else None]):
        measures = outcomes(list(play(playlist(half), precision, rate)))
        rows.append([name, *(f"{sum(each.values())}/{len(each)}" for each in measures.values())])
        for (measure, each), wanted in zip(measures.items(), (True, False) * 2, strict=True):
            wrong += [(measure, path.relative_to(DATA)) for path in each if each[path] != wanted]
    print_table(["Frames", *measures], rows)
    print_table(["Measure", "Wrong in"], wrong)


if __name__ == "__main__":
    main()
