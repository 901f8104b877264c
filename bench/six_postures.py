"""The paper's experiment: six postures, trained from scratch, clustered against cropped."""

import time
from collections import defaultdict

import numpy as np

from bench import NO_PROFILE
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.poses import BUILT_IN
from ispace.training.datasets import Dataset
from ispace.training.evaluation import Scores
from ispace.training.examples import labelled_examples
from ispace.vision import Vision
from ispace_fuzzy.cfnn import RINGS, Cfnn
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.training import fit
from ispace_vision.geometry.camera import Camera
from tools.renders import photograph

SEEDS = range(10)
GOOD_ENOUGH = 0.002
HEADER = ["Training set", "Samples", "Accuracy", "ms", "The paper: samples, accuracy, time"]
FIM, SHIPPED = Fim(Profile(NO_PROFILE).modelbase()), Profile(NO_PROFILE).network()
# Clusters, accuracy and time saved in the third experiment of Várkonyi-Kóczy and Tusor.
PAPER = {0: "120, 97%", 0.5: "42, 95.2%, -39%", 0.4: "55, 97%, -33%", 0.35: "65, 97%, -11%"}


def simulated_hands(each=100):
    """Rendered hands of different people, as the finder reports them."""
    rng, vision, rows = np.random.default_rng(0), Vision(), []
    camera = Camera(np.array([[600.0, 0, 120], [0, 600, 120], [0, 0, 1]]))
    for number, name in enumerate(BUILT_IN, start=1):
        while len(rows) < number * each:
            actor = Actor(Person.random(rng), np.array([0, 0.07, 0.8]), rng)
            pose = actor.pose(name, rng.normal(0, 10))
            figure = actor.person.hand(pose.angles, pose.wrist, pose.turn)
            hand = vision.in_photo(
                photograph(camera, [figure], (240, 240), rng)
            ).raised_and_levelled()
            if hand is not None:
                rows.append((hand, name, len(rows)))
    return Dataset(*(np.array(column) for column in zip(*rows, strict=True)))


def split(hands, seed):
    """Shuffled: 20 of each posture to learn, or half if there are few, and up to 80 to test."""
    rng, learn, test = np.random.default_rng(seed), [], []
    for name in BUILT_IN:
        rows = rng.permutation(np.flatnonzero(hands.labels == name))
        count = min(20, len(rows) // 2)
        learn += rows[:count].tolist()
        test += rows[count : count + 80].tolist()
    return hands.where(rng.permutation(learn)), hands.where(np.array(test))


def accuracy(network, test):
    """The paper's FIM takes the best posture, and rejects nothing."""
    return 1 - Scores.of(network, FIM, test).confusion(-np.inf).error


def trial(examples, test, seed):
    start = time.process_time()
    network, _ = fit(Cfnn.random(RINGS["paper"], seed), examples, 2000, good_enough=GOOD_ENOUGH)
    seconds = time.process_time() - start
    return len(examples.inputs), accuracy(network, test), seconds


def rows(hands):
    results = defaultdict(list)
    for seed in SEEDS:
        learn, test = split(hands, seed)
        for distance in PAPER:
            examples = labelled_examples(SHIPPED, FIM, learn, distance)
            results["clustered", distance].append(trial(examples, test, seed))
            if distance:
                cropped = labelled_examples(
                    SHIPPED, FIM, learn.where(slice(len(examples.inputs))), 0
                )
                results["cropped", distance].append(trial(cropped, test, seed))
    for (kind, distance), trials in results.items():
        size, right, seconds = np.transpose(trials)
        yield [
            f"{kind}, d = {distance}" if distance else "unclustered",
            f"{size.mean():.0f}",
            f"{right.mean():.1%} ± {100 * right.std():.1f}",
            f"{1000 * np.median(seconds):.0f}",
            PAPER[distance] if kind == "clustered" else "",
        ]
