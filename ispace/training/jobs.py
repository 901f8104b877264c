"""Training from start to finish, as both `ispace train` and the trainer node do it."""

from collections.abc import Sequence
from pathlib import Path

from ispace.files.weights import write_weights
from ispace.profile import Profile
from ispace.sources import SourceOptions
from ispace.training.datasets import load_dataset
from ispace.training.trainer import Outcome, Progress, train
from ispace.training.versions import install
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.weights import model_id
from ispace_hand.errors import InputError


def train_and_keep(
    profile: Profile,
    paths: Sequence[Path],
    options: SourceOptions,
    distance: float | None,
    optimiser: str,
    progress: Progress,
    output: Path | None = None,
) -> tuple[Outcome, str]:
    """Weights that are no worse go to `output`, or else into the profile. Says what happened."""
    fim = Fim(profile.modelbase())
    if not paths and not any(profile.recordings.glob("*.csv")):
        raise InputError(
            f"{profile.recordings} holds no recordings. Make some with `ispace record`."
        )
    hands = load_dataset(
        paths or [profile.recordings], options, fim.names, lambda: progress("loading", 0)
    )
    outcome = train(profile.network(), fim, hands, distance, optimiser, progress)
    if outcome.shortfall:
        return outcome, f"{outcome.summary} The new weights were not kept: {outcome.shortfall}."
    if output:
        write_weights(output, outcome.network)
    else:
        install(profile, outcome.network)
    place = output or profile.weights_file
    return outcome, f"{outcome.summary} Model {model_id(outcome.network)} is in {place}."
