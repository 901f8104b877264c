"""Commands that record hands, learn from them and judge the result."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from ispace.cli.options import (
    PATH,
    check_outputs,
    chosen_profile,
    counter,
    parameter_option,
    progress_bar,
    source_options,
)
from ispace_hand.errors import InputError

OPTIMISER_NAMES = ("lbfgs", "cg", "adaptive", "momentum")  # the default first


@click.command()
@click.argument("label")
@click.argument("sources", nargs=-1, type=PATH, metavar="[SOURCE [SOURCE]]")
@click.option("--output", type=PATH, help="A new track CSV. [default: in the profile's recordings]")
@click.option("--person", default="", help="Whose hand it is. Training holds back whole people.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long.")
@parameter_option("namespace")
@source_options
def record(
    label: str,
    sources: tuple[Path, ...],
    output: Path | None,
    person: str,
    seconds: float | None,
    namespace: str,
    **options: Any,
) -> None:
    """Store the raised hand under the posture LABEL.

    With no SOURCE it listens to the running graph until Ctrl-C, and keeps the robot disarmed.
    """
    from ispace.cli.hands import feed_hands
    from ispace.training.recording import recording_into

    check_outputs([output], sources, options)
    with recording_into(chosen_profile(), label, person, output) as recording:
        feed_hands(sources, options, namespace, recording.label, seconds, recording.add)
    if not recording.hands:
        raise InputError("no hand was seen, so nothing was stored. Bring the hand into view.")
    click.echo(f"Stored {recording.hands} hands as {recording.label}.", err=True)
    click.echo(recording.path)


@click.command()
@click.argument("datasets", nargs=-1, type=PATH, metavar="[DATASET]...")
@click.option("--output", type=PATH, help="Write the weights here, and leave the profile alone.")
@click.option(
    "--distance", type=float, help="Of clustering, in palm lengths; 0 for none. [default: chosen]"
)
@click.option("--optimiser", type=click.Choice(OPTIMISER_NAMES), default=OPTIMISER_NAMES[0])
@source_options
def train(
    datasets: tuple[Path, ...],
    output: Path | None,
    distance: float | None,
    optimiser: str,
    **options: Any,
) -> None:
    """Adapt the CFNNs to labelled hands: by default, the profile's recordings.

    A dataset is a track CSV with a label column, a recorded bag, or a folder of photos per
    posture. Exits 1, and keeps nothing, if the new weights are worse on held-back hands.
    """
    from ispace.sources import SourceOptions
    from ispace.training.jobs import train_and_keep

    profile = chosen_profile()
    check_outputs([output], datasets, options, profile.recordings)
    with progress_bar() as progress:
        outcome, message = train_and_keep(
            profile,
            datasets,
            SourceOptions(**options),
            distance,
            optimiser,
            progress,
            output,
        )
    click.echo(message)
    sys.exit(bool(outcome.shortfall))


@click.command()
@click.argument("datasets", nargs=-1, required=True, type=PATH, metavar="DATASET...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
@click.option("--picture", type=PATH, help="Save the confusion matrix as a .png, .svg or .pdf.")
@click.option("--weights", type=PATH, help="Judge these weights instead of the profile's.")
@source_options
def evaluate(
    datasets: tuple[Path, ...],
    as_json: bool,
    picture: Path | None,
    weights: Path | None,
    **options: Any,
) -> None:
    """Measure how well labelled hands are named.

    Each hand is judged alone, and photos are searched harder than live pictures are. To see what
    a robot would do, `replay` a recording.
    """
    from ispace.files.weights import read_weights
    from ispace.sources import SourceOptions
    from ispace.training import report as reporting
    from ispace.training.datasets import load_dataset
    from ispace.training.evaluation import Scores, moving_postures
    from ispace_fuzzy.fim import Fim
    from ispace_fuzzy.weights import model_id

    profile = chosen_profile()
    check_outputs([picture], datasets, options, weights, profile.recordings)
    network = read_weights(weights) if weights else profile.network()
    fim = Fim(profile.modelbase(network))
    with counter("hands") as tick:
        hands = load_dataset(datasets, SourceOptions(**options), fim.names, tick)
    moving, scores = moving_postures(profile.gesturebase()), Scores.of(network, fim, hands)
    report = reporting.report_of(scores, moving, len(hands.missed), model_id(network))
    click.echo(json.dumps(report) if as_json else reporting.as_text(report))
    if picture:
        reporting.save_picture(report, picture)


@click.command()
@click.option(
    "--use", metavar="FILE|wide|paper", help="Switch to a weights file, or to shipped ones."
)
@click.option("--roll-back", is_flag=True, help="Return to the weights before these.")
def weights(use: str | None, roll_back: bool) -> None:
    """Show, change or roll back the profile's weights. A running graph follows at once."""
    from ispace.files.weights import read_weights
    from ispace.profile import SHIPPED_WEIGHTS
    from ispace.training import versions
    from ispace_fuzzy.cfnn import RINGS
    from ispace_fuzzy.weights import model_id

    profile = chosen_profile()
    if use and roll_back:
        raise InputError("--use and --roll-back do not go together. Give one.")
    if use:
        versions.install(
            profile, read_weights(SHIPPED_WEIGHTS.with_stem(use) if use in RINGS else Path(use))
        )
    elif roll_back:
        versions.roll_back(profile)
    place = profile.weights_file if profile.weights_file.exists() else "shipped"
    click.echo(f"in use\t{model_id(profile.network())}\t{place}")
    for file in reversed(versions.earlier_versions(profile)):
        click.echo(f"earlier\t{model_id(read_weights(file))}\t{file}")


COMMANDS = (record, train, evaluate, weights)
