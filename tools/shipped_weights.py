"""Trains the shipped weights from simulated hands alone: `python -m tools.shipped_weights`."""

from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from ispace.files.weights import write_weights
from ispace.profile import SHIPPED_WEIGHTS
from ispace.sim.poses import any_angles
from ispace.sim.samples import skeletons_of, with_modelled_errors
from ispace_fuzzy.cfnn import RINGS
from ispace_fuzzy.training import Examples, fit_from_scratch
from ispace_vision.learned.network_files import network_folder
from ispace_vision.learned.networks import Networks
from tools.renders import through_the_finder


def simulated_examples(hands: int, seed: int) -> Examples:
    """Hands from the whole feature space: half with modelled errors, half with the finder's own."""
    rng = np.random.default_rng(seed)
    true = skeletons_of((any_angles(rng) for _ in range(hands)), rng)
    modelled = Examples.of_simulated(true, with_modelled_errors(true, rng))
    poses = (any_angles(rng) for _ in tqdm(range(hands * 2 // 3), "rendering", disable=None))
    pairs = np.array(list(through_the_finder(Networks(network_folder(), "f32"), poses, rng)))
    return Examples.mixed([(modelled, 0.5), (Examples.of_simulated(pairs[:, 0], pairs[:, 1]), 0.5)])


@click.command()
@click.option("--output", type=click.Path(path_type=Path), default=SHIPPED_WEIGHTS.parent)
@click.option("--hands", default=24_000)
@click.option("--evaluations", default=1200)
@click.option("--seed", default=0)
def main(output: Path, hands: int, evaluations: int, seed: int) -> None:
    """Writes one weights file per ring into the output folder."""
    examples = simulated_examples(hands, seed)
    for name, ring in RINGS.items():
        with tqdm(desc=f"training {name}", total=evaluations * 1.1, disable=None) as bar:
            network = fit_from_scratch(
                ring, examples, evaluations, seed, report=lambda *_: bar.update()
            )
        write_weights(output / f"{name}.npz", network)


if __name__ == "__main__":
    main()
