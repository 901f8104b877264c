import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ispace_fuzzy.clustering import assign, compress


def one_at_a_time(samples, distance):
    founders, clusters = np.empty((0, samples.shape[1])), []
    for sample in samples:
        near = np.flatnonzero(np.linalg.norm(founders - sample, axis=1) <= distance)
        clusters.append(near[0] if len(near) else len(founders))
        founders = founders if len(near) else np.vstack([founders, sample])
    return clusters


@settings(max_examples=15)
@given(st.integers(1, 3000), st.sampled_from([0.01, 0.05, 0.2, 2.0]))
def test_blocks_give_what_one_sample_at_a_time_gives(count, distance):
    samples = np.random.default_rng(count).random((count, 3))
    assert assign(samples, distance).tolist() == one_at_a_time(samples, distance)


def test_a_sample_joins_the_first_cluster_and_not_the_nearest():
    assert assign(np.array([[0.0], [1.5], [0.9]]), 1.0).tolist() == [0, 1, 0]


def test_centres_are_means_and_classes_never_mix():
    samples = np.array([[0.0], [0.2], [0.1], [5.0]])
    centres, classes = compress(samples, np.array(["a", "a", "b", "a"]), 1.0)
    assert centres.ravel() == pytest.approx([0.1, 5.0, 0.1])
    assert classes.tolist() == ["a", "a", "b"]


def test_memory_stays_in_proportion_to_the_input():
    samples = np.random.default_rng(0).random((12_000, 45))
    tracemalloc.start()
    assert assign(samples, 0.01).max() == 11_999
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * samples.nbytes + 20e6
