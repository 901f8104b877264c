"""The training error of the CFNNs and its gradient, over one flat vector of parameters."""

from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ispace_fuzzy.cfnn import Cfnn, Cuts, Ring
from ispace_fuzzy.numbers import Trapezoids
from ispace_hand.points import Array

LEVELS = np.array([0.2, 0.4, 0.6, 0.8, 1.0])
PEAK_ONLY = np.array([1.0])
_BLOCK = 100_000  # activations at a time, so that they stay in the processor's cache


def to_vector(network: Cfnn) -> Array:
    """The weights that exist. Spreads appear as roots, so that no step makes one negative."""
    hidden, output = network.ring.masks
    return np.concatenate(
        [
            network.hidden_centre[hidden],
            np.sqrt(network.hidden_spread[hidden]),
            network.output_centre[output],
            np.sqrt(network.output_spread[output]),
        ]
    ).astype(float)


def from_vector(ring: Ring, vector: Array) -> Cfnn:
    """The inverse of `to_vector`."""
    matrices, start = [], 0
    for mask in ring.masks:
        count = int(np.count_nonzero(mask))
        for power in (1, 2):
            matrices.append(np.zeros(mask.shape, vector.dtype))
            matrices[-1][mask] = vector[start : start + count] ** power
            start += count
    return Cfnn(ring, *matrices)


@dataclass(frozen=True, eq=False)
class Loss:
    """E = Σ h [(tL - oL)² + (tU - oU)²] / 2 over levels h and features, averaged over hands.

    Where a target is a range, the target is its triangle nearest to the output, so that an
    output anywhere in the range costs nothing.
    """

    ring: Ring
    inputs: Array  # (n, 46); their dtype is the precision of the whole computation
    targets: Trapezoids  # (n, 14)
    importance: Array  # (n,), summing to 1
    levels: Array = field(default_factory=LEVELS.copy)

    def __call__(self, vector: Array) -> tuple[float, Array]:
        """The error, and its gradient with respect to the vector."""
        network = from_vector(self.ring, vector.astype(self.inputs.dtype))
        step = max(_BLOCK // (len(self.levels) * network.hidden_centre.shape[1]), 1)
        blocks = [
            self._block(network, slice(start, start + step))
            for start in range(0, len(self.inputs), step)
        ]
        error, *slopes = (reduce(np.add, parts) for parts in zip(*blocks, strict=True))
        hidden, output = self.ring.masks
        parts = [
            slope[mask]
            for slope, mask in zip(slopes, (hidden, hidden, output, output), strict=True)
        ]
        ends = np.cumsum([len(part) for part in parts])
        gradient = np.concatenate(parts).astype(float)
        for roots in (slice(ends[0], ends[1]), slice(ends[2], ends[3])):
            gradient[roots] *= 2 * vector[roots]
        return float(error), gradient

    def _block(self, network: Cfnn, rows: slice) -> tuple[float, Array, Array, Array, Array]:
        inputs = self.inputs[rows]
        cuts = network.cuts(inputs, self.levels)
        levels = self.levels.astype(inputs.dtype)[:, None, None]
        weights = levels * self.importance[rows, None].astype(inputs.dtype)
        middle = ((cuts.low + cuts.high) / 2).clip(self.targets.low[rows], self.targets.high[rows])
        nearest = middle.astype(inputs.dtype)
        low, high = Trapezoids(nearest, nearest, self.targets.slope).cut(levels)
        miss_low, miss_high = cuts.low - low, cuts.high - high
        error = (weights * (miss_low**2 + miss_high**2)).sum(dtype=float) / 2
        net_low = weights * miss_low * _slope(cuts.low)
        net_high = weights * miss_high * _slope(cuts.high)
        return (
            float(error),
            *_hidden_gradient(inputs, cuts, net_low, net_high, 1 - levels),
            *_output_gradient(cuts, net_low, net_high, 1 - levels),
        )


def _slope(activation: Array) -> Array:
    return np.asarray(2 * activation * (1 - activation))


def _output_gradient(cuts: Cuts, low: Array, high: Array, slack: Array) -> tuple[Array, Array]:
    """From the error's slopes at the ends of the output nets, those at centres and spreads."""
    from_low, from_high = cuts.hidden_low.swapaxes(1, 2), cuts.hidden_high.swapaxes(1, 2)
    at_low = np.where(cuts.weight_low >= 0, from_low @ low, from_high @ low)
    at_high = np.where(cuts.weight_high >= 0, from_high @ high, from_low @ high)
    bias = (low + high).sum(axis=(0, 1))
    centre = np.vstack([(at_low + at_high).sum(axis=0) - 0.5 * bias, bias])
    bias_spread = (slack * (high - low)).sum(axis=(0, 1))
    return centre, np.vstack([(slack * (at_high - at_low)).sum(axis=0), bias_spread])


def _hidden_gradient(
    inputs: Array, cuts: Cuts, low: Array, high: Array, slack: Array
) -> tuple[Array, Array]:
    """The same for the hidden layer."""
    weight_low, weight_high = cuts.weight_low.swapaxes(1, 2), cuts.weight_high.swapaxes(1, 2)
    at_low = low @ np.maximum(weight_low, 0) + high @ np.minimum(weight_high, 0)
    at_high = high @ np.maximum(weight_high, 0) + low @ np.minimum(weight_low, 0)
    at_low *= _slope(cuts.hidden_low)
    at_high *= _slope(cuts.hidden_high)
    centre = inputs.T @ (at_low + at_high).sum(axis=0)
    return centre, np.abs(inputs).T @ (slack * (at_high - at_low)).sum(axis=0)
