"""From pixels: how soon the command is zero, where go_to lands, and whether bystanders arm."""

from dataclasses import replace

import numpy as np

from bench import DATA, NO_PROFILE, print_table
from bench.forms import frame_in
from bench.runs import RIG, floor_point
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.performance import Cue, as_frame, as_hands, perform
from ispace.sim.poses import BUILT_IN
from ispace.sim.studio import Studio
from ispace.sources import SourceOptions, moments
from ispace.vision import Vision

ARM = [Cue("victory", 1.0), Cue("thumb_up", 1.0)]
HOME = np.array([0, 0.05, 0.9])
CAUSES = ("the operator's open hand", "a lost hand", "a bystander's raised hand")


def decisions(shots, seed, pixels=True, precision="auto"):
    pipeline = Pipeline(Profile(NO_PROFILE))
    vision = Vision(precision=precision, alert=pipeline.armed)
    studio = Studio(RIG, seed)
    for shot in shots:
        yield (
            shot,
            pipeline(vision(as_frame(shot, studio)) if pixels else as_hands(shot, RIG.scene)),
        )


def reaction(cause, seed, pixels=True, rate=30, precision="auto"):
    """Seconds from the cause, which comes all at once, to the stop. None if it never drove."""
    rng = np.random.default_rng(seed)
    actor = Actor(Person.random(rng), HOME, rng)
    driving = Cue(actor.pose("point"), rng.uniform(0.8, 1.3))
    last = dict(zip(CAUSES, ("open_hand", None, driving.pose), strict=True))[cause]
    cues = [*ARM, driving, Cue(last, 1.5, 1e-6)]
    place = np.array(
        [rng.choice([-1, 1]) * rng.uniform(0.25, 0.4), rng.uniform(-0.2, 0.1), rng.uniform(1, 1.8)]
    )
    bystander = Actor(Person.random(rng), place, rng)
    bystander.move_to(bystander.pose("open_hand"), -np.inf)
    shots = (
        replace(shot, figures=[*shot.figures, bystander.figure(shot.t)])
        if shot.cue == 3 and cause == CAUSES[2]
        else shot
        for shot in perform(actor, cues, rate)
    )
    began, moving = sum(cue.move + cue.hold for cue in cues[:3]), False
    for shot, decision in decisions(shots, seed, pixels, precision):
        if shot.cue < 3:
            moving = decision.velocity[0] > 0
        elif not moving:
            return None
        elif decision.velocity == (0, 0) and (cause == CAUSES[1] or not decision.armed):
            return shot.t - began
    return np.inf


def reaction_rows(trials):
    for cause in CAUSES:
        for pixels in (False, True):
            times = [
                t for seed in range(trials) if (t := reaction(cause, seed, pixels)) is not None
            ]
            figures = (
                f"{figure:.2f}" for figure in np.percentile(times, (50, 95, 100), method="nearest")
            )
            yield cause, "pixels" if pixels else "3D hands", len(times), *figures


def goal_miss(seed, azimuth):
    """Metres by which the goal misses a spot 2 m away. None if no goal was sent."""
    rng = np.random.default_rng(seed)
    actor = Actor(Person.random(rng), HOME, rng)
    target = floor_point(actor, azimuth)
    shots = perform(actor, [*ARM, Cue("victory"), Cue(actor.pointing_at(target), 2.5, 0.5)], 15)
    goal = next((decision.goal for _, decision in decisions(shots, seed) if decision.goal), None)
    return goal and float(np.linalg.norm(goal - RIG.scene.to_map(target)[:2]))


def goal_rows(trials):
    for name, (low, high) in {
        "toward the cameras or sideways": (-170, 0),
        "away from them": (20, 170),
    }.items():
        misses = [
            goal_miss(seed, azimuth) for seed, azimuth in enumerate(np.linspace(low, high, trials))
        ]
        sent = np.array([miss for miss in misses if miss is not None])
        figures = (f"{np.median(sent):.2f}", f"{sent.max():.2f}") if len(sent) else ("", "")
        yield name, trials, len(sent), (sent <= 0.3).sum(), *figures


def bystander_armings():
    """Frames armed, and frames in all."""
    armed = []
    for path in sorted((DATA / "bystanders").rglob("*.m[kp][v4]")):
        pipeline = Pipeline(Profile(NO_PROFILE))
        armed += [pipeline(moment.hands).armed for moment in moments([path], SourceOptions())]
    return sum(armed), len(armed)


def appearance(seed, grey):
    """Seconds from a hand's coming into an empty view until it is found."""
    rng = np.random.default_rng(seed)
    place = np.array([*rng.uniform(-0.2, 0.2, 2), rng.uniform(0.8, 1.6)])
    cues = [Cue(None, rng.uniform(0.8, 2)), Cue(BUILT_IN[seed % len(BUILT_IN)], 1.0)]
    vision, studio = Vision(), Studio(RIG, seed)
    for shot in perform(Actor(Person.random(rng), place, rng), cues):
        frame = as_frame(shot, studio)
        if vision(frame_in(frame, "mono8") if grey else frame).hands and shot.figures:
            return shot.t - cues[0].move - cues[0].hold
    return np.inf


def appearance_rows(trials):
    for name, grey in (("colour", False), ("grey", True)):
        times = np.array([appearance(seed, grey) for seed in range(trials)])
        yield name, trials, f"{np.median(times):.2f}", (times <= 0.3).sum()


def main():
    print_table(["A hand appears", "Trials", "Median, s", "Within 0.3 s"], appearance_rows(48))
    print_table(["Cause", "From", "Trials", "Median, s", "95%, s", "Worst, s"], reaction_rows(40))
    print_table(
        ["Pointing", "Trials", "Goals sent", "Within 0.3 m", "Median, m", "Worst, m"], goal_rows(40)
    )
    print("Bystanders: armed in {} of {} frames.".format(*bystander_armings()))


if __name__ == "__main__":
    main()
