"""Trains on a user's hands, and judges whether the result may replace the present weights."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ispace.training.datasets import Dataset
from ispace.training.evaluation import Scores
from ispace.training.examples import (
    labelled_examples,
    mixed_with_rehearsal,
    rehearsal,
    simulated_strangers,
)
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.loss import from_vector, to_vector
from ispace_fuzzy.optimisers import DEFAULT_OPTIMISER, OPTIMISERS
from ispace_fuzzy.training import Examples, fit
from ispace_hand.errors import InputError
from ispace_hand.postures import UNKNOWN

Progress = Callable[[str, float], None]  # the stage and the share done; it may raise to cancel

DISTANCES = (1.0, 0.5, 0.25)  # palm lengths, tried in this order
_EVALUATIONS = 100
_MAX_CENTRES = 4000  # a chosen distance stops shrinking here, which bounds the time
_FALSE_ACCEPT_SLACK = 0.01  # of the simulated strangers: the noise of so small a sample


@dataclass(frozen=True)
class Standing:
    """How a model does on the held-back hands, and on simulated strangers."""

    accuracy: float
    stops_seen: float
    simulated_stops_seen: float
    simulated_false_accepts: float

    def shortfall(self, before: "Standing") -> str:
        """In what way this is worse than `before`, or ""."""
        if self.accuracy < before.accuracy:
            return "they name fewer of the held-back hands"
        if (
            self.stops_seen < before.stops_seen
            or self.simulated_stops_seen < before.simulated_stops_seen
        ):
            return "they are worse at seeing `stop`"
        if self.simulated_false_accepts > before.simulated_false_accepts + _FALSE_ACCEPT_SLACK:
            return "they accept more postures that they should reject"
        return ""


@dataclass(frozen=True)
class Outcome:
    """`network` may be used only if there is no `shortfall`."""

    network: Cfnn
    before: Standing
    after: Standing
    shortfall: str
    summary: str


def train(
    start: Cfnn,
    fim: Fim,
    hands: Dataset,
    distance: float | None = None,
    optimiser: str = DEFAULT_OPTIMISER,
    progress: Progress = lambda *_: None,
) -> Outcome:
    """Compresses, trains and validates. With no `distance`, one is chosen. It is deterministic."""
    if optimiser not in OPTIMISERS:
        raise InputError(f"the optimiser {optimiser!r} is not one of {', '.join(OPTIMISERS)}.")
    if distance is not None and not 0 <= distance <= 10:
        raise InputError(f"the distance cannot be {distance}. It takes 0 to 10 palm lengths.")
    learned, held = hands.split()
    if not len(held):
        raise InputError("there are too few hands to hold any back. Give 4 or more of a posture.")
    rng = np.random.default_rng(0)
    rehearsed, strangers = rehearsal(start, rng), simulated_strangers(fim.names, rng)

    def fitted(examples: Examples, stage: str, begun: float, share: float) -> Cfnn:
        def report(done: int, _: float) -> None:
            progress(stage, begun + share * done / _EVALUATIONS)

        mix = mixed_with_rehearsal(start, examples, rehearsed)
        return fit(start, mix, _EVALUATIONS, optimiser=optimiser, report=report)[0]

    chosen = _choose_distance(start, fim, learned, fitted) if distance is None else distance
    examples = labelled_examples(start, fim, learned, chosen)
    begun = 0.7 if distance is None else 0.0
    trained = fitted(examples, "training", begun, 1 - begun)

    progress("validating", 1.0)
    before = _standing(start, fim, held, strangers)
    # Where the whole change does harm, a part of it may still do good.
    for share in (1.0, 0.6, 0.3):
        network = from_vector(
            start.ring, share * to_vector(trained) + (1 - share) * to_vector(start)
        )
        after = _standing(network, fim, held, strangers)
        if not (shortfall := after.shortfall(before)):
            break
    shared = bool(set(held.groups) & set(learned.groups))
    kind = "ends of recordings" if shared else "whole people or files"
    summary = (
        f"{len(learned)} hands became {len(examples.inputs)} clusters at distance {chosen:g}. "
        f"Of {len(held)} held back ({kind}), "
        f"{before.accuracy:.1%} were right before and {after.accuracy:.1%} after."
    )
    return Outcome(network, before, after, shortfall, summary)


def _choose_distance(
    start: Cfnn, fim: Fim, hands: Dataset, fitted: Callable[[Examples, str, float, float], Cfnn]
) -> float:
    """The largest distance with the best accuracy, on a split that leaves the final one unseen."""
    learned, held = hands.split(seed=1)
    best, lowest, share = DISTANCES[0], np.inf, 0.7 / len(DISTANCES)
    for index, distance in enumerate(DISTANCES):
        examples = labelled_examples(start, fim, learned, distance)
        if not len(held) or lowest == 0 or (index and len(examples.inputs) > _MAX_CENTRES):
            break
        network = fitted(examples, "choosing the distance", index * share, share)
        if (error := Scores.of(network, fim, held).confusion().error) < lowest:
            best, lowest = distance, error
    return best


def _standing(network: Cfnn, fim: Fim, held: Dataset, strangers: Dataset) -> Standing:
    own, simulated = Scores.of(network, fim, held), Scores.of(network, fim, strangers)
    return Standing(
        1 - own.confusion().error,
        own.stops_seen() or 0.0,
        simulated.stops_seen() or 0.0,
        simulated.confusion().miss_rate(UNKNOWN) or 0.0,
    )
