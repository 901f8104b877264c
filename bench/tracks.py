"""Real hand tracks: false armings, spliced commands, and movements."""

import csv
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from bench import DATA, NO_PROFILE, print_table
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace_gestures.commander import Commander
from ispace_hand.frame import finger_directions, finger_reach
from ispace_hand.points import PALM, Hand
from ispace_hand.scene import Hands, Scene

RATE = 50
MOVEMENTS = {
    "LEFT": "swipe_left",
    "RIGHT": "swipe_right",
    "CIRCLE": "circle_cw",
    "V": "v",
    "CROSS": "cross",
}
EARLY, LATE = 0.0, 1.0  # seconds around a labelled stretch in which its detection must come
PROFILE, SCENE = Profile(NO_PROFILE), Scene()


@cache
def tracks():
    with np.load(DATA / "tracks" / "shrec21.npz") as arrays:
        return {name: arrays[name] * 1e-4 for name in arrays}


@cache
def stretches():
    with (DATA / "tracks" / "labels.csv").open() as file:
        rows = csv.DictReader(file)
        return [
            (r["sequence"], r["label"], int(r["first_frame"]), int(r["last_frame"])) for r in rows
        ]


def named(skeletons, pipeline):
    """One frame per skeleton. Naming has no memory, so all are named in one call, which is fast."""
    together = pipeline.name(Hands(0, tuple(Hand(1, each, False) for each in skeletons), SCENE))
    return [
        replace(together, t=i / RATE, postures=(posture,))
        for i, posture in enumerate(together.postures)
    ]


@cache
def named_tracks():
    pipeline = Pipeline(PROFILE)
    return {name: named(skeletons, pipeline) for name, skeletons in tracks().items()}


def decided(frames, gestures):
    commander = Commander(gestures)
    return [(frame.t, commander(frame)) for frame in frames]


def score_movements(names, step):
    """Movements found by label, movements shown by label, false detections, armings, minutes."""
    found, shown, false, armings, gestures = (
        Counter(),
        Counter(),
        Counter(),
        0,
        PROFILE.gesturebase(),
    )
    for name in names:
        decisions = decided(named_tracks()[name][::step], gestures)
        armings += sum(decision.gesture == "arm" for _, decision in decisions)
        events = [(t, decision.movement) for t, decision in decisions if decision.movement]
        for _, label, first, last in (s for s in stretches() if s[0] == name and s[1] in MOVEMENTS):
            shown[label] += 1
            in_time = (e for e in events if first / RATE - EARLY <= e[0] <= last / RATE + LATE)
            if hit := next((event for event in in_time if event[1] == MOVEMENTS[label]), None):
                found[label] += 1
                events.remove(hit)
        false.update(movement for _, movement in events)
    return found, shown, false, armings, sum(len(tracks()[name]) for name in names) / RATE / 60


def movement_rows(parts):
    for part, names in parts.items():
        for step in (1, 5):
            found, shown, false, armings, minutes = score_movements(names, step)
            recall = f"{found.total() / shown.total():.1%} ({found.total()}/{shown.total()})"
            yield (
                part,
                f"{minutes:.0f}",
                RATE // step,
                recall,
                f"{false.total() / minutes:.2f}",
                armings,
            )


def spliced(*pieces):
    """Joins stretches, moving each so that its palm starts where the last one's ended."""
    joined = [pieces[0]]
    for piece in pieces[1:]:
        joined.append(piece - piece[0, PALM].mean(axis=0) + joined[-1][-1, PALM].mean(axis=0))
    return np.concatenate(joined)


def pointing_stretches():
    """Every stretch of 0.6 s or more with the index alone straight and raised, by geometry."""
    for skeletons in tracks().values():
        reach = finger_reach(skeletons)
        raised = finger_directions(skeletons)[:, 1] @ SCENE.up > 0.6
        pointing = (reach[:, 1] > 1.45) & (reach[:, 2:] < 1.25).all(axis=1) & raised
        edges = np.flatnonzero(np.diff(pointing, prepend=False, append=False)).reshape(-1, 2)
        yield from (skeletons[first:last] for first, last in edges if last - first >= 0.6 * RATE)


def spliced_successes():
    """Every TWO with every ONE, followed by one of the stretches of pointing."""
    pointing = list(pointing_stretches())
    two, one = (
        [
            tracks()[name][first : last + 1]
            for name, kind, first, last in stretches()
            if kind == label
        ]
        for label in ("TWO", "ONE")
    )
    pipeline, gestures, results = Pipeline(PROFILE), PROFILE.gesturebase(), []
    for index, (first, second) in enumerate((a, b) for a in two for b in one):
        third = pointing[(index + index // len(one)) % len(pointing)]
        decisions = [
            d for _, d in decided(named(spliced(first, second, third), pipeline), gestures)
        ]
        results.append(
            (any(d.armed for d in decisions), any(d.velocity != (0, 0) for d in decisions))
        )
    return np.array(results)


def main():
    names = list(tracks())
    parts = {"tuned on (odd)": names[::2], "not tuned on (even)": names[1::2], "all": names}
    header = ["Sequences", "Minutes", "Hz", "Movements found", "False per minute", "Armings"]
    print_table(header, movement_rows(parts))
    armed, drove = spliced_successes().T
    print(f"Of {len(armed)} splices, {armed.mean():.1%} armed and {drove.mean():.1%} drove.")


if __name__ == "__main__":
    main()
