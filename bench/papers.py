"""Reruns the source papers' experiments, and writes docs/experiments.md with its plots."""

import re
import time
import warnings

import numpy as np
from sklearn.neural_network import MLPClassifier
from tabulate import tabulate

from bench import ROOT, six_postures
from bench.photos import photo_hands
from bench.teaching import TABLES, table
from ispace.files.figures import saving_figure
from ispace.training.examples import labelled_examples
from ispace_fuzzy.cfnn import RINGS, Cfnn
from ispace_fuzzy.clustering import compress
from ispace_fuzzy.learners import FunctionalLink, Mlp, Sfam
from ispace_fuzzy.optimisers import OPTIMISERS
from ispace_fuzzy.training import fit

SEEDS = range(10)
PICTURES = ROOT / "docs" / "pictures"
SPREADS = (0.03, 0.06, 0.09, 0.12, 0.15)  # of four classes whose centres are 0.4 apart
DISTANCES = (0.05, 0.1, 0.25)


def spread(values, digits=1):
    return f"{np.mean(values):.{digits}f} ± {np.std(values):.{digits}f}"


def markdown(header, rows):
    return tabulate(rows, header, "github", disable_numparse=True)


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), 1000 * (time.process_time() - start)


def draw_curves(name, curves, x_label, y_label):
    """Each curve's median over the seeds, with their range shaded."""
    with saving_figure(PICTURES / f"{name}.png", (6.5, 3.4)) as figure:
        axes = figure.subplots()
        for label, runs in curves.items():
            steps = np.arange(1, len(runs[0]) + 1)
            axes.plot(steps, np.median(runs, axis=0), label=label)
            axes.fill_between(steps, np.min(runs, axis=0), np.max(runs, axis=0), alpha=0.15)
        axes.set(xlabel=x_label, ylabel=y_label, yscale="log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
        axes.legend()


def blobs(width, count, rng):
    classes = rng.integers(4, size=count)
    return 0.3 + 0.4 * np.column_stack([classes // 2, classes % 2]) + rng.normal(
        0, width, (count, 2)
    ), classes


def clustering():
    def accuracy(x, y, test, seed):  # 2-10-2, with the four classes coded in two outputs
        network = MLPClassifier((10,), activation="logistic", solver="lbfgs", random_state=seed)
        bits = network.fit(x, np.column_stack([y // 2, y % 2])).predict(test[0])
        return 100 * np.mean(bits @ [2, 1] == test[1])

    rows = []
    with saving_figure(PICTURES / "clustering.png", (12, 2.6)) as figure:
        for axes, width in zip(figure.subplots(1, len(SPREADS)), SPREADS, strict=True):
            results = []
            for seed in SEEDS:
                rng = np.random.default_rng(seed)
                (x, y), test = blobs(width, 500, rng), blobs(width, 1000, rng)
                sets = [(x, y)]
                for centres, classes in (compress(x, y, distance) for distance in DISTANCES):
                    sets += [(centres, classes), (x[: len(centres)], y[: len(centres)])]
                results.append([accuracy(*each, test, seed) for each in sets])
            rows.append([width, *map(spread, np.transpose(results))])
            axes.scatter(*x.T, c=y, s=4, cmap="tab10", vmax=9)
            axes.scatter(*sets[3][0].T, c="black", marker="x", s=14)
            axes.set(
                title=f"spread {width}", xlim=(-0.1, 1.1), ylim=(-0.1, 1.1), xticks=[], yticks=[]
            )
    kinds = [f"{kind} {distance}" for distance in DISTANCES for kind in ("Clustered", "Cropped")]
    return markdown(["Spread", "All 500", *kinds], rows)


def optimisers(hands):
    curves, rows = {}, []
    for name in OPTIMISERS:
        curves[name], times = [], []
        for seed in SEEDS:
            examples = labelled_examples(
                six_postures.SHIPPED, six_postures.FIM, six_postures.split(hands, seed)[0], 0
            )
            start, errors = Cfnn.random(RINGS["paper"], seed), []
            fit(start, examples, 200, optimiser=name, report=lambda _, error: errors.append(error))  # noqa: B023
            curves[name].append(np.maximum(np.pad(errors, (0, 200 - len(errors)), "edge"), 1e-6))
            times.append(timed(fit, start, examples, 5000, optimiser=name, good_enough=0.002)[1])
        rows.append([name, spread(times)])
    draw_curves("optimisers", curves, "evaluations of the error", "error")
    return markdown(["Optimiser", "ms to an error of 0.002"], rows)


def hybrid():
    curves, scores = {}, {}
    for seed in SEEDS:
        x, y, *test = table("wine", seed)
        for name, trainer, rate in (
            ("Gabor + LMS", "hybrid", 1e-4),
            ("LMS", "lms", 1e-4),
            ("LMS, at a larger rate", "lms", None),
        ):
            model = FunctionalLink("pca", trainer, rate=rate, random_state=seed)
            _, spent = timed(model.fit, x, y)
            scores.setdefault(name, []).append((100 * model.score(*test), spent))
            curves.setdefault(name, []).append(model.errors_)
        network, spent = timed(Mlp(10, "sgd", 30, random_state=seed).fit, x, y)
        scores.setdefault("back-propagation", []).append((100 * network.score(*test), spent))
    draw_curves("hybrid", curves, "epochs", "mean squared error")
    return markdown(
        ["Learner", "Accuracy, %", "ms"],
        [[name, *map(spread, np.transpose(runs))] for name, runs in scores.items()],
    )


def xor():
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    makers = {
        "2-2-1 network, back-propagation": lambda seed: Mlp(2, "sgd", 2000, 0.5, seed),
        "2-4-1 network, back-propagation": lambda seed: Mlp(4, "sgd", 2000, 0.5, seed),
        "quadratic link, LMS": lambda seed: FunctionalLink("quadratic", "lms", random_state=seed),
        "linear layer alone, LMS": lambda seed: FunctionalLink("pca", "lms", random_state=seed),
    }
    rows = []
    for name, make in makers.items():
        runs = [timed(make(seed).fit, x, y) for seed in range(20)]
        rows.append(
            [
                name,
                f"{sum(model.score(x, y) == 1 for model, _ in runs)} of 20",
                spread([ms for _, ms in runs]),
            ]
        )
    return markdown(["Learner", "Solved", "ms"], rows)


def orders():
    kinds = {
        "one random order": ("random", 1),
        "9 voting": ("random", 9),
        "min-max": ("min_max", 1),
        "genetic": ("genetic", 1),
    }
    rows = []
    with saving_figure(PICTURES / "orders.png", (10, 2.6)) as figure:
        for axes, name in zip(figure.subplots(1, 3, sharey=True), TABLES, strict=True):
            splits = [table(name, seed) for seed in SEEDS]
            scores = [
                [
                    100 * Sfam(0, order, voters, random_state=seed).fit(*each[:2]).score(*each[2:])
                    for seed, each in enumerate(splits)
                ]
                for order, voters in kinds.values()
            ]
            rows.append([name, *map(spread, scores)])
            axes.errorbar(
                np.mean(scores, axis=1), list(kinds), xerr=np.std(scores, axis=1), fmt="o"
            )
            axes.set(title=name, xlabel="accuracy, %")
    return markdown(["Table", *kinds], rows)


def main():
    warnings.simplefilter("ignore")  # scikit-learn warns of every fixed budget
    simulated = six_postures.simulated_hands()
    real = photo_hands().dataset(lambda path: path.parent.name != "none")
    tables = {
        "six_simulated": markdown(six_postures.HEADER, list(six_postures.rows(simulated))),
        "six_real": markdown(six_postures.HEADER, list(six_postures.rows(real))),
        "clustering": clustering(),
        "optimisers": optimisers(simulated),
        "hybrid": hybrid(),
        "xor": xor(),
        "orders": orders(),
    }
    page = ROOT / "docs" / "experiments.md"
    text = page.read_text()
    for name, content in tables.items():  # the prose around the marked places is written by us
        text = re.sub(
            f"(<!-- {name} -->\n).*?(<!-- end -->)",
            rf"\g<1>{content}\n\g<2>",
            text,
            count=1,
            flags=re.DOTALL,
        )
    page.write_text(text)
    print(page)


if __name__ == "__main__":
    main()
