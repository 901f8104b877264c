"""The plain multilayer perceptron."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from ispace_fuzzy.learners.base import Learner
from ispace_hand.points import Array


class Mlp(Learner):
    """scikit-learn's, with one hidden layer. `solver` "sgd" is plain back-propagation."""

    def __init__(
        self,
        hidden: int = 30,
        solver: str = "lbfgs",
        iterations: int = 300,
        rate: float = 0.1,
        random_state: int | None = 0,
    ) -> None:
        self.hidden, self.solver, self.iterations = hidden, solver, iterations
        self.rate, self.random_state = rate, random_state

    def _learn(self, samples: Array, indices: Array) -> None:
        self.network_ = MLPClassifier(
            (self.hidden,),
            activation="tanh",
            solver=self.solver,
            max_iter=self.iterations,
            learning_rate_init=self.rate,
            random_state=self.random_state,
        )
        with warnings.catch_warnings(
            action="ignore", category=ConvergenceWarning
        ):  # it is a budget
            self.network_.fit(2 * samples - 1, indices)

    def _answer(self, samples: Array) -> Array:
        return np.asarray(self.network_.predict(2 * samples - 1))
