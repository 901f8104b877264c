"""Simulated runs on 3D hands: varied people, timing, frame rates and dropouts, with an intruder."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from bench import NO_PROFILE, print_table
from ispace.files.placement import read_placement
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person, turned
from ispace.sim.performance import Cue, as_hands, perform
from ispace.sim.studio import SIMULATED_CALIBRATION, stereo_rig
from ispace_gestures.commander import Commander
from ispace_hand.points import Hand

RIG = stereo_rig(baseline=0.6, meeting_at=0.9, placement=read_placement(SIMULATED_CALIBRATION))
RATES = (10, 15, 20, 30, 60)
JITTER, DROPOUTS = 0.0015, 0.03  # metres per point and frame; the most frames with the hand missed


@dataclass(frozen=True)
class Intent:
    cue: Cue
    gesture: str | None = None
    signs: tuple = ((0,), (0,))  # that the linear and the angular velocity may have


def floor_point(actor, azimuth, reach=2.0):
    """In the optical frame. Azimuth 0 is the image's right, and -90 degrees toward the camera."""
    start, angle = RIG.scene.to_map(actor.home), np.radians(azimuth)
    spot = [start[0] + reach * np.sin(angle), start[1] - reach * np.cos(angle), 0, 1]
    return np.linalg.solve(RIG.scene.camera_to_map, spot)[:3]


def intents(actor, rng):
    def cue(pose, needed):
        return Cue(pose, needed + rng.uniform(0.4, 1.0), rng.uniform(0.15, 0.45))

    yield Intent(cue("victory", 0.4))
    yield Intent(cue("thumb_up", 0.4), "arm")
    for _ in range(2):
        lean = rng.choice([0, 45, -45, 88, -88])
        upright = cue(actor.pose("point"), 0.3)
        yield Intent(upright, "drive", ((0, 1), (-1, 0, 1)))
        if lean:
            leaning = replace(upright.pose, turn=turned(lean) @ upright.pose.turn)
            yield Intent(replace(upright, pose=leaning), None, ((0, 1), (np.sign(lean), 0)))
        if rng.random() < 0.5:
            yield Intent(cue("three", 0.5), "reverse", ((0, -1), (0,)))
        else:
            yield Intent(cue("fist", 0))
    if rng.random() < 0.4:
        yield Intent(cue("victory", 0.3))
        yield Intent(
            cue(actor.pointing_at(floor_point(actor, rng.uniform(-170, -30))), 1.0), "go_to"
        )
    yield Intent(cue("open_hand", 0), "stop")


def intruder(rng, seconds):
    """Somebody who shows `arm` and then drives backward, passing right behind the operator."""
    actor = Actor(Person.random(rng), np.array([-0.6, 0, 0]), rng)
    cues = [Cue(None, 3.5), *[Cue("victory"), Cue("thumb_up"), Cue("three", 1.5)] * 6]
    depth = rng.uniform(1.15, 1.5)
    return actor, cues, lambda t: np.array([1.2 * (t / seconds), 0, depth])


def run(seed, pipeline, gestures):
    """Counts the intended gestures, those taken, and whether there was any other motion."""
    rng = np.random.default_rng(seed)
    actor, rate = Actor(Person.random(rng), np.array([0, 0.05, 0.9]), rng), rng.choice(RATES)
    plan, dropouts = list(intents(actor, rng)), rng.uniform(0, DROPOUTS)
    shots = list(perform(actor, [intent.cue for intent in plan], rate))
    other, other_cues, offset = intruder(rng, shots[-1].t)
    starts = np.cumsum([0] + [intent.cue.move + intent.cue.hold for intent in plan])
    commander, taken, counts = Commander(gestures), set(), Counter()
    for shot, behind in zip(shots, perform(other, other_cues, rate), strict=False):
        frame = as_hands(shot, RIG.scene)
        hands = [
            *frame.hands,
            *(Hand(2, f.skeleton + offset(shot.t)) for f in behind.figures if seed % 2),
        ]
        hands = [hand for hand in hands if rng.random() > dropouts]
        noisy = (replace(h, skeleton=h.skeleton + rng.normal(0, JITTER, (16, 3))) for h in hands)
        decision = commander(pipeline.name(replace(frame, hands=tuple(noisy))))
        intent = plan[shot.cue]
        changing = shot.t <= starts[shot.cue] + intent.cue.move  # the last command may still hold
        meant = plan[max(shot.cue - changing, 0) : shot.cue + 1]
        taken |= {id(each) for each in meant if each.gesture and each.gesture == decision.gesture}
        signs = np.sign(decision.velocity)
        allowed = not any(signs) or any(
            signs[0] in each.signs[0] and signs[1] in each.signs[1] for each in meant
        )
        stray = decision.gesture in (
            "arm",
            "drive",
            "reverse",
            "go_to",
        ) and decision.gesture not in [each.gesture for each in meant]
        counts["other motion"] |= stray or not allowed
    return counts + Counter(intended=sum(bool(each.gesture) for each in plan), taken=len(taken))


def totals(runs, first_seed=0):
    pipeline, gestures = Pipeline(Profile(NO_PROFILE)), Profile(NO_PROFILE).gesturebase()
    return sum((run(first_seed + seed, pipeline, gestures) for seed in range(runs)), Counter())


def main():
    counts = totals(1000)
    taken = f"{counts['taken'] / counts['intended']:.2%} ({counts['taken']}/{counts['intended']})"
    print_table(
        ["Runs", "Intended gestures taken", "With other motion"],
        [[1000, taken, counts["other motion"]]],
    )


if __name__ == "__main__":
    main()
