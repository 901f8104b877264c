"""Teaches a posture from a few hands, unless it would be confused with another."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from ispace.files.atomic import write_atomically
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.poses import BUILT_IN
from ispace.training.datasets import Dataset
from ispace.training.evaluation import Scores
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.fim import ELEVATIONS, Fim
from ispace_fuzzy.modelbase import MAX_POSTURES, Direction, ModelBase
from ispace_fuzzy.taught import MAX_HANDS, Taught, TaughtPosture
from ispace_gestures.stopping import is_raised_stop
from ispace_hand.errors import InputError
from ispace_hand.frame import finger_directions
from ispace_hand.points import Array, Hand
from ispace_hand.postures import STOP_POSTURE, UNKNOWN, Posture, user_name
from ispace_hand.scene import Scene

_ALREADY_NAMED = 0.5  # of the shown hands, from which the posture is an existing one
_MOST_TAKEN = 0.15  # of another posture's hands, that a new one may take from it
_FITS_WELL = 0.8
_CHECKED = 12  # hands of each other posture


def teach_posture(profile: Profile, name: str, skeletons: Array, replace: bool = False) -> str:
    """Adds the posture to the profile, and says what was learned. Skeletons are levelled."""
    name = user_name(name)
    if not len(skeletons):
        raise InputError("no hand was seen, so nothing was taught. Bring the hand into view.")
    with profile.creating(), profile.locked():
        network, written, taught = profile.network(), profile.written_modelbase(), profile.taught()
        if name in (*written.postures, UNKNOWN):
            raise InputError(
                f"{name!r} is built in, or written in postures.yaml. Choose another name."
            )
        if name in taught.postures and not replace:
            raise InputError(f"{name!r} is taught already. Add --replace to teach it anew.")
        others = {key: posture for key, posture in taught.postures.items() if key != name}
        if len(others) >= MAX_POSTURES:
            raise InputError(f"a profile holds at most {MAX_POSTURES} taught postures. Remove one.")
        learned, used = with_posture(
            network, written, Taught.model_construct(postures=others), name, skeletons
        )
        write_atomically(profile.taught_file, learned.model_dump_json())
    message = f"Taught {name} from {used} of {len(skeletons)} hands."
    stops = [is_raised_stop(Posture(Hand(0, each), name, 1.0), Scene()) for each in skeletons]
    if np.mean(stops) >= _ALREADY_NAMED:
        message += " Held up, it also stops the robot, so it can only be an event."
    return message


def with_posture(
    network: Cfnn, written: ModelBase, taught: Taught, name: str, skeletons: Array
) -> tuple[Taught, int]:
    """The taught postures with one more, and the number of hands that it was learned from."""
    before = Fim(written.with_variants(taught.variants(network)))
    named = _effects(_scores(network, before, skeletons))
    clash, count = next(
        (each for each in Counter(named.tolist()).most_common() if each[0] != UNKNOWN), ("", 0)
    )
    if count >= _ALREADY_NAMED * len(named) or UNKNOWN not in named:
        raise InputError(
            f"{name!r} is too like {clash!r}: {count} of the {len(named)} hands already read as "
            "that. Show a posture that differs in a whole finger."
        )
    own = skeletons[named == UNKNOWN]  # the rest are the way into and out of the posture
    own = own[np.linspace(0, len(own) - 1, min(len(own), MAX_HANDS)).astype(int)]

    known = {
        **_built_in_hands(),
        **{key: each.skeletons[:_CHECKED] for key, each in taught.postures.items()},
    }
    hands = np.concatenate(list(known.values()))
    labels = np.repeat(list(known), [len(each) for each in known.values()])
    right = _effects(_scores(network, before, hands)) == labels
    directions = list(_directions(own))
    for direction in directions:
        posture = TaughtPosture(
            hands=(own - own[:, :1]).reshape(-1, 48).round(4).tolist(), direction=direction
        )
        after = Taught.model_construct(postures=taught.postures | {name: posture})
        scores = _scores(network, Fim(written.with_variants(after.variants(network))), hands)
        taken = right & (_effects(scores) == name)
        if (
            direction is not directions[-1]
        ):  # a posture that merely fits as well is a reason to go on
            taken = right & (scores.degrees[:, scores.names.index(name)] >= _FITS_WELL)
        clash, count = next(iter(Counter(labels[taken].tolist()).most_common()), ("", 0))
        if not clash or count <= _MOST_TAKEN * len(known[clash]):
            return after, len(own)
    raise InputError(
        f"{name!r} is too like {clash!r}, which would often be taken for it. Show a posture that "
        "differs in a whole finger."
    )


def forget_posture(profile: Profile, name: str) -> str:
    """Removes a taught posture, unless a gesture needs it."""
    name = user_name(name)
    with profile.locked():
        taught = profile.taught()
        if name not in taught.postures:
            raise InputError(f"{name!r} is not a taught posture. `ispace teach --list` shows them.")
        kept = {key: posture for key, posture in taught.postures.items() if key != name}
        for gesture, entry in profile.gesturebase().active.items():
            if any(step.posture == name for step in entry.steps):
                raise InputError(
                    f"the gesture {gesture!r} uses {name!r}. Remove that gesture first."
                )
        write_atomically(
            profile.taught_file, Taught.model_construct(postures=kept).model_dump_json()
        )
    return f"Removed {name}."


def _scores(network: Cfnn, fim: Fim, skeletons: Array) -> Scores:
    blank = np.full(len(skeletons), "")
    return Scores.of(network, fim, Dataset(skeletons, blank, blank))


def _effects(scores: Scores) -> Array:
    """What each hand would do: stop the robot, or else show its posture."""
    return np.where(scores.stops(), STOP_POSTURE, scores.answers())


def _directions(skeletons: Array) -> Iterator[Direction]:
    """None first. Failing that, one in which the thumb or index finger always pointed."""
    yield {}
    elevations = np.degrees(np.arcsin((finger_directions(skeletons) @ Scene().up).clip(-1, 1)))
    for column, finger in enumerate(("thumb", "index")):
        for word in ("down", "level", "up"):
            low, high = ELEVATIONS[word]
            if low - 15 <= np.median(elevations[:, column]) <= high + 15:
                yield {finger: word}  # type: ignore[dict-item]


@cache
def _built_in_hands() -> dict[str, Array]:
    rng = np.random.default_rng(0)
    actors = [Actor(Person.random(rng), np.zeros(3), rng) for _ in range(_CHECKED)]
    return {
        name: np.array([actor.skeleton_of(actor.pose(name)) for actor in actors])
        for name in BUILT_IN
    }
