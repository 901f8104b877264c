"""Learners that sum Gaussian bumps: around misclassified samples, or around prototypes."""

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from ispace_fuzzy.clustering import compress
from ispace_fuzzy.learners.base import Learner
from ispace_hand.points import Array


def _spread(samples: Array) -> float:
    """The samples' RMS distance from their mean, which is the unit of widths and distances."""
    return float(np.sqrt(samples.var(axis=0).sum())) or 1.0


class _Bumps(Learner):
    centres_: Array
    weights_: Array
    gamma_: float

    def _answer(self, samples: Array) -> Array:
        return np.asarray(
            (rbf_kernel(samples, self.centres_, gamma=self.gamma_) @ self.weights_).argmax(axis=1)
        )


class PotentialFunctions(_Bumps):
    """Adds a potential at each misclassified sample, until a pass has none or `passes` are made."""

    def __init__(self, width: float = 0.5, passes: int = 50) -> None:
        self.width, self.passes = width, passes

    def _learn(self, samples: Array, indices: Array) -> None:
        self.gamma_ = 0.5 / (self.width * _spread(samples)) ** 2
        signs = self._signs(indices)
        charges, potentials = np.zeros_like(signs), np.zeros_like(signs)
        for _ in range(self.passes):
            self.converged_ = True
            for row in range(len(samples)):
                if (wrong := signs[row] * potentials[row] <= 0).any():
                    charge, self.converged_ = signs[row] * wrong, False
                    charges[row] += charge
                    distances = ((samples - samples[row]) ** 2).sum(axis=1)
                    potentials += np.exp(-self.gamma_ * distances)[:, None] * charge
            if self.converged_:
                break
        used = charges.any(axis=1)
        self.centres_, self.weights_ = samples[used], charges[used]


class Rbf(_Bumps):
    """Prototypes are each class's cluster centres, and the weights come from least squares."""

    def __init__(self, distance: float = 0.7, width: float = 1.0) -> None:
        self.distance, self.width = distance, width

    def _learn(self, samples: Array, indices: Array) -> None:
        self.gamma_ = 0.5 / (self.width * _spread(samples)) ** 2
        self.centres_, _ = compress(samples, indices, self.distance * _spread(samples))
        bumps = rbf_kernel(samples, self.centres_, gamma=self.gamma_)
        self.weights_ = np.linalg.lstsq(bumps, self._signs(indices), rcond=None)[0]
