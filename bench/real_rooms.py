"""The real rooms: one person and two hands from any cameras, steady limbs, and depth."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from bench import DATA, print_table
from ispace.sources import SourceOptions, moments
from ispace.vision import Vision
from ispace_hand.person import LIMBS
from ispace_hand.points import length
from ispace_vision.input.frames import Picture

BARE_HANDS = 50  # frames of four_desk, after which he takes up a board
FOUND_BY = 0.35  # seconds: what comes before is the search, and is not counted


@cache
def desk_frames():
    played = moments([DATA / "four_desk" / "room.yaml"], SourceOptions(finder="contour"))
    return [moment.frame for moment, _ in zip(played, range(BARE_HANDS), strict=False)]


def desk_with(cameras):
    """Frames in all; with one person; with two hands; with more; with a hand on both wrists."""
    frames = desk_frames()
    rig = frames[0].rig
    rig = replace(rig, cameras=tuple(rig.cameras[i] for i in cameras))  # poses keep their frame
    rig = replace(rig, names=tuple(frames[0].rig.names[i] for i in cameras))
    vision, rows = Vision(alert=lambda: True), []
    for frame in frames:
        for index, camera in enumerate(cameras):
            seen = vision.add(index, Picture(frame.t, frame.images[camera]), rig)
        if frame.t >= FOUND_BY:
            tracks = vision.tracking.tracker.hand_tracks
            counts = len(seen.people) == 1, len(seen.hands) == 2, len(seen.hands) > 2
            rows.append((1, *counts, any(map(pairs_left_with_right, tracks))))
    return np.sum(rows, axis=0)


def pairs_left_with_right(track):
    """By the network's own handedness, where it is sure in both views, and by their wrists."""
    rights = [view.sighting.right for view in track.group.views]
    return np.ptp(rights) > 0.8 or len(track.group.owners) > 1


def hall():
    """The walker's ids, the share of the frames that he is in, and each limb's variation."""
    played = moments([DATA / "four_hall" / "room.yaml"], SourceOptions(alert=lambda: True))
    seen = [moment.hands for moment in played if moment.hands.t >= FOUND_BY]
    walkers = [
        min(people, key=lambda person: length(hands.scene.to_map(person.position)[:2]))
        for hands in seen
        if (people := [person for person in hands.people if person.measured])
    ]
    joints = np.array([walker.joints for walker in walkers])
    limbs = length(joints[:, LIMBS[:, 0]] - joints[:, LIMBS[:, 1]])
    ids = {walker.id for walker in walkers}
    return ids, len(walkers) / len(seen), limbs.std(axis=0) / limbs.mean(axis=0)


def sofa():
    """The number of people in each frame, and each hand's distance from the depth image."""
    people, gaps = [], []
    for moment in moments([DATA / "depth_sofa" / "room.yaml"], SourceOptions(alert=lambda: True)):
        if moment.hands.t < FOUND_BY:
            continue
        people.append(len(moment.hands.people))
        depth, (camera,) = moment.pictures[-1][1].depth, moment.frame.rig.cameras
        for hand in moment.hands.hands:
            x, y = np.rint(camera.project(hand.centre[None])[0]).astype(int)
            around = depth[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3]
            if around.any():
                gaps.append(abs(hand.centre[2] - np.median(around[around > 0]) / 1000))
    return np.array(people), np.array(gaps)


def main():
    choices = [each for count in (2, 3, 4) for each in combinations(range(4), count)]
    print_table(
        ["four_desk", "Frames", "One person", "Two hands", "More hands", "Left with right"],
        (("".join("abcd"[i] for i in each), *desk_with(each)) for each in choices),
    )
    ids, share, variations = hall()
    print(f"four_hall: {len(ids)} id in {share:.0%} of the frames; limbs vary by", end=" ")
    print(", ".join(f"{variation:.1%}" for variation in variations))
    people, gaps = sofa()
    print(f"depth_sofa: two people in {(people == 2).sum()} of {len(people)} frames;", end=" ")
    print(
        f"{(gaps <= 0.05).sum()} of {len(gaps)} hands within 5 cm, median {np.median(gaps):.3f} m"
    )


if __name__ == "__main__":
    main()
