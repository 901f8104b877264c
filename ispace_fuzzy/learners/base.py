"""What the learners share: checked input, scaling to the unit range, and class codes."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y

from ispace_hand.points import Array


class Learner(ClassifierMixin, BaseEstimator):
    """Subclasses see samples scaled to 0..1 by the training set's range, and classes as indices."""

    def fit(self, samples: Any, y: Any) -> Self:
        """Learns from samples (n, d) and their labels (n,)."""
        samples, y = check_X_y(samples, y, dtype=float)
        self.classes_, indices = np.unique(y, return_inverse=True)
        # MinMaxScaler's own checks would take longer than some of these take to learn.
        self.n_features_in_, self.low_ = samples.shape[1], samples.min(axis=0)
        self.range_ = np.maximum(samples.max(axis=0) - self.low_, 1e-12)
        self._learn((samples - self.low_) / self.range_, indices)
        return self

    def predict(self, samples: Any) -> Array:
        """The label of each sample."""
        check_is_fitted(self)
        samples = check_array(samples, dtype=float)
        if samples.shape[1] != self.n_features_in_:
            raise ValueError(
                f"the samples have {samples.shape[1]} features, not {self.n_features_in_}."
            )
        return np.asarray(
            self.classes_[self._answer(((samples - self.low_) / self.range_).clip(0, 1))]
        )

    def _signs(self, indices: Array) -> Array:
        """(n, classes): 1 for each sample's own class, and -1 for the others."""
        return np.where(indices[:, None] == np.arange(len(self.classes_)), 1.0, -1.0)

    def _learn(self, samples: Array, indices: Array) -> None:
        raise NotImplementedError

    def _answer(self, samples: Array) -> Array:
        raise NotImplementedError


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    """Raises ValueError, as scikit-learn does for a bad parameter."""
    if value not in choices:
        raise ValueError(f"{name} cannot be {value!r}. It takes {', '.join(choices)}.")
