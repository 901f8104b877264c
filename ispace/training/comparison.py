"""Every learner on one dataset, judged on people or recordings that it has not seen."""

import pickle
import time
import timeit
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from ispace.files.figures import saving_figure
from ispace.training.datasets import Dataset
from ispace.training.evaluation import Scores, cost_table
from ispace.training.trainer import Progress, train
from ispace_fuzzy.cfnn import Cfnn, network_inputs
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.learners import FunctionalLink, Mlp, PotentialFunctions, Rbf, Sfam
from ispace_fuzzy.measures import Confusion
from ispace_fuzzy.weights import encode
from ispace_hand.errors import InputError
from ispace_hand.frame import finger_directions
from ispace_hand.points import Array
from ispace_hand.postures import UNKNOWN
from ispace_hand.scene import Scene

MAX_LEARNED = 1000  # hands: more are sampled, the same ones for every learner
LEARNERS = {
    "SFAM, random orders voting": Sfam(order="random"),
    "SFAM, min-max order": Sfam(order="min_max"),
    "SFAM, genetic order": Sfam(order="genetic", population=10, generations=10),
    "quadratic link, LMS": FunctionalLink("quadratic", "lms", epochs=10),
    "Fourier link, least squares": FunctionalLink("fourier", harmonics=1),
    "PCA link, Gabor + LMS": FunctionalLink("pca", "hybrid", epochs=5),
    "potential functions": PotentialFunctions(),
    "RBF": Rbf(),
    "MLP": Mlp(),
}
COLUMNS = {
    "accuracy": "Accuracy, %",
    "false_accepts": "False accepts, %",
    "risk": "Bayes risk",
    "kilobytes": "Size, kB",
    "training": "Training, s",
    "answering": "One answer, ms",
}

_Trained = tuple[Callable[[Dataset], Array], int]  # how it answers, and its size in bytes


@dataclass(frozen=True)
class Row:
    """One learner's figures, averaged over the splits. False accepts need `none` hands."""

    learner: str
    accuracy: float
    false_accepts: float | None
    risk: float
    kilobytes: float
    training: float
    answering: float


def compare(
    hands: Dataset,
    network: Cfnn,
    fim: Fim,
    moving: Collection[str],
    splits: int,
    progress: Progress,
) -> list[Row]:
    """A row for the live path as it is, for it after training, and for each other learner."""

    def live(weights: Cfnn) -> _Trained:
        return lambda held: Scores.of(weights, fim, held).answers(), len(encode(weights))

    def retrained(learned: Dataset) -> _Trained:
        outcome = train(network, fim, learned, distance=0.5)
        return live(network if outcome.shortfall else outcome.network)

    def other(model: Any) -> Callable[[Dataset], _Trained]:
        def fitted(learned: Dataset) -> _Trained:
            model.fit(_inputs(learned), learned.labels)
            return lambda held: model.predict(_inputs(held)), len(pickle.dumps(model))

        return fitted

    parts = [_split(hands, seed) for seed in range(splits)]
    makers = {"CFNN + FIM, as it is": lambda _: live(network), "CFNN + FIM, trained": retrained}
    makers |= {name: other(clone(model)) for name, model in LEARNERS.items()}
    rows = []
    for index, (name, make) in enumerate(makers.items()):
        progress(name, index / len(makers))
        rows.append(_row(name, make, parts, moving))
    return rows


def _split(hands: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    learned, held = hands.split(seed)
    if len(set(learned.labels)) < 2 or len(held) < 2:
        raise InputError("comparing needs two or more postures, with 8 or more hands of each.")
    return learned.where(np.random.default_rng(seed).permutation(len(learned))[:MAX_LEARNED]), held


def _inputs(hands: Dataset) -> Array:
    """What the live path sees: the points in the hand's frame, and each finger's rise."""
    return np.hstack(
        [network_inputs(hands.skeletons)[:, :-1], finger_directions(hands.skeletons) @ Scene().up]
    )


def _row(
    name: str,
    make: Callable[[Dataset], _Trained],
    parts: list[tuple[Dataset, Dataset]],
    moving: Collection[str],
) -> Row:
    answers, costs = [], []
    for learned, held in parts:
        start = time.process_time()
        answer, size = make(learned)
        training = time.process_time() - start
        answers.append(answer(held))
        one = min(timeit.repeat(partial(answer, held.where(np.array([0]))), number=1, repeat=5))
        costs.append((size / 1000, training, 1000 * one))
    confusion = Confusion.of(
        np.concatenate([held.labels for _, held in parts]), np.concatenate(answers)
    )
    accepted = confusion.miss_rate(UNKNOWN)
    risk = confusion.risk(cost_table(confusion.names, moving))
    return Row(
        name,
        100 * (1 - confusion.error),
        accepted and 100 * accepted,
        risk,
        *np.mean(costs, axis=0).tolist(),
    )


def save_plot(rows: list[Row], path: Path) -> None:
    """One bar chart per column, side by side."""
    with saving_figure(path, (15, 1 + 0.32 * len(rows))) as figure:
        panels = figure.subplots(1, len(COLUMNS), sharey=True)
        for axes, (key, title) in zip(panels, COLUMNS.items(), strict=True):
            values = [getattr(row, key) for row in rows]
            colours = ["#1a66a8" if row.learner.startswith("CFNN") else "#9aa7b1" for row in rows]
            bars = axes.barh(
                [row.learner for row in rows], [value or 0 for value in values], color=colours
            )
            axes.bar_label(
                bars,
                ["" if value is None else f"{value:.3g}" for value in values],
                padding=2,
                size=8,
            )
            axes.set(
                title=title, xticks=[], xlim=(0, 1.35 * max(value or 0 for value in values) or 1)
            )
            axes.spines[["top", "right", "bottom"]].set_visible(False)
        panels[0].invert_yaxis()
