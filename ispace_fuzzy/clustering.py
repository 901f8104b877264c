"""Compresses training samples: each joins the first cluster that is near enough."""

import numpy as np

from ispace_hand.points import Array

_BLOCK = 1024  # samples, and clusters, compared at a time. It bounds the memory in use.


def assign(samples: Array, distance: float) -> Array:
    """The cluster (n,) of each sample (n, d), in one pass, numbered as they are founded.

    Nearness is measured to the sample that founded a cluster. That never moves, so whole blocks
    can be compared at once and still get exactly what one sample at a time would.
    """
    samples = samples - samples.mean(axis=0) if len(samples) else samples
    clusters, founders, count = np.empty(len(samples), int), np.empty_like(samples), 0
    for start in range(0, len(samples), _BLOCK):
        waiting = np.arange(start, min(start + _BLOCK, len(samples)))
        for first in range(0, count, _BLOCK):
            near = _near(samples[waiting], founders[first : min(first + _BLOCK, count)], distance)
            joined = near.any(axis=1)
            clusters[waiting[joined]] = first + near[joined].argmax(axis=1)
            waiting = waiting[~joined]
        near, free = (
            _near(samples[waiting], samples[waiting], distance),
            np.ones(len(waiting), bool),
        )
        np.fill_diagonal(near, True)
        for row, sample in enumerate(waiting):
            if free[row]:
                clusters[waiting[near[row] & free]] = count
                founders[count], count = samples[sample], count + 1
                free &= ~near[row]
    return clusters


def compress(samples: Array, classes: Array, distance: float) -> tuple[Array, Array]:
    """Clusters each class apart. Returns the members' means (k, d) and their classes (k,)."""
    centres, kinds = [], []
    for kind in np.unique(classes):
        members = samples[classes == kind]
        clusters = assign(members, distance) if distance > 0 else np.arange(len(members))
        sums = np.zeros((clusters.max() + 1, samples.shape[1]))
        np.add.at(sums, clusters, members)
        centres.append(sums / np.bincount(clusters)[:, None])
        kinds.append(np.full(len(sums), kind))
    return np.concatenate(centres), np.concatenate(kinds)


def _near(first: Array, second: Array, distance: float) -> Array:
    """|a - b|² ≤ d², rearranged so that the large array is passed over only twice."""
    closeness = first @ second.T
    closeness -= (second * second).sum(axis=1) / 2
    return np.asarray(closeness >= ((first * first).sum(axis=1)[:, None] - distance**2) / 2)
