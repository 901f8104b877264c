"""Fits the CFNNs to examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ispace_fuzzy.cfnn import Cfnn, Ring, network_inputs
from ispace_fuzzy.features import exact_features
from ispace_fuzzy.loss import LEVELS, PEAK_ONLY, Loss, from_vector, to_vector
from ispace_fuzzy.numbers import Trapezoids
from ispace_fuzzy.optimisers import DEFAULT_OPTIMISER, minimise
from ispace_fuzzy.targets import feature_targets
from ispace_hand.points import Array


@dataclass(frozen=True, eq=False)
class Examples:
    """Network inputs (n, 46), the features wanted for them, and how much each one counts."""

    inputs: Array
    targets: Trapezoids
    importance: Array

    @classmethod
    def of_simulated(cls, true: Array, seen: Array) -> "Examples":
        """Teaches the features of the `true` skeletons from the way they were `seen`."""
        return cls(network_inputs(seen), feature_targets(exact_features(true)), np.ones(len(seen)))

    @classmethod
    def mixed(cls, parts: Sequence[tuple["Examples", float]]) -> "Examples":
        """Joins sets of examples, each with its share of the total importance."""
        sets = [examples for examples, _ in parts]
        low = np.concatenate([examples.targets.low for examples in sets])
        high = np.concatenate([examples.targets.high for examples in sets])
        return cls(
            np.concatenate([examples.inputs for examples in sets]),
            Trapezoids(low, high, sets[0].targets.slope),
            np.concatenate(
                [each.importance * share / each.importance.sum() for each, share in parts]
            ),
        )


def fit(
    network: Cfnn,
    examples: Examples,
    evaluations: int,
    *,
    optimiser: str = DEFAULT_OPTIMISER,
    levels: Array = LEVELS,
    good_enough: float = 0.0,
    report: Callable[[int, float], object] | None = None,
) -> tuple[Cfnn, float]:
    """Trains on from `network`. Returns the best networks found, and their error."""
    importance = examples.importance / examples.importance.sum()
    inputs = examples.inputs.astype(np.float32)
    loss = Loss(network.ring, inputs, examples.targets, importance, levels)
    vector, error = minimise(loss, to_vector(network), optimiser, evaluations, good_enough, report)
    return from_vector(network.ring, vector), error


def fit_from_scratch(
    ring: Ring, examples: Examples, evaluations: int, seed: int = 0, **options: Any
) -> Cfnn:
    """Fits the peaks first, at a fifth of the cost, and then all levels for a tenth as long."""
    network, _ = fit(Cfnn.random(ring, seed), examples, evaluations, levels=PEAK_ONLY, **options)
    return fit(network, examples, max(evaluations // 10, 2), **options)[0]
