"""Simplified fuzzy ARTMAP: learns boxes in one pass. Samples lie between 0 and 1."""

from dataclasses import dataclass

import numpy as np

from ispace_hand.points import Array

CHOICE = 1e-3  # alpha: of two boxes that hold a sample, the smaller wins
_TRACKING = 1e-10  # how far match tracking raises the vigilance above a wrong box's match


def complement_coded(samples: Array) -> Array:
    """(n, 2d): each sample followed by its complement."""
    return np.hstack([samples, 1 - samples])


@dataclass(frozen=True, eq=False)
class Boxes:
    """Row j is box j's lower corner, followed by the complement of its upper corner."""

    weights: Array
    classes: Array
    members: Array  # how many samples each box learned

    @property
    def corners(self) -> tuple[Array, Array]:
        """The lower and the upper corners, (boxes, d) each."""
        lower, complement = np.hsplit(self.weights, 2)
        return lower, 1 - complement

    def classify(self, samples: Array) -> Array:
        """The class of the box with the highest choice value."""
        sizes, coded = CHOICE + self.weights.sum(axis=1), complement_coded(samples)
        blocks = np.array_split(coded, len(coded) * self.weights.size // 1_000_000 + 1)
        winners = [
            (np.minimum(each[:, None], self.weights).sum(axis=2) / sizes).argmax(axis=1)
            for each in blocks
        ]
        return np.asarray(self.classes[np.concatenate(winners)])


def learn_boxes(samples: Array, classes: Array, vigilance: float = 0.0) -> Boxes:
    """Presents the samples once, in their order. Higher vigilance keeps boxes smaller."""
    coded, width = complement_coded(samples), samples.shape[1]
    weights, sizes = np.empty_like(coded), np.empty(len(coded))
    kinds: list[object] = []
    members: list[int] = []
    for sample, kind in zip(coded, classes.tolist(), strict=True):
        count = len(kinds)
        shrunk = np.minimum(sample, weights[:count])
        overlaps = shrunk.sum(axis=1)
        needed, matches = vigilance * width, overlaps.tolist()
        for box in (overlaps / -sizes[:count]).argsort(kind="stable").tolist():
            if matches[box] < needed:
                continue
            if kinds[box] == kind:
                weights[box], sizes[box] = shrunk[box], CHOICE + matches[box]
                members[box] += 1
                break
            needed = matches[box] + _TRACKING * width
        else:
            weights[count], sizes[count] = sample, CHOICE + width
            kinds.append(kind)
            members.append(1)
    return Boxes(weights[: len(kinds)].copy(), np.array(kinds), np.array(members))
