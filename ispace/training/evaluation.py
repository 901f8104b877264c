"""Scores a model on a dataset, counting a wrong "go" as far worse than a wrong "stop"."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ispace.training.datasets import Dataset
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.identifier import THRESHOLD
from ispace_fuzzy.measures import Confusion
from ispace_gestures.gesturebase import GestureBase
from ispace_gestures.stopping import STOP_DEGREE
from ispace_hand.points import Array
from ispace_hand.postures import STOP_POSTURE, UNKNOWN
from ispace_hand.scene import Scene

COSTS = {"wrong_go": 10.0, "missed_stop": 10.0, "other_mistake": 1.0}
_BLOCK = 1024  # hands at a time


def moving_postures(gestures: GestureBase) -> set[str]:
    """The postures that take part in a gesture which arms or moves the robot."""
    commands = (each for each in gestures.active.values() if each.action != "event")
    return {step.posture for gesture in commands for step in gesture.steps if step.posture}


def cost_table(names: Sequence[str], moving: Collection[str]) -> Array:
    """The cost of each answer (columns) for each truth (rows)."""
    costs = np.full((len(names),) * 2, COSTS["other_mistake"])
    costs[[name == STOP_POSTURE for name in names]] = COSTS["missed_stop"]
    costs[:, [name in moving for name in names]] = COSTS["wrong_go"]
    np.fill_diagonal(costs, 0)
    return costs


def variant_degrees(network: Cfnn, fim: Fim, skeletons: Array) -> Array:
    """The degree (hands, variants) of every variant, for any number of levelled hands."""
    blocks = np.split(skeletons, range(_BLOCK, len(skeletons), _BLOCK))
    return np.concatenate(
        [fim.fits(network.describe(each), each, Scene().up).min(-1) for each in blocks]
    )


@dataclass(frozen=True, eq=False)
class Scores:
    """Each hand's degree of each posture, from which any thresholds can be judged."""

    names: tuple[str, ...]
    degrees: Array  # (hands, postures)
    truths: Array

    @classmethod
    def of(cls, network: Cfnn, fim: Fim, dataset: Dataset) -> "Scores":
        """Runs the CFNNs and the FIM. A hand that was missed has degree 0 of everything."""
        degrees = fim.degrees(variant_degrees(network, fim, dataset.skeletons))
        missed = np.zeros((len(dataset.missed), len(fim.names)))
        return cls(
            fim.names,
            np.concatenate([degrees, missed]),
            np.array([*dataset.labels, *dataset.missed]),
        )

    def answers(self, threshold: float = THRESHOLD) -> Array:
        """The name that the identifier gives each hand."""
        best = np.array(self.names)[self.degrees.argmax(axis=1)]
        return np.where(self.degrees.max(axis=1) >= threshold, best, UNKNOWN)

    def stops(self, stop_degree: float = STOP_DEGREE) -> Array:
        """Whether each hand would stop the robot."""
        return np.asarray(self.degrees[:, self.names.index(STOP_POSTURE)] >= stop_degree)

    def confusion(self, threshold: float = THRESHOLD) -> Confusion:
        """Truths against names."""
        return Confusion.of(self.truths, self.answers(threshold), (*self.names, UNKNOWN))

    def stops_seen(self) -> float | None:
        """The share of the open hands that would stop the robot. None if there are none."""
        seen = self.stops()[self.truths == STOP_POSTURE]
        return float(seen.mean()) if len(seen) else None

    def risk(
        self,
        moving: Collection[str],
        threshold: float = THRESHOLD,
        stop_degree: float = STOP_DEGREE,
    ) -> float:
        """The Bayes risk of what the robot would act on, in which a stop overrides any name."""
        effects = np.where(self.stops(stop_degree), STOP_POSTURE, self.answers(threshold))
        confusion = Confusion.of(self.truths, effects)
        return confusion.risk(cost_table(confusion.names, moving))
