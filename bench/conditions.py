"""Simulated accuracy from pixels, by distance, baseline, skin tone, colour and light."""

from dataclasses import dataclass, replace

import click
import numpy as np

from bench import NO_PROFILE, print_table
from bench.forms import frame_in
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person, turned
from ispace.sim.performance import Cue, as_frame, perform
from ispace.sim.poses import BUILT_IN
from ispace.sim.studio import Studio, stereo_rig
from ispace.vision import Vision


@dataclass(frozen=True)
class Condition:
    distance: float = 1.0
    size: tuple = (640, 480)
    baseline: float = 0.12
    meeting_at: float = np.inf
    tone: int | None = None  # any
    grey: bool = False
    light: float = 1.0
    finder: str = "learned"


FIRST_SEED = 6000  # past those that anything was tuned on
CONDITIONS = {
    **{f"distance {d} m, 720p": Condition(d, (1280, 720)) for d in (0.4, 1, 2, 3, 4)},
    **{f"baseline {b} m": Condition(baseline=b) for b in (0.05, 0.12, 0.3)},
    "baseline 1.15 m, 70 degrees apart": Condition(baseline=1.15, meeting_at=1.0),
    **{f"Monk tone {tone}": Condition(tone=tone) for tone in range(1, 11)},
    "grey": Condition(grey=True),
    "a quarter of the light": Condition(light=0.25),
    "contour, plain wall": Condition(0.8, finder="contour"),
}


def named_right(condition, seed, pipeline):
    """A hand comes into an empty view. Is it measured and named right 0.7 s later?"""
    rng, name = np.random.default_rng(seed), BUILT_IN[seed % len(BUILT_IN)]
    person, distance = Person.random(rng), condition.distance
    rig = stereo_rig(condition.size, condition.baseline, condition.meeting_at)
    middle = condition.baseline / 2 if np.isinf(condition.meeting_at) else 0
    place = np.array([middle, 0.07, distance]) + np.append(
        rng.uniform(-0.12, 0.12, 2) * (distance - 0.35), 0
    )
    actor = Actor(replace(person, tone=condition.tone or person.tone), place, rng)
    if condition.meeting_at < np.inf:  # the hand faces between the cameras, as its owner would
        pose = actor.pose(name)
        name_or_pose = replace(pose, turn=turned(twist=-20) @ pose.turn)
    else:
        name_or_pose = name
    studio = Studio(rig, seed, plain=condition.finder == "contour", light=condition.light)
    vision = Vision(condition.finder)
    for shot in perform(actor, [Cue(None, 0, 0.1), Cue(name_or_pose, 0.55)], 10):
        frame = as_frame(shot, studio)
        hands = vision(frame_in(frame, "mono8") if condition.grey else frame)
    posture = pipeline.name(hands).raised()
    return bool(posture and posture.name == name and posture.hand.measured)


def accuracy(condition, trials):
    pipeline = Pipeline(Profile(NO_PROFILE))
    return np.mean(
        [named_right(condition, seed, pipeline) for seed in range(FIRST_SEED, FIRST_SEED + trials)]
    )


@click.command()
@click.argument("words", nargs=-1)
@click.option("--trials", default=120)
def main(words, trials):
    """Measures the conditions whose names hold any of the WORDS."""
    names = [name for name in CONDITIONS if not words or any(word in name for word in words)]
    print_table(
        ["Condition", "Named right"], ((n, f"{accuracy(CONDITIONS[n], trials):.1%}") for n in names)
    )


if __name__ == "__main__":
    main()
