"""Circular fuzzy neural networks: crisp inputs, fuzzy weights and biases, fuzzy outputs.

There are three networks, one per feature group. They share only their inputs, so they are held
side by side in matrices whose masks keep them apart and cut each hidden layer to its ring.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ispace_fuzzy.features import FEATURE_COUNT, GROUPS
from ispace_fuzzy.numbers import Triangles
from ispace_hand.frame import in_hand_frame
from ispace_hand.joints import Build, landmarks
from ispace_hand.points import SKELETON_LANDMARKS, Array

POINTS = 15
_HALF_CLOSED = np.array([[30, 25, 20, 20], *[[0, 35, 45, 25]] * 4])
_INPUT_ORIGIN = in_hand_frame(landmarks(_HALF_CLOSED, Build())[SKELETON_LANDMARKS])[1:].ravel()
INPUT_GAIN = 3.0  # per palm length: gives inputs of about unit size
_PEAK_AND_BASE = np.array([1.0, 0.0])


@dataclass(frozen=True)
class Ring:
    """At each of the 15 points sit `neurons` hidden neurons that see `reach` points either way."""

    neurons: int = 1
    reach: int = 1

    @cached_property
    def masks(self) -> tuple[Array, Array]:
        """Which weights exist: (46, hidden) and (hidden + 1, 14). The last rows are biases."""
        per_network = POINTS * self.neurons
        seats = np.tile(np.arange(POINTS).repeat(self.neurons), len(GROUPS))
        apart = np.abs(np.arange(POINTS).repeat(3)[:, None] - seats)
        hidden = np.vstack([np.minimum(apart, POINTS - apart) <= self.reach, seats >= 0])
        output = np.zeros((len(seats) + 1, FEATURE_COUNT), bool)
        output[-1] = True
        for network, features in enumerate(GROUPS.values()):
            output[network * per_network : (network + 1) * per_network, features] = True
        return hidden, output


RINGS = {"paper": Ring(1, 1), "wide": Ring(2, 3)}


def network_inputs(skeletons: Array) -> Array:
    """(n, 46): the 15 points in the hand's frame, centred on a half-closed hand, and a 1."""
    inputs = np.ones((len(skeletons), 3 * POINTS + 1))
    points = in_hand_frame(skeletons)[:, 1:].reshape(len(skeletons), 3 * POINTS)
    inputs[:, :-1] = INPUT_GAIN * (points - _INPUT_ORIGIN)
    return inputs


@dataclass(frozen=True, eq=False)
class Cuts:
    """Every level's intervals in one forward pass. Axes: level, hand, neuron."""

    hidden_low: Array
    hidden_high: Array
    weight_low: Array  # of the output layer; axes: level, hidden neuron, output
    weight_high: Array
    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class Cfnn:
    """Each weight is a symmetric triangle: at level h it spans centre ± (1 - h) * spread."""

    ring: Ring
    hidden_centre: Array
    hidden_spread: Array
    output_centre: Array
    output_spread: Array

    @classmethod
    def random(cls, ring: Ring, seed: int) -> "Cfnn":
        """Untrained networks."""
        rng = np.random.default_rng(seed)
        hidden, output = (
            mask * rng.normal(0, 1, mask.shape) / np.sqrt(mask.sum(axis=0)) for mask in ring.masks
        )
        return cls(ring, 0.7 * hidden, 0.002 * ring.masks[0], 0.3 * output, 0.01 * ring.masks[1])

    def cuts(self, inputs: Array, levels: Array) -> Cuts:
        """Propagates intervals for each level, by exact interval arithmetic."""
        slack = (1 - levels).astype(inputs.dtype)[:, None, None]
        centre, reach = inputs @ self.hidden_centre, slack * (np.abs(inputs) @ self.hidden_spread)
        hidden_low, hidden_high = _logistic(centre - reach), _logistic(centre + reach)
        weight_low = self.output_centre[:-1] - slack * self.output_spread[:-1]
        weight_high = self.output_centre[:-1] + slack * self.output_spread[:-1]
        # Biases are counted from half-active neurons, which makes training far better conditioned.
        bias = self.output_centre[-1] - 0.5 * self.output_centre[:-1].sum(axis=0)
        bias_reach = slack * self.output_spread[-1]
        # Activations are positive, so a weight's sign says which of their ends it multiplies.
        low = hidden_low @ np.maximum(weight_low, 0) + hidden_high @ np.minimum(weight_low, 0)
        high = hidden_high @ np.maximum(weight_high, 0) + hidden_low @ np.minimum(weight_high, 0)
        low, high = _logistic(low + (bias - bias_reach)), _logistic(high + (bias + bias_reach))
        return Cuts(hidden_low, hidden_high, weight_low, weight_high, low, high)

    def describe(self, skeletons: Array) -> Triangles:
        """The 14 fuzzy features (n, 14) of skeletons (n, 16, 3)."""
        cuts = self.cuts(network_inputs(skeletons), _PEAK_AND_BASE)
        return Triangles(cuts.low[1], cuts.low[0], cuts.high[1])


def _logistic(net: Array) -> Array:
    """1 / (1 + exp(-2 net)), in a form that cannot overflow. Overwrites its argument."""
    np.tanh(net, out=net)
    net *= 0.5
    net += 0.5
    return net
