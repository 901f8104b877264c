"""Orders in which to present samples to ARTMAP, whose boxes depend on it."""

import numpy as np

from ispace_fuzzy.artmap import learn_boxes
from ispace_hand.points import Array, length

_VALIDATION = 0.3  # of each class
_MUTATION, _INVERSION = 0.5, 0.5  # chances per child


def min_max_order(samples: Array, classes: Array) -> Array:
    """One sample per class, as far apart as can be; then always the one nearest to those so far."""
    order = [int(length(samples - samples.mean(axis=0)).argmax())]
    nearest, waiting = length(samples - samples[order[0]]), np.ones(len(samples), bool)
    unseen = classes != classes[order[0]]
    for _ in range(len(samples) - 1):
        waiting[order[-1]] = False
        if unseen.any():
            order.append(int(np.where(unseen, nearest, -1).argmax()))
            unseen &= classes != classes[order[-1]]
        else:
            order.append(int(np.where(waiting, nearest, np.inf).argmin()))
        nearest = np.minimum(nearest, length(samples - samples[order[-1]]))
    return np.array(order)


def genetic_order(
    samples: Array,
    classes: Array,
    vigilance: float,
    rng: np.random.Generator,
    population: int,
    generations: int,
) -> Array:
    """Evolves an order by selection, mutation and inversion.

    Fitness is the accuracy on a part of the samples that is held out meanwhile and presented last.
    """
    groups = [rng.permutation(np.flatnonzero(classes == kind)) for kind in np.unique(classes)]
    held = np.concatenate([group[: int(_VALIDATION * len(group))] for group in groups])
    rest = np.setdiff1d(np.arange(len(samples)), held)
    if not len(held):
        return rng.permutation(rest)

    def rated(order: Array) -> tuple[float, Array]:
        boxes = learn_boxes(samples[order], classes[order], vigilance)
        right = (boxes.classify(samples[held]) == classes[held]).sum()
        return right - len(boxes.classes) / (len(samples) + 1), order  # fewer boxes break ties

    rivals = [rated(rng.permutation(rest)) for _ in range(population)]
    for _ in range(generations):
        rivals.sort(key=lambda rival: -rival[0])
        parents = rng.integers(population, size=(population - 1, 2)).min(axis=1)  # tournaments
        rivals = [rivals[0], *(rated(_varied(rivals[parent][1], rng)) for parent in parents)]
    return np.concatenate([max(rivals, key=lambda rival: rival[0])[1], held])


def _varied(order: Array, rng: np.random.Generator) -> Array:
    child = order.copy()
    if rng.random() < _MUTATION:
        pair = rng.integers(len(child), size=2)
        child[pair] = child[pair[::-1]]
    if rng.random() < _INVERSION:
        start, stop = np.sort(rng.integers(len(child) + 1, size=2))
        child[start:stop] = child[start:stop][::-1].copy()
    return child
