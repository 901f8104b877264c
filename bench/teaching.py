"""Teaching from five real photos, and SFAM against artlib."""

import time
import timeit
from contextlib import suppress

import numpy as np

from bench import DATA, NO_PROFILE, print_table
from bench.photos import photo_hands
from ispace.profile import Profile
from ispace.training.evaluation import Scores
from ispace.training.teaching import with_posture
from ispace_fuzzy.artmap import CHOICE, complement_coded, learn_boxes
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.learners import Sfam
from ispace_fuzzy.taught import Taught
from ispace_hand.errors import InputError

NEW = ("call", "rock", "ok", "four")
TABLES = ("iris", "wine", "glass")
PROFILE = Profile(NO_PROFILE)


def taught_accuracy(photos, draw):
    """Teaches each posture from five of its photos: the first five, or a seeded draw of them.

    Returns the share of its other photos that are named, the built-in postures' accuracy before and
    after, and the longest time that learning took.
    """
    network, written, taught, used, seconds = (
        PROFILE.network(),
        PROFILE.written_modelbase(),
        Taught(),
        set(),
        [],
    )
    for name in NEW:
        paths = [
            p
            for p, hand in photos.hands.items()
            if p.name.startswith(f"{name}_") and hand is not None
        ]
        paths = np.random.default_rng(draw).permutation(paths)[:5] if draw else paths[:5]
        used |= set(paths)
        start = time.process_time()
        with suppress(InputError):  # a refusal shows as no photo named
            taught, _ = with_posture(
                network, written, taught, name, np.array([photos.hands[p] for p in paths])
            )
        seconds.append(time.process_time() - start)

    def accuracy(base, hands):
        return 1 - Scores.of(network, Fim(base), hands).confusion().error

    after, known = (
        written.with_variants(taught.variants(network)),
        photos.dataset(lambda p: p.parent.name != "none"),
    )
    shares = [
        accuracy(
            after,
            photos.dataset(
                lambda p, n=name: p.name.startswith(f"{n}_") and p not in used, lambda _, n=name: n
            ),
        )
        for name in NEW
    ]
    return [*shares, accuracy(written, known), accuracy(after, known), max(seconds)]


def table(name, seed=0):
    """Half to learn from and half to test, shuffled, and scaled to 0..1 by the first half."""
    rows = np.random.default_rng(seed).permutation(
        np.loadtxt(DATA / "tabular" / f"{name}.csv", str, delimiter=",")
    )
    x, y, half = (
        rows[:, :-1].astype(float),
        np.unique(rows[:, -1], return_inverse=True)[1],
        len(rows) // 2,
    )
    x = ((x - x[:half].min(axis=0)) / np.ptp(x[:half], axis=0)).clip(0, 1)
    return x[:half], y[:half], x[half:], y[half:]


def artlib_models():
    from artlib import FuzzyART, FuzzyARTMAP, SimpleARTMAP

    return {
        "SimpleARTMAP": lambda: SimpleARTMAP(FuzzyART(rho=0.0, alpha=CHOICE, beta=1.0)),
        "FuzzyARTMAP (C++)": lambda: FuzzyARTMAP(rho=0.0, alpha=CHOICE, beta=1.0),
    }


def speed_rows():
    for name in TABLES:
        x, y, *_ = table(name)
        coded = complement_coded(x)
        fits = [lambda: Sfam().fit(x, y), lambda: learn_boxes(x, y)]  # noqa: B023
        fits += [lambda make=make: make().fit(coded, y) for make in artlib_models().values()]  # noqa: B023
        yield (
            name,
            *(f"{1000 * min(timeit.repeat(fit, number=5, repeat=7)) / 5:.2f}" for fit in fits),
        )


def main():
    photos = photo_hands(sets=["hagrid"])
    results = np.array([taught_accuracy(photos, draw) for draw in range(21)])
    rows = {
        "the first five": results[0],
        "mean of 20 draws": results[1:].mean(axis=0),
        "worst of 20": results[1:].min(axis=0),
    }
    header = ["Photos", *NEW, "Built-in, before", "After"]
    print_table(
        header, ([name, *(f"{share:.1%}" for share in row[:-1])] for name, row in rows.items())
    )
    print(f"Learning took at most {1000 * results[:, -1].max():.0f} ms.\n")
    print_table(["ms to train", "Sfam", "learn_boxes", *artlib_models()], speed_rows())


if __name__ == "__main__":
    main()
