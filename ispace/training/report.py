"""An evaluation as JSON, as text and as a picture."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from ispace.files.figures import saving_figure
from ispace.training.evaluation import COSTS, Scores
from ispace_hand.postures import UNKNOWN

Report = dict[str, Any]


def report_of(scores: Scores, moving: Collection[str], missed: int, model_id: str) -> Report:
    """Everything that `evaluate` says."""
    confusion = scores.confusion()
    known = scores.truths != UNKNOWN
    right = (scores.answers() == scores.truths)[known]
    return {
        "version": 1,
        "model_id": model_id,
        "samples": len(scores.truths),
        "hands_missed": missed,
        "accuracy": 1 - confusion.error,
        "known_accuracy": float(right.mean()) if len(right) else None,
        "error": confusion.error,
        "error_interval": list(confusion.error_interval()),
        "false_accept_rate": confusion.miss_rate(UNKNOWN),
        "stops_seen": scores.stops_seen(),
        "bayes_risk": scores.risk(moving),
        "costs": COSTS,
        "labels": list(confusion.names),
        "confusion": confusion.counts.tolist(),
    }


def as_text(report: Report) -> str:
    """The confusion matrix and the figures."""
    from tabulate import tabulate

    rows = [[name, *row] for name, row in zip(report["labels"], report["confusion"], strict=True)]
    low, high = report["error_interval"]
    costs = ", ".join(
        f"{name.replace('_', ' ')} {cost:g}" for name, cost in report["costs"].items()
    )
    figures = [
        ("Samples", f"{report['samples']} (no hand found in {report['hands_missed']})"),
        ("Known postures named", percent(report["known_accuracy"])),
        ("Probability of error", f"{report['error']:.1%} (95% interval {low:.1%} to {high:.1%})"),
        ("False accepts", percent(report["false_accept_rate"])),
        ("Open hands that stop", percent(report["stops_seen"])),
        ("Bayes risk", f"{report['bayes_risk']:.3f} (costs: {costs})"),
    ]
    matrix = tabulate([row for row in rows if any(row[1:])], ["shown \\ named", *report["labels"]])
    return f"{matrix}\n\n{tabulate(figures, tablefmt='plain')}"


def percent(share: float | None) -> str:
    """A share that may not have been measurable."""
    return "no such samples" if share is None else f"{share:.1%}"


def save_picture(report: Report, path: Path) -> None:
    """The confusion matrix, shaded by the share of each row."""
    counts, names = np.array(report["confusion"]), report["labels"]
    shown = np.flatnonzero(counts.any(axis=1))
    shares = counts[shown] / counts[shown].sum(axis=1, keepdims=True)
    with saving_figure(path, (2.5 + 0.55 * len(names), 2 + 0.5 * len(shown))) as figure:
        axes = figure.subplots()
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
        axes.set_yticks(range(len(shown)), [names[row] for row in shown])
        axes.set(xlabel="named", ylabel="shown", title=f"{report['accuracy']:.1%} right")
        for row, column in np.argwhere(shares).tolist():
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(
                column, row, counts[shown[row], column], ha="center", va="center", color=colour
            )
