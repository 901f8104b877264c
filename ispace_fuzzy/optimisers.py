"""Four ways to lower an error, behind one signature."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ispace_hand.points import Array

Objective = Callable[[Array], tuple[float, Array]]  # the error and its gradient
Optimiser = Callable[[Objective, Array], None]  # evaluates until the objective raises

_RATE, _MOMENTUM = 0.8, 0.5  # Várkonyi-Kóczy and Tusor
_GROW, _SHRINK, _TOLERATED_RISE = 1.05, 0.65, 1.05  # Nguyen


def _momentum(objective: Objective, vector: Array) -> None:
    step = np.zeros_like(vector)
    while True:
        step = _MOMENTUM * step - _RATE * objective(vector)[1]
        vector = vector + step


def _adaptive(objective: Objective, vector: Array) -> None:
    rate, step = _RATE, np.zeros_like(vector)
    error, gradient = objective(vector)
    while True:
        step = _MOMENTUM * step - rate * gradient
        new_error, new_gradient = objective(vector + step)
        if new_error > _TOLERATED_RISE * error:
            rate, step = _SHRINK * rate, np.zeros_like(vector)
            continue
        if new_error < error:
            rate *= _GROW
        vector, error, gradient = vector + step, new_error, new_gradient


def _scipy(method: str, options: dict[str, Any], objective: Objective, vector: Array) -> None:
    from scipy.optimize import minimize

    minimize(objective, vector, jac=True, method=method, options={"maxiter": 10**9} | options)


OPTIMISERS: dict[str, Optimiser] = {
    "momentum": _momentum,
    "adaptive": _adaptive,
    "cg": partial(_scipy, "CG", {"gtol": 1e-9}),
    "lbfgs": partial(_scipy, "L-BFGS-B", {"gtol": 1e-9, "ftol": 0, "maxfun": 10**9}),
}
DEFAULT_OPTIMISER = "lbfgs"


class _Finished(Exception):  # noqa: N818
    pass


def minimise(
    objective: Objective,
    start: Array,
    optimiser: str = DEFAULT_OPTIMISER,
    evaluations: int = 200,
    good_enough: float = 0.0,
    report: Callable[[int, float], object] | None = None,
) -> tuple[Array, float]:
    """The best vector and its error, within a budget that means the same for every optimiser.

    `report` gets the number of evaluations so far and the best error, and may raise to cancel.
    """
    best, lowest, spent = start, np.inf, 0

    def counted(vector: Array) -> tuple[float, Array]:
        nonlocal best, lowest, spent
        error, gradient = objective(vector)
        spent += 1
        if error < lowest:
            best, lowest = vector.copy(), error
        if report:
            report(spent, lowest)
        if spent >= evaluations or lowest <= good_enough:
            raise _Finished
        return error, gradient

    with suppress(_Finished):
        OPTIMISERS[optimiser](counted, start)
    return best, float(lowest)
