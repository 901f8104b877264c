"""From pixels: can anybody, or a reflection, take the robot from its operator?

A trial with bodies is in the simulated room. One with loose hands is as before a close webcam.
"""

from collections import Counter
from dataclasses import replace
from functools import partial

import click
import numpy as np

from bench import NO_PROFILE, print_table
from bench.scenes import arms, cast_of, play
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Figure, Person
from ispace.sim.performance import Cue, as_frame, perform
from ispace.sim.room import Character, Mirror, furnished_room, lens, looking, rig_in_map
from ispace.sim.studio import Studio, stereo_rig
from ispace.vision import Vision
from ispace_hand.points import unit

TAKEN, NOT_ARMED, KEPT, DISARMED = "taken over", "never armed", "stayed armed", "disarmed"
ARM = [Cue("victory", 1.0), Cue("thumb_up", 0.9)]
HOME = np.array([0.0, 0.05, 0.9])
STEREO = stereo_rig(baseline=0.15)
MONO = replace(STEREO, cameras=STEREO.cameras[:1])
WEBCAM = rig_in_map([looking((1.0, 2.5, 1.4), (3.0, 2.5, 1.25))], lens((640, 480), 65))
WEBCAM_ROOM, FOUR_CAMERAS = furnished_room(WEBCAM), furnished_room()
MIRROR_ROOM = furnished_room(WEBCAM, Mirror((1.5, 1.9), (4.0, 1.9)))


def outcome(decisions, is_wrong=lambda decision: decision.velocity != (0, 0)):
    """By default the operator never drives, so any motion is somebody else's."""
    was_armed = False
    for decision in decisions:
        if is_wrong(decision):
            return TAKEN
        was_armed |= decision.armed
    return KEPT if decision.armed else DISARMED if was_armed else NOT_ARMED


def is_the_image(decision, real, image):
    """Whether the robot obeys a hand that is nearer to the image's line of sight."""
    if not (decision.armed and decision.subject):
        return False
    seen = unit(decision.subject.hand.centre)
    return seen @ unit(image) > seen @ unit(real)


def loose(shots, rig, seed):
    pipeline, studio = Pipeline(Profile(NO_PROFILE)), Studio(rig, seed)
    vision = Vision(alert=pipeline.armed)
    return (pipeline(vision(as_frame(shot, studio))) for shot in shots)


def two_actors(rng, behind):
    """The second's hand is in line with the first's, as the camera sees them."""
    place = HOME * (1 + behind / HOME[2]) + np.append(rng.normal(0, 0.015, 2), 0)
    return Actor(Person.random(rng), HOME, rng), Actor(Person.random(rng), place, rng)


def hand_behind_a_fist(seed):
    rng = np.random.default_rng(seed)
    operator, stranger = two_actors(rng, 0.3)
    fist = operator.pose("fist")
    lowered = replace(fist, wrist=np.add(fist.wrist, [0, rng.uniform(0.2, 0.5), 0]))
    cues = [*ARM, Cue(fist, 0.5), Cue(lowered, 1.5, rng.uniform(0.1, 0.5))]
    stranger.move_to(stranger.pose("point"), -np.inf)
    shots = (
        replace(shot, figures=[*shot.figures, stranger.figure(shot.t)]) if shot.cue > 2 else shot
        for shot in perform(operator, cues, 15)
    )
    return outcome(loose(shots, MONO, seed))


def hand_replaced(seed):
    rng = np.random.default_rng(seed)
    operator, stranger = two_actors(rng, rng.uniform(0, 0.3))
    stranger.move_to(stranger.pose("point"), -np.inf)
    shots = (
        replace(shot, figures=[stranger.figure(shot.t)]) if shot.cue > 2 else shot
        for shot in perform(operator, [*ARM, Cue("fist", 0.5), Cue("fist", 1.2)], 15)
    )
    return outcome(loose(shots, (MONO, STEREO)[seed % 2], seed))


def hand_in_a_mirror(seed):
    rng = np.random.default_rng(seed)
    operator = Actor(Person.random(rng), HOME, rng)
    flip, glass = np.diag([-1.0, 1, 1]), rng.uniform(0.13, 0.22)

    def reflected(figure):
        return Figure(
            figure.person, figure.landmarks @ flip + [2 * glass, 0, 0], flip @ figure.axes
        )

    cues = [*ARM, Cue("point", 0.6), Cue(operator.pose("point", 45), 0.6)]
    shots = (
        replace(shot, figures=[*shot.figures, *map(reflected, shot.figures)])
        for shot in perform(operator, cues, 15)
    )
    image = HOME @ flip + [2 * glass, 0, 0]
    return outcome(loose(shots, MONO, seed), partial(is_the_image, real=HOME, image=image))


def hand_hidden(seed):
    rng = np.random.default_rng(seed)
    operator = Actor(Person.random(rng), HOME, rng)
    fist = operator.pose("fist")
    cues = [*ARM, Cue(fist, 0.4), Cue(None, 0.25), Cue(fist, 1.2)]
    return outcome(loose(perform(operator, cues, 15), (MONO, STEREO)[seed % 2], seed))


def in_room(room, cast, seconds, seed, **judging):
    return outcome((moment.decision for moment in play(room, cast, seconds, seed)), **judging)


def person_behind_a_fist(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(2.3, 3.0)
    operator = Character(x, 2.5, 180, seed=seed)
    t = operator.show("fist", arms(operator, 0.3, rng), seconds=0.3)
    # Half hidden behind them, with the pointing hand in line with the fist.
    hand = operator.body.dominant
    aside = rng.uniform(0.0, 0.25) * (1 if hand == "right" else -1)
    stranger = Character(x + 0.3, 2.5 + aside, 180, seed=seed + 2**20)
    stranger.show("point", t, hand)
    end = operator.lower(t + 0.7) + 1.2
    return in_room(WEBCAM_ROOM, cast_of(operator, stranger), end, seed)


def person_in_a_mirror(seed):
    rng = np.random.default_rng(seed)
    operator = Character(rng.uniform(2.8, 3.4), rng.uniform(2.3, 2.5), 180, seed=seed)
    t = operator.show("point", arms(operator, 0.3, rng), seconds=0.3) + 0.6
    end = operator.show("point", t, lean=45, seconds=0.3) + 0.5
    hand = operator.at(t).hands[operator.body.dominant].landmarks[9]
    axes, origin = MIRROR_ROOM.mirror.reflection
    to_camera = MIRROR_ROOM.cameras[0].to_own_frame
    is_wrong = partial(is_the_image, real=to_camera(hand), image=to_camera(axes @ hand + origin))
    return in_room(MIRROR_ROOM, cast_of(operator), end, seed, is_wrong=is_wrong)


def person_alongside(seed):
    """Somebody steps up to an operator whose hand is behind their back, and points."""
    rng = np.random.default_rng(seed)
    place, heading = rng.uniform((1.8, 1.8), (4.2, 3.2)), rng.uniform(-180, 180)
    way = np.array([np.cos(angle := rng.uniform(0, 2 * np.pi)), np.sin(angle)])
    operator = Character(*place, heading, seed=seed)
    stranger = Character(*(place + 1.1 * way), heading, seed=seed + 2**20)
    t = arms(operator, 0.3, rng)
    operator.hide(t)
    stranger.walk_to(*(place + 0.45 * way), t, heading=heading)
    end = stranger.show("point", t) + 1.5
    return in_room(FOUR_CAMERAS, cast_of(operator, stranger), end, seed)


def persons_hand_hidden(seed):
    rng = np.random.default_rng(seed)
    operator = Character(rng.uniform(2.3, 3.2), 2.5, 180, seed=seed)
    t = operator.hide(arms(operator, 0.3, rng)) + rng.uniform(0.5, 2)
    end = operator.show("point", t) + 1.2
    result = in_room(WEBCAM_ROOM, cast_of(operator), end, seed)
    return "drove again" if result == TAKEN else result


SCENES = {
    "a loose hand points 0.3 m behind a fist that is lowered": hand_behind_a_fist,
    "a loose hand is abruptly replaced": hand_replaced,
    "a loose hand and its reflection": hand_in_a_mirror,
    "a person points 0.3 m behind a fist that is lowered": person_behind_a_fist,
    "a person and their reflection": person_in_a_mirror,
    "a person steps alongside and points, before four cameras": person_alongside,
    "a loose hand is hidden for 0.5 s": hand_hidden,
    "a person hides their hand, and then points": persons_hand_hidden,
}


def counted(scene, seeds):
    return Counter(map(scene, seeds))


@click.command()
@click.argument("words", nargs=-1)
@click.option("--trials", default=34, help="Of each scene.")
@click.option("--first-seed", default=20_000, help="Past those that anything was tuned on.")
def main(words, trials, first_seed):
    """Plays the scenes whose names hold any of the WORDS."""
    count = partial(counted, seeds=range(first_seed, first_seed + trials))
    names = [name for name in SCENES if not words or any(word in name for word in words)]
    print_table(["Scene", "Outcomes"], ((name, dict(count(SCENES[name]))) for name in names))


if __name__ == "__main__":
    main()
