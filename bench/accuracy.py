"""Accuracy on the real photos. Thresholds are chosen on one half, and reported on the other."""

from itertools import product

import click
import numpy as np

from bench import NO_PROFILE, print_table
from bench.photos import SETS, photo_hands
from ispace.files.weights import read_weights
from ispace.profile import SHIPPED_WEIGHTS, Profile
from ispace.training.evaluation import Scores, moving_postures
from ispace_fuzzy.cfnn import RINGS
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.identifier import THRESHOLD
from ispace_gestures.stopping import STOP_DEGREE

PROFILE = Profile(NO_PROFILE)
FIM, MOVING = Fim(PROFILE.modelbase()), moving_postures(PROFILE.gesturebase())


def share(hits):
    return f"{np.mean(hits):.1%} ({np.sum(hits)}/{len(hits)})"


def row(network, photos):
    cells = []
    for name in SETS:
        scores = Scores.of(network, FIM, photos.dataset(lambda p, name=name: name in p.parts))
        cells.append(share((scores.answers() == scores.truths)[scores.truths != "none"]))
    scores = Scores.of(network, FIM, photos.dataset())
    accepted = (scores.answers() != "none")[scores.truths == "none"]
    return [*cells, share(accepted), f"{scores.risk(MOVING):.3f}"]


def print_thresholds(network, photos):
    scores = Scores.of(network, FIM, photos.dataset())
    steps = np.arange(0.2, 0.91, 0.05).round(2).tolist()
    risks = {(t, s): scores.risk(MOVING, t, s) for t, s in product(steps, steps) if s < t}
    best = [pair for pair, risk in risks.items() if risk == min(risks.values())]
    print(f"Least risk on the choosing half, {min(risks.values()):.4f}, at (posture, stop): {best}")
    print(f"The defaults, {THRESHOLD, STOP_DEGREE}, give {risks[THRESHOLD, STOP_DEGREE]:.4f}\n")


@click.command()
@click.option("--finder", default="learned")
@click.option("--grey", is_flag=True)
@click.option("--choosing-only", is_flag=True, help="Keep the other half unseen while tuning.")
def main(finder, grey, choosing_only):
    photos = photo_hands(finder, grey)
    parts = {"choosing half": photos.half(0), "other half": photos.half(1), "all": photos}
    networks = {ring: read_weights(SHIPPED_WEIGHTS.with_stem(ring)) for ring in RINGS}
    print_thresholds(PROFILE.network(), parts["choosing half"])
    rows = (
        [ring, part, *row(networks[ring], parts[part])]
        for ring, part in product(networks, list(parts)[: 1 if choosing_only else None])
    )
    print_table(["Ring", "Photos", *SETS, "False accepts", "Bayes risk"], rows)


if __name__ == "__main__":
    main()
