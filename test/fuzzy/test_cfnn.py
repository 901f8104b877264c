import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ispace.sim.poses import any_angles
from ispace.sim.samples import skeletons_of
from ispace_fuzzy.cfnn import RINGS, Cfnn, network_inputs
from ispace_fuzzy.features import exact_features
from ispace_fuzzy.loss import LEVELS, Loss, from_vector, to_vector
from ispace_fuzzy.numbers import Trapezoids
from ispace_fuzzy.optimisers import OPTIMISERS
from ispace_fuzzy.training import Examples, fit

RNG = np.random.default_rng(0)
HANDS = skeletons_of([any_angles(RNG) for _ in range(200)], RNG)
PAPER = RINGS["paper"]


def fuzzy_network(seed, ring=PAPER):
    vector = to_vector(Cfnn.random(ring, seed))
    return from_vector(ring, vector + np.random.default_rng(seed).normal(0, 0.15, len(vector)))


def test_the_papers_ring_is_three_networks_of_45_15_n_with_nine_inputs_per_neuron():
    hidden, output = PAPER.masks
    assert hidden[:-1].sum(axis=0).tolist() == [9] * 45
    assert output[:-1].sum(axis=1).tolist() == [4] * 15 + [5] * 30
    # The first neuron closes the ring: it sees the last point as well as the first two.
    assert np.flatnonzero(hidden[:-1, 0]).tolist() == [0, 1, 2, 3, 4, 5, 42, 43, 44]


@given(st.integers(0, 1000))
def test_any_crisp_network_within_the_weights_answers_within_the_cut(seed):
    network, rng = fuzzy_network(seed), np.random.default_rng(seed)
    inputs = network_inputs(HANDS[:5])
    cuts = network.cuts(inputs, np.array([0.4]))
    first, second = (
        centre + 0.6 * spread * rng.choice([-1, 1], spread.shape)
        for centre, spread in (
            (network.hidden_centre, network.hidden_spread),
            (network.output_centre, network.output_spread),
        )
    )
    hidden = 1 / (1 + np.exp(-2 * inputs @ first))
    bias = second[-1] - network.output_centre[:-1].sum(axis=0) / 2
    output = 1 / (1 + np.exp(-2 * (hidden @ second[:-1] + bias)))
    assert (cuts.low[0] <= output + 1e-12).all()
    assert (output <= cuts.high[0] + 1e-12).all()


def test_cuts_are_nested_and_meet_at_the_peak():
    cuts = fuzzy_network(1).cuts(network_inputs(HANDS), LEVELS)
    assert (np.diff(cuts.low, axis=0) > 0).all()
    assert (np.diff(cuts.high, axis=0) < 0).all()
    assert cuts.low[-1] == pytest.approx(cuts.high[-1])


@pytest.mark.parametrize("ring", RINGS.values())
@pytest.mark.parametrize("slack", [0, 0.1])
def test_the_gradient_matches_finite_differences(ring, slack):
    features = exact_features(HANDS)
    targets = Trapezoids(features - slack, features + slack, 0.1)
    loss = Loss(ring, network_inputs(HANDS), targets, np.full(200, 1 / 200))
    vector = to_vector(fuzzy_network(2, ring))
    gradient = loss(vector)[1]
    for step in np.random.default_rng(0).normal(0, 1e-7, (8, len(vector))):
        change = (loss(vector + step)[0] - loss(vector - step)[0]) / 2
        assert change == pytest.approx(gradient @ step, rel=1e-4)


def test_the_error_is_ishibuchis_sum_over_levels():
    network, features = fuzzy_network(3), exact_features(HANDS[:1])
    inputs = network_inputs(HANDS[:1])
    cuts, expected = network.cuts(inputs, LEVELS), 0
    for level, low, high in zip(LEVELS, cuts.low, cuts.high, strict=True):
        reach = (1 - level) * 0.1
        expected += (
            level * ((features - reach - low) ** 2 + (features + reach - high) ** 2).sum() / 2
        )
    loss = Loss(PAPER, inputs, Trapezoids(features, features, 0.1), np.ones(1))
    assert loss(to_vector(network))[0] == pytest.approx(expected)


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_every_optimiser_learns_within_its_budget(optimiser):
    errors = []
    examples, start = Examples.of_simulated(HANDS, HANDS), Cfnn.random(PAPER, 0)
    network, error = fit(
        start, examples, 150, optimiser=optimiser, report=lambda _, e: errors.append(e)
    )
    assert len(errors) == 150
    assert error < errors[0] / 3
    assert not network.hidden_centre[~PAPER.masks[0]].any()
