"""The hands that the live path finds among bystanders, against MediaPipe Hands.

The videos have no labels. A hand counts as real if both sides found it, or if it passes the test
of a still photo, which is the same for both sides. `--sheets` shows how far to trust that.
"""

from collections import Counter, defaultdict
from pathlib import Path

import click
import cv2
import numpy as np

from bench import DATA, print_table
from bench.peer import peer_hands
from bench.streams import frames_of
from ispace.files.media import Video
from ispace.vision import Vision
from ispace_hand.points import SKELETON_LANDMARKS, length
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.network_files import network_folder
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.stills import is_hand

# Name: its videos, and every how manyth of them is used.
SETS = {"room": ("room.mp4", 1), "home": ("home/*.mp4", 1), "signing": ("signing/*.mkv", 1)}
SETS["signing_fr"] = ("signing_fr/*.webm", 7)
KINDS = ("both", "ours, real", "ours, doubtful", "peer's, real", "peer's, doubtful")
_JUDGED = 5  # every how manyth frame; all are played
_STRETCH = 20  # seconds of a long video that go to one half
_TILE, _SHEET = 128, (6, 12)  # pixels; rows and columns


def videos(name):
    pattern, step = SETS[name]
    return sorted((DATA / "bystanders").glob(pattern))[::step]


def compare(name, precision="auto", halves=(0, 1), step=1):
    """The half, kind, image and skeleton in pixels of each hand in the judged frames."""
    referee, paths = Networks(network_folder(), "f32"), videos(name)
    for number, path in list(enumerate(paths))[::step]:
        if len(paths) > 1 and number % 2 not in halves:
            continue
        vision = Vision("learned", precision, lambda: True)
        frames = frames_of((t, [image]) for t, image in Video(path))
        for index, (frame, theirs) in enumerate(zip(frames, peer_hands(path), strict=True)):
            hands, half = vision(frame).hands, (number + int(frame.t // _STRETCH)) % 2
            if index % _JUDGED == _JUDGED - 1 and half in halves:
                ours = [frame.rig.cameras[0].project(hand.skeleton) for hand in hands]
                image = frame.images[0]
                for kind, skeleton in _judge(referee, image, ours, theirs[:, SKELETON_LANDMARKS]):
                    yield half, kind, image, skeleton


def _judge(referee, image, ours, theirs):
    alone = list(theirs)
    for skeleton in ours:
        gaps = [length(skeleton.mean(axis=0) - other.mean(axis=0)) for other in alone]
        if gaps and min(gaps) < _crop(skeleton).side / 3:
            del alone[np.argmin(gaps)]
            yield "both", skeleton
        else:
            yield f"ours, {_verdict(referee, image, skeleton)}", skeleton
    for skeleton in alone:
        yield f"peer's, {_verdict(referee, image, skeleton)}", skeleton


def _verdict(referee, image, skeleton):
    return "real" if is_hand(referee, image, _crop(skeleton)) else "doubtful"


def _crop(skeleton):
    landmarks = [np.interp(range(21), SKELETON_LANDMARKS, axis) for axis in skeleton.T]
    return Crop.around_landmarks(np.transpose(landmarks))


def real_hands(counts):
    """Ours, and the peer's."""
    return counts["both"] + counts["ours, real"], counts["both"] + counts["peer's, real"]


def _tile(image, skeleton):
    crop = _crop(skeleton)
    window = Crop(crop.centre, 1.8 * crop.side)
    tile = window.cut(image, _TILE)
    for point in window.from_image(skeleton, _TILE).astype(int):
        cv2.circle(tile, point, 1, (0, 255, 0), cv2.FILLED)
    return tile


def _write_sheet(path, tiles):
    rows, columns = _SHEET
    sheet = np.zeros((rows * columns, _TILE, _TILE, 3), np.uint8)
    chosen = np.linspace(0, len(tiles) - 1, min(len(tiles), len(sheet))).astype(int)
    sheet[: len(chosen)] = np.array(tiles)[chosen]
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), np.vstack([np.hstack(row) for row in np.split(sheet, rows)]))


def rows_of(name, precision, halves, sheets):
    counts, tiles = defaultdict(Counter), defaultdict(list)
    for half, kind, image, skeleton in compare(name, precision, halves):
        counts[half][kind] += 1
        if sheets and kind != "both":
            tiles[kind].append(_tile(image, skeleton))
    for kind, each in tiles.items():
        _write_sheet(sheets / f"{name} {kind}.png", each)
    for half in halves:
        kinds = [counts[half][kind] for kind in KINDS]
        yield [name, ("choosing", "other")[half], *real_hands(counts[half]), *kinds]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SETS)))
@click.option("--precision", default="auto")
@click.option("--choosing-only", is_flag=True, help="Keep the other half unseen while tuning.")
@click.option("--sheets", type=Path, help="A folder for pictures of the disputed hands.")
def main(names, precision, choosing_only, sheets):
    halves = (0,) if choosing_only else (0, 1)
    rows = (row for name in names or SETS for row in rows_of(name, precision, halves, sheets))
    print_table(["Set", "Half", "Real: ispace", "Real: MediaPipe", *KINDS], rows)


if __name__ == "__main__":
    main()
