"""The speed of training, of answering and of clustering, on simulated hands."""

import time
import timeit
import tracemalloc
import warnings

import numpy as np
from sklearn.neural_network import MLPClassifier

from bench import NO_PROFILE, print_table
from bench.six_postures import FIM, SHIPPED, accuracy, simulated_hands, split
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.poses import any_angles
from ispace.sim.samples import skeletons_of, with_modelled_errors
from ispace.training.examples import labelled_examples
from ispace_fuzzy.cfnn import INPUT_GAIN, RINGS, network_inputs
from ispace_fuzzy.clustering import assign
from ispace_fuzzy.training import fit_from_scratch
from ispace_hand.points import Hand
from ispace_hand.scene import Hands

TARGET = 0.97
BUDGETS = np.unique(np.geomspace(2, 1000, 40).astype(int)).tolist()


def milliseconds(work, number=1):
    return 1000 * min(timeit.repeat(work, number=number, repeat=5)) / number


def learners(learn, test, seed):
    """For each learner: how to train it within a budget, and how to score the result."""
    examples = labelled_examples(SHIPPED, FIM, learn, 0)
    x, test_x = (network_inputs(each.skeletons)[:, :-1] for each in (learn, test))

    def mlp(solver):
        model = MLPClassifier((45,), solver=solver, random_state=seed)
        return (
            lambda budget: model.set_params(max_iter=budget).fit(x, learn.labels),
            lambda fitted: fitted.score(test_x, test.labels),
        )

    return {
        "CFNNs": (
            lambda budget: fit_from_scratch(RINGS["paper"], examples, budget, seed),
            lambda network: accuracy(network, test),
        ),
        "scikit-learn MLP, adam (its default)": mlp("adam"),
        "scikit-learn MLP, lbfgs": mlp("lbfgs"),
    }


def race_rows(hands):
    """Each learner gets the smallest budget with which it reaches the target."""
    times = {}
    for seed in range(9):
        for name, (train, score) in learners(*split(hands, seed), seed).items():
            enough = next((each for each in BUDGETS if score(train(each)) >= TARGET), None)
            spent = milliseconds(lambda: train(enough)) if enough else np.inf  # noqa: B023
            times.setdefault(name, []).append(spent)
    return [(name, f"{np.median(spent):.1f}") for name, spent in times.items()]


def clustering_rows():
    rng = np.random.default_rng(0)
    true = skeletons_of((any_angles(rng) for _ in range(100_000)), rng)
    samples = network_inputs(with_modelled_errors(true, rng))
    for count, distance in ((10_000, 1.0), (100_000, 1.0), (100_000, 0.5), (100_000, 0.01)):
        tracemalloc.start()
        start = time.process_time()
        clusters = assign(samples[:count], INPUT_GAIN * distance).max() + 1
        spent, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield count, distance, clusters, f"{spent:.1f}", f"{peak / 1e6:.0f}"


def main():
    warnings.simplefilter("ignore")  # scikit-learn warns of every small budget
    hands, pipeline = simulated_hands(), Pipeline(Profile(NO_PROFILE))
    frame = Hands(0, (Hand(1, hands.skeletons[0]),))
    print(f"CFNNs and FIM: {milliseconds(lambda: pipeline.name(frame), 1000):.3f} ms per hand\n")
    print_table(["Learner", f"ms to {TARGET:.0%}"], race_rows(hands))
    print_table(["Samples", "Distance", "Clusters", "Seconds", "MB"], clustering_rows())


if __name__ == "__main__":
    main()
