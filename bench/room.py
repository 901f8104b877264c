"""The simulated room with four 720p cameras, from pixels: arming, and staying in command."""

from collections import Counter

import click
import numpy as np

from bench import print_table
from bench.scenes import arms, cast_of, play
from ispace.sim.room import Character, furnished_room

ROOM = furnished_room()
LOW, HIGH = np.array([1.0, 1.0]), np.array([5.0, 4.0])  # at least 1 m from every wall
ELBOW_ROOM = 0.6  # metres that people keep between their shoulders' middles


def arming(seed, pixels=True):
    """Somebody anywhere, facing any way, shows `arm` once."""
    rng = np.random.default_rng(seed)
    operator = Character(*rng.uniform(LOW, HIGH), rng.uniform(-180, 180), seed=seed)
    moments = play(ROOM, cast_of(operator), arms(operator, 0.3, rng), seed, pixels)
    return "armed" if any(moment.decision.armed for moment in moments) else "not armed"


def crowd(seed):
    """An operator who arms and crosses the room with a lowered hand; three others; its times."""
    rng = np.random.default_rng(seed)
    start = np.array([rng.uniform(1, 1.6), rng.uniform(1, 4)])
    start = start if seed % 2 else LOW + HIGH - start
    operator = Character(*start, rng.uniform(-180, 180), seed=seed)
    armed_at = arms(operator, 0.3, rng)
    operator.lower(armed_at)
    arrived_at = operator.walk_to(*(LOW + HIGH - start), armed_at, rng.uniform(0.8, 1.2))
    end = operator.show("point", arrived_at) + 1.2
    cast, times = [operator], np.arange(0, end, 0.2)
    paths = [np.array([operator.at(t).position[:2] for t in times])]
    while len(cast) < 4:
        other = Character(*rng.uniform(LOW, HIGH), rng.uniform(-180, 180), seed=rng.integers(2**31))
        if len(cast) < 3:
            other.walk(
                rng.uniform(LOW, HIGH, (2, 2)).tolist(), rng.uniform(1, 4), rng.uniform(0.7, 1.3)
            )
        path = np.array([other.at(t).position[:2] for t in times])
        if all(np.linalg.norm(path - each, axis=1).min() > ELBOW_ROOM for each in paths):
            cast.append(other)
            paths.append(path)
    return cast, armed_at, end


def crossing(seed, pixels=True):
    """What became of the operator."""
    cast, armed_at, end = crowd(seed)
    was_armed = False
    for moment in play(ROOM, cast_of(*cast), end, seed, pixels):
        decision = moment.decision
        operator = next((p for p in moment.postures.people if p.id == decision.operator), None)
        if operator and operator.seen.any() and moment.who(operator.position):
            return "somebody else became the operator"
        if was_armed and not decision.armed:
            return f"disarmed: {decision.reason}"
        was_armed = decision.armed
        if moment.t > armed_at and not was_armed:
            return "not armed"
        if decision.velocity != (0, 0):
            return "stayed the operator, and drove"
    return "stayed the operator"


SCENES = {"arming": arming, "crossing": crossing}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SCENES)))
@click.option("--trials", default=200)
@click.option("--first-seed", default=10_000, help="Past those that anything was tuned on.")
@click.option("--modelled", is_flag=True, help="From modelled sightings, and not from pixels.")
def main(names, trials, first_seed, modelled):
    for name in names or SCENES:
        seeds = range(first_seed, first_seed + trials)
        outcomes = Counter(SCENES[name](seed, not modelled) for seed in seeds)
        print_table([name.capitalize(), f"Of {trials} trials"], outcomes.most_common())


if __name__ == "__main__":
    main()
