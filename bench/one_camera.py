"""One 720p wall camera's finder in the simulated room: hands by distance, arms up, and crowds."""

import math
from collections import Counter, defaultdict

import click
import numpy as np

from bench import NO_PROFILE, print_table
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.poses import BUILT_IN
from ispace.sim.room import Character, Renderer, furnished_room, looking, rig_in_map, sights
from ispace.vision import Vision, finder_maker
from ispace_hand.person import EARS, NOSE, SHOULDERS, WRISTS
from ispace_hand.points import length
from ispace_vision.input.frames import Frame, Picture
from ispace_vision.sightings import Attention

RATE = 15  # Hz
FIRST_SEED = 500  # past those that anything was tuned on
_CORNER = np.array([0.1, 0.1])
ROOM = furnished_room(rig_in_map([looking((*_CORNER, 2.2), (3, 2.5, 0.8))]))
_NEAR = 0.25  # metres in the picture between a sighting and the person whom it shows


def standing(distance, seed, turn=30):
    """Somebody this far from the camera over the floor, and facing it within `turn` degrees."""
    rng = np.random.default_rng(seed)
    bearing = rng.uniform(28, 52)
    x, y = _CORNER + distance * np.array([np.cos(np.radians(bearing)), np.sin(np.radians(bearing))])
    return Character(x, y, bearing + 180 + rng.uniform(-turn, turn), seed=seed)


def film(cast, seconds, seed):
    renderer = Renderer(ROOM, seed=seed)
    for t in np.arange(0, seconds, 1 / RATE):
        poses = [character.at(t) for character in cast]
        yield poses, Picture(t, renderer.render(0, poses).image)


def is_named(distance, seed):
    """Is a posture held for 0.4 s, within a second of being shown to a robot that is not armed?"""
    person, posture = standing(distance, seed), list(BUILT_IN)[seed % len(BUILT_IN)]
    shown = person.show(posture, 0.8)
    vision, pipeline, run = Vision(), Pipeline(Profile(NO_PROFILE)), 0
    for _, picture in film([person], shown + 1, seed):
        raised = pipeline.name(vision(Frame(picture.t, (picture.image,), ROOM.rig))).raised()
        run = run + 1 if raised and raised.name == posture else 0
        if run >= 0.4 * RATE:
            return True
    return False


def arms_up_delay(distance, seed):
    """Seconds from both wrists passing the nose until the finder says so. They face any way."""
    person, finder = standing(distance, seed, turn=180), finder_maker("learned", "auto")()
    passed = math.inf
    for poses, picture in film([person], person.arms_up(1.3) + 1, seed):
        if _has_arms_up(sights(ROOM, 0, poses)[0]):
            passed = min(passed, picture.t)
        if any(map(_has_arms_up, finder(picture, Attention(alert=True)).bodies)):
            return max(picture.t - passed, 0)
    return math.inf


def _has_arms_up(body):
    return body.pixels[WRISTS, 1].max() < body.pixels[NOSE, 1]


def crowd(people, seed, seconds=6):
    """Yields each picture of people who cross the room, with its sightings and whom they show."""
    rng, cast = np.random.default_rng(seed), []
    for index in range(people):
        start, *way = rng.uniform((1.3, 1.3), (5, 4), (4, 2))
        cast.append(Character(*start, rng.uniform(0, 360), seed=10 * seed + index))
        cast[-1].walk(way, rng.uniform(0, 3))
    finder = finder_maker("learned", "auto")()
    for poses, picture in film(cast, seconds, seed):
        found, truths = finder(picture, Attention(alert=True)), sights(ROOM, 0, poses)
        yield picture, found, truths, [_whom(body, poses, truths) for body in found.bodies]


def _whom(body, poses, truths):
    bust, camera = np.array([EARS, SHOULDERS]), ROOM.cameras[0]
    gaps = [
        length((body.pixels - truth.pixels)[bust].mean(axis=1)).mean()
        * camera.to_own_frame(pose.position)[2]
        / camera.focal
        for pose, truth in zip(poses, truths, strict=True)
    ]
    return int(np.nanargmin(gaps)) if np.nanmin(gaps) < _NEAR else None


def crowd_counts(people, seed):
    """A key has slid if it shows two people for 0.4 s each, while each is in the clear."""
    counts, shown = Counter(), defaultdict(Counter)
    for picture, found, truths, whom in crowd(people, seed):
        clear = [i for i, truth in enumerate(truths) if truth.seen[SHOULDERS].all()]
        if picture.t >= 1:
            counts.update(clear=len(clear), found=len(set(clear) & set(whom)))
        known = [each for each in whom if each is not None]
        counts.update(bodies=len(whom), ghosts=whom.count(None), twice=len(known) - len(set(known)))
        for body, person in zip(found.bodies, whom, strict=True):
            shown[body.key][person] += person in clear
    slid = sum(sum(n >= 0.4 * RATE for n in each.values()) > 1 for each in shown.values())
    return counts + Counter(keys=len(shown), slid=slid, people=people)


def distance_row(distance, seeds):
    named = sum(is_named(distance, seed) for seed in seeds)
    delays = np.sort([arms_up_delay(distance, seed) for seed in seeds])
    soon = f"{(delays <= 0.21).sum()}/{len(seeds)}"
    return f"{distance} m", f"{named}/{len(seeds)}", soon, f"{delays[-1]:.2f} s"


def crowd_row(people, seeds):
    counts = sum((crowd_counts(people, seed) for seed in seeds), Counter())
    shares = (("found", "clear"), ("ghosts", "bodies"), ("twice", "bodies"), ("slid", "keys"))
    cells = (f"{counts[part]}/{counts[whole]}" for part, whole in shares)
    return people, *cells, f"{counts['keys'] / counts['people']:.1f}"


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice(["distance", "crowd"]))
@click.option("--trials", default=24, help="At each distance; a crowd gets a quarter of them.")
@click.option("--first-seed", default=FIRST_SEED)
def main(tables, trials, first_seed):
    seeds = range(first_seed, first_seed + trials)
    if "distance" in tables or not tables:
        rows = (distance_row(distance, seeds) for distance in (1.5, 2.5, 3.5, 4.5))
        print_table(["Distance", "Postures named", "Arms up within 0.2 s", "Slowest"], rows)
    if "crowd" in tables or not tables:
        rows = (crowd_row(people, seeds[::4]) for people in (1, 4, 10))
        print_table(["People", "Found", "Ghosts", "Twice", "Keys that slid", "Keys each"], rows)


if __name__ == "__main__":
    main()
