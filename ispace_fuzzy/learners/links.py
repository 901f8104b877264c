"""Functional links: a fixed expansion of the inputs, and one linear layer."""

from functools import partial

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures

from ispace_fuzzy.learners.base import Learner, check_choice
from ispace_hand.points import Array

_PROBE = 0.1  # the change of a weight at which Gabor's rule measures the error


def fourier_terms(samples: Array, harmonics: int) -> Array:
    """The samples, and the sine and cosine of k pi times each, for k up to `harmonics`."""
    angles = np.hstack([k * np.pi * samples for k in range(1, harmonics + 1)])
    return np.hstack([samples, np.sin(angles), np.cos(angles)])


def gabor_step(term: Array, residuals: Array) -> Array:
    """For each output, the change of one weight that leads to the lowest point of the parabola
    through three errors. Zero where that parabola has no lowest point."""
    below, here, above = (
        ((residuals - d * term[:, None]) ** 2).mean(axis=0) for d in (-_PROBE, 0, _PROBE)
    )
    curvature = below - 2 * here + above
    return np.asarray(
        _PROBE * (below - above) / (2 * np.where(curvature > 1e-12, curvature, np.inf))
    )


class FunctionalLink(Learner):
    """`link` is "quadratic", "fourier" or "pca"; `trainer` is "lms", "hybrid" or "least_squares".

    With no `rate`, a stable one is used. `errors_` holds each epoch's mean squared error.
    """

    def __init__(
        self,
        link: str = "quadratic",
        trainer: str = "least_squares",
        harmonics: int = 2,
        components: int = 20,
        epochs: int = 30,
        rate: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.link, self.trainer, self.harmonics, self.components = (
            link,
            trainer,
            harmonics,
            components,
        )
        self.epochs, self.rate, self.random_state = epochs, rate, random_state

    def _learn(self, samples: Array, indices: Array) -> None:
        check_choice("link", self.link, ("quadratic", "fourier", "pca"))
        check_choice("trainer", self.trainer, ("lms", "hybrid", "least_squares"))
        self.expansion_ = {
            "quadratic": PolynomialFeatures(2, include_bias=False),
            "fourier": FunctionTransformer(partial(fourier_terms, harmonics=self.harmonics)),
            "pca": PCA(min(self.components, *samples.shape), svd_solver="full"),
        }[self.link].fit(2 * samples - 1)
        terms, targets = self._terms(samples), self._signs(indices)
        if self.trainer == "least_squares":
            self.weights_ = np.linalg.lstsq(terms, targets, rcond=None)[0]
            self.errors_ = [float(np.mean((targets - terms @ self.weights_) ** 2))]
        else:
            self._iterate(terms, targets)

    def _iterate(self, terms: Array, targets: Array) -> None:
        """Each iteration presents one sample. The hybrid first adjusts one weight, in turn."""
        rng = np.random.default_rng(self.random_state)
        rate = self.rate or 0.5 / (terms**2).sum(axis=1).max()
        weights = self.weights_ = (
            rng.uniform(-1, 1, (terms.shape[1], targets.shape[1])) / terms.shape[1]
        )
        self.errors_, turn = [], 0
        for _ in range(self.epochs):
            for row in rng.permutation(len(terms)):
                if self.trainer == "hybrid":
                    weights[turn] += gabor_step(terms[:, turn], targets - terms @ weights)
                    turn = (turn + 1) % len(weights)
                weights += rate * terms[row, :, None] * (targets[row] - terms[row] @ weights)
            self.errors_.append(float(np.mean((targets - terms @ weights) ** 2)))

    def _terms(self, samples: Array) -> Array:
        return np.column_stack([np.ones(len(samples)), self.expansion_.transform(2 * samples - 1)])

    def _answer(self, samples: Array) -> Array:
        return np.asarray((self._terms(samples) @ self.weights_).argmax(axis=1))
