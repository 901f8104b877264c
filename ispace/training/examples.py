"""What the CFNNs are shown when a user trains them."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from ispace.sim.poses import BUILT_IN, OTHERS, any_angles, posture_angles
from ispace.sim.samples import skeletons_of, with_modelled_errors
from ispace.training.datasets import Dataset
from ispace.training.evaluation import variant_degrees
from ispace_fuzzy.cfnn import INPUT_GAIN, Cfnn, network_inputs
from ispace_fuzzy.clustering import compress
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.identifier import THRESHOLD
from ispace_fuzzy.numbers import Trapezoids
from ispace_fuzzy.targets import WIDTHS, feature_targets
from ispace_fuzzy.training import Examples
from ispace_hand.points import Array
from ispace_hand.postures import UNKNOWN

_REHEARSED = 1200
_USER_SHARE = 0.4  # of the error; the rest is rehearsal
_ALIKE = 0.1  # in every feature
_STRESS = 2
_CLEARLY_OUT = 0.22  # how far outside a posture's range a feature must be to reject it


def labelled_examples(network: Cfnn, fim: Fim, hands: Dataset, distance: float) -> Examples:
    """Cluster centres of the hands, with their postures' features as targets.

    `distance` is in palm lengths over all 15 points. Every label counts equally.
    """
    fits = variant_degrees(network, fim, hands.skeletons)
    # A hand learns the variant of its posture that it is already nearest to. A `none` hand
    # learns to stay out of the variant that is nearest, whichever posture that belongs to.
    unknown = hands.labels == UNKNOWN
    allowed = (hands.labels[:, None] == np.array(fim.variant_names)) | unknown[:, None]
    variants = np.where(allowed, fits, -np.inf).argmax(axis=1)
    accepted = unknown & (fits.max(axis=1) >= THRESHOLD)
    kinds = 3 * variants + unknown + accepted

    inputs, kinds = compress(network_inputs(hands.skeletons), kinds, INPUT_GAIN * distance)
    variants, unknown, accepted = kinds // 3, kinds % 3 > 0, kinds % 3 > 1
    low, high = fim.targets.low[variants], fim.targets.high[variants]
    peaks = network.cuts(inputs, np.ones(1)).low[0]
    peaks[accepted] = _pushed_out(peaks[accepted], low[accepted], high[accepted])
    low[unknown] = high[unknown] = peaks[unknown]
    labels = np.where(unknown, UNKNOWN, np.array(fim.variant_names)[variants])
    _, rows, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return Examples(inputs, Trapezoids(low, high, WIDTHS["small"]), 1 / counts[rows])


def rehearsal(network: Cfnn, rng: np.random.Generator) -> Examples:
    """Simulated hands of every kind, with what the networks say of them now as the targets.

    Trained on a few postures alone, the networks would pull every hand toward one of them.
    """
    seen = with_modelled_errors(
        skeletons_of((any_angles(rng) for _ in range(_REHEARSED)), rng), rng
    )
    targets = feature_targets(network.describe(seen).peak)
    return Examples(network_inputs(seen), targets, np.ones(len(seen)))


def mixed_with_rehearsal(network: Cfnn, own: Examples, rehearsed: Examples) -> Examples:
    """Stresses the user's hands that are described wrongly, and rehearses nothing against them."""
    peaks = network.cuts(own.inputs, np.ones(1)).low[0]
    wrong = np.abs(peaks - peaks.clip(own.targets.low, own.targets.high)).max(axis=1) > _ALIKE
    clashes = np.zeros(len(rehearsed.inputs), bool)
    if wrong.any():
        clashes = KDTree(peaks[wrong]).query(rehearsed.targets.low, p=np.inf)[0] < _ALIKE
    stressed = replace(own, importance=own.importance * (1 + _STRESS * wrong))
    agreeable = replace(rehearsed, importance=rehearsed.importance * (~clashes + 1e-3))
    return Examples.mixed([(stressed, _USER_SHARE), (agreeable, 1 - _USER_SHARE)])


def simulated_strangers(known: tuple[str, ...], rng: np.random.Generator) -> Dataset:
    """Open hands, which must go on stopping, and postures that must go on being rejected."""
    names = np.repeat([BUILT_IN[0], *(name for name in OTHERS if name not in known)], 100)
    true = skeletons_of((posture_angles(name, rng) for name in names), rng)
    return Dataset(
        with_modelled_errors(true, rng), np.where(names == BUILT_IN[0], names, UNKNOWN), names
    )


def _pushed_out(peaks: Array, low: Array, high: Array) -> Array:
    """Moves the one feature of each hand that can leave its range by the shortest way."""
    exits = np.hstack(
        [
            np.where(low > 0, low - _CLEARLY_OUT, np.inf),
            np.where(high < 1, high + _CLEARLY_OUT, np.inf),
        ]
    )
    rows, best = np.arange(len(peaks)), np.abs(exits - np.tile(peaks, 2)).argmin(axis=1)
    peaks[rows, best % peaks.shape[1]] = exits[rows, best].clip(0.05, 0.95)
    return peaks
