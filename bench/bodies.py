"""Simulated people with bodies, from pixels: how postures are named, and how soon it stops."""

import math
from collections import Counter
from dataclasses import dataclass

import click
import numpy as np

from bench import print_table
from bench.room import HIGH, LOW, ROOM
from bench.scenes import cast_of, play
from ispace.sim.poses import BUILT_IN
from ispace.sim.room import (
    Body,
    Box,
    Character,
    Sensor,
    exposures,
    furnished_room,
    looking,
    rig_in_map,
    sights,
)

FIRST_SEED = 10_000  # past those that anything was tuned on

# Two level 720p cameras, 12 cm apart as in `bench.conditions`, look along the room.
PAIR_X, PAIR_Y = 0.6, 2.5
PAIR = furnished_room(
    rig_in_map([looking((PAIR_X, y, 1.4), (6, y, 1.4)) for y in (PAIR_Y + 0.06, PAIR_Y - 0.06)])
)
NAMED_AFTER = 0.7  # seconds
HAND_AHEAD = 0.17  # metres before the body, for a hand beside the shoulder


@dataclass(frozen=True)
class Condition:
    distance: float | None = 2.0  # of the hand from the pair; None is anywhere among four cameras
    tone: int | None = None  # any
    sensor: Sensor | None = None


CONDITIONS = {
    **{f"distance {metres} m": Condition(metres) for metres in (1, 2, 3, 4)},
    **{f"Monk tone {tone}": Condition(tone=tone) for tone in range(1, 11)},
    "grey": Condition(sensor=Sensor(grey=True)),
    "a quarter of the light": Condition(sensor=Sensor(light=0.25)),
    "four corner cameras, anywhere, facing any way": Condition(None),
}


def naming(condition, seed):
    """Somebody comes into view showing a posture. "right", or what is wrong 0.7 s later."""
    rng, name = np.random.default_rng(seed), BUILT_IN[seed % len(BUILT_IN)]
    body = Body.random(rng, condition.tone)
    if condition.distance is None:
        room, stance = ROOM, _anywhere(rng)
    else:
        aside = rng.uniform(-0.12, 0.12) * condition.distance
        room, stance = PAIR, (PAIR_X + condition.distance + HAND_AHEAD, PAIR_Y + aside, 180)
    person = Character(*stance, body, seed)
    person.show(name, -1)
    *_, last = play(room, cast_of(person), NAMED_AFTER, seed, sensor=condition.sensor)
    posture = last.postures.raised()
    if posture is None:
        return "no hand"
    if posture.name != name:
        return f"{name} as {posture.name}"
    return "right" if posture.hand.measured else "seen by one camera"


def _anywhere(rng):
    return (*rng.uniform(LOW, HIGH), rng.uniform(-180, 180))


OPEN_HAND = "the operator's open hand"
LOST_HAND = "a hand lost behind the back"
RAISED_HAND = "a bystander's raised hand"
ONE_CAMERA = "a raised hand that one camera sees"
ARMS_UP = "both arms up"
GLOVED_ARMS_UP = "both arms up, in gloves"
TARGETS = {  # seconds
    OPEN_HAND: 0.1,
    LOST_HAND: 0.25,
    RAISED_HAND: 0.4,
    ONE_CAMERA: 0.4,
    ARMS_UP: 0.6,
    GLOVED_ARMS_UP: 0.6,
}
# Two screens shut off the north-west corner from all cameras but its own.
SCREENED = furnished_room(
    extra=(Box((0.4, 2.9, 0), (2.3, 2.94, 2.3)), Box((2.26, 2.9, 0), (2.3, 4.98, 2.3)))
)
GLOVES = ((30, 30, 30), (200, 110, 40), (235, 235, 235), (40, 200, 230))  # black to yellow
RATE = 30  # Hz, as in `bench.reactions`
GIVEN_UP = 1.5  # seconds after the cause


def reaction(cause, seed):
    """Seconds from the cause, which comes all at once, to the stop. None if it was not driving."""
    rng = np.random.default_rng(seed)
    room, operator, bystander = _staged(cause, rng, seed)
    operator.show("victory", -1)
    operator.show("thumb_up", 1.0, seconds=0.3)
    operator.show("point", 2.0, seconds=0.3)
    began = rng.uniform(3.0, 3.2)
    if cause == OPEN_HAND:
        operator.show("open_hand", began, seconds=0)
    elif cause == LOST_HAND:
        operator.hide(began, seconds=0)
    elif cause in (RAISED_HAND, ONE_CAMERA):
        bystander.show("open_hand", began, seconds=0)
    else:
        bystander.arms_up(began, seconds=0)
    cast, end = cast_of(operator, bystander), began + GIVEN_UP
    if cause == ONE_CAMERA:
        side = bystander.body.dominant
        seen = [sights(room, camera, cast(end))[1].hand_seen[side].any() for camera in range(4)]
        assert seen == [False, False, False, True]

    was_moving = False
    for moment in play(room, cast, end, seed, shots=_shots(began - 0.3, end, seed)):
        decision = moment.decision
        is_stopped = decision.velocity == (0, 0) and (cause == LOST_HAND or not decision.armed)
        if moment.shot_at < began:
            was_moving = decision.velocity[0] > 0
        elif not was_moving:
            return None
        elif is_stopped:
            return moment.shot_at - began
    return math.inf


def _staged(cause, rng, seed):
    """The room, the operator and a bystander."""
    gloves = GLOVES[seed % len(GLOVES)] if cause == GLOVED_ARMS_UP else None
    if cause == ONE_CAMERA:
        room = SCREENED
        here = (*rng.uniform((3.2, 1), (5, 2.4)), rng.uniform(-180, 180))
        there = (*rng.uniform((1.4, 3.4), (1.8, 3.8)), 140 + rng.uniform(-45, 45))
    else:
        room, here, there = ROOM, _anywhere(rng), _anywhere(rng)
        while math.dist(here[:2], there[:2]) < 1:
            there = _anywhere(rng)
    bystander = Character(*there, Body.random(rng, gloves=gloves), seed + 1)
    return room, Character(*here, seed=seed), bystander


def _shots(full_rate_from, end, seed):
    """Arming, which is not timed, gets every other picture, and so costs half."""
    taken = Counter()
    for camera, t in exposures(4, RATE, end, seed):
        taken[camera] += 1
        if t >= full_rate_from or taken[camera] % 2:
            yield camera, t


def naming_row(name, seeds):
    outcomes = Counter(naming(CONDITIONS[name], seed) for seed in seeds)
    right = outcomes.pop("right", 0)
    misses = ", ".join(f"{what} ({count})" for what, count in outcomes.most_common())
    return name, f"{right} of {len(seeds)}", misses


def reaction_row(cause, seeds):
    times = {seed: t for seed in seeds if (t := reaction(cause, seed)) is not None}
    late = [f"{seed} ({t:.2f})" for seed, t in times.items() if t > TARGETS[cause]]
    figures = np.percentile([*times.values()] or [math.nan], (50, 100), method="higher")
    counts = f"{len(times)} of {len(seeds)}"
    return cause, counts, *(f"{each:.2f}" for each in figures), TARGETS[cause], ", ".join(late)


@click.command()
@click.argument("table", type=click.Choice(["postures", "stops"]))
@click.argument("words", nargs=-1)
@click.option("--trials", default=60)
@click.option("--first-seed", default=FIRST_SEED)
def main(table, words, trials, first_seed):
    """Measures the rows of the table whose names hold any of the WORDS."""
    seeds = range(first_seed, first_seed + trials)
    if table == "postures":
        names, row, header = CONDITIONS, naming_row, ["Condition", "Named right", "Misses"]
    else:
        names, row = TARGETS, reaction_row
        header = ["Cause", "Driving", "Median, s", "Worst, s", "Target, s", "Late seeds"]
    chosen = [name for name in names if not words or any(word in name for word in words)]
    print_table(header, (row(name, seeds) for name in chosen))


if __name__ == "__main__":
    main()
