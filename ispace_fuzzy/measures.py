"""How well answers match the truth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ispace_hand.points import Array


@dataclass(frozen=True, eq=False)
class Confusion:
    """`counts[i, j]` samples of class `names[i]` were answered as `names[j]`."""

    names: tuple[str, ...]
    counts: Array

    @classmethod
    def of(cls, truths: Array, answers: Array, order: Sequence[str] = ()) -> "Confusion":
        """Counts pairs of labels. Classes come in `order`, and any others after them."""
        seen, indices = np.unique(np.concatenate([truths, answers]), return_inverse=True)
        names = tuple(dict.fromkeys([*order, *seen.tolist()]))
        indices = np.array([names.index(name) for name in seen], int)[indices]
        counts = np.zeros((len(names),) * 2, int)
        np.add.at(counts, (indices[: len(truths)], indices[len(truths) :]), 1)
        return cls(names, counts)

    @property
    def error(self) -> float:
        """The probability of error."""
        return float(1 - self.counts.trace() / self.counts.sum())

    def error_interval(self) -> tuple[float, float]:
        """Its 95% Wilson interval, which takes the samples as independent."""
        from scipy.stats import binomtest

        total = int(self.counts.sum())
        low, high = binomtest(total - int(self.counts.trace()), total).proportion_ci(
            method="wilson"
        )
        return float(low), float(high)

    def miss_rate(self, name: str) -> float | None:
        """The share of one class that got another answer. None if it has no samples."""
        if name not in self.names or not self.counts[index := self.names.index(name)].any():
            return None
        return float(1 - self.counts[index, index] / self.counts[index].sum())

    def risk(self, costs: Array) -> float:
        """Bayes risk Σᵢ Σⱼ Pᵢ Cᵢⱼ nᵢⱼ / Nᵢ, with each class as likely as it is here."""
        return float((costs * self.counts).sum() / self.counts.sum())
