"""The teach and compare commands."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ispace.cli.options import (
    PATH,
    check_outputs,
    chosen_profile,
    parameter_option,
    progress_bar,
    source_options,
    with_progress,
)
from ispace_hand.errors import InputError


@click.command()
@click.argument("name", required=False)
@click.argument("sources", nargs=-1, type=PATH, metavar="[SOURCE]...")
@click.option("--gesture", is_flag=True, help="Teach a sequence of known postures and movements.")
@click.option(
    "--action",
    type=click.Choice(["event", "velocity", "steer", "goal", "arm"]),
    default="event",
    help="What the gesture does.",
)
@click.option("--linear", default=0.0, help="m/s, for --action velocity.")
@click.option("--angular", default=0.0, help="rad/s, for --action velocity.")
@click.option(
    "--seconds",
    type=click.FloatRange(0.5, 60),
    help="To watch the graph. [default: 3; 6 for a gesture]",
)
@click.option("--replace", is_flag=True, help="Teach NAME anew.")
@click.option("--remove", is_flag=True, help="Forget NAME.")
@click.option("--list", "listing", is_flag=True, help="List what was taught.")
@parameter_option("namespace")
@source_options
def teach(
    name: str | None,
    sources: tuple[Path, ...],
    seconds: float | None,
    remove: bool,
    listing: bool,
    namespace: str,
    **options: Any,
) -> None:
    """Learn a posture, or a gesture, from one showing.

    Sources are photos, videos, bags or tracks. With none it watches the running graph, which it
    keeps disarmed. What is taught takes effect at once.
    """
    from ispace.cli.hands import feed_hands
    from ispace.sources import SourceOptions
    from ispace.training import gesture_teaching
    from ispace.training.lessons import Lesson, shown_in
    from ispace_hand.postures import user_name
    from ispace_hand.scene import Hands

    profile = chosen_profile()
    if listing:
        for posture, taught in profile.taught().postures.items():
            click.echo(f"posture\t{posture}\t{len(taught.hands)} hands")
        for gesture in gesture_teaching.own_gestures(profile):
            click.echo(f"gesture\t{gesture}")
        return
    if name is None:
        raise InputError("give the name of the posture or gesture, or --list.")
    lesson = Lesson(
        user_name(name),
        *(options.pop(key) for key in ("gesture", "replace", "action", "linear", "angular")),
    )
    if remove:
        from ispace.training.teaching import forget_posture

        click.echo(
            (gesture_teaching.forget_gesture if lesson.gesture else forget_posture)(profile, name)
        )
        return
    frames: list[Hands] = []
    if sources:
        frames += with_progress(shown_in(sources, SourceOptions(**options)), "frames")
    else:
        feed_hands(
            (), options, namespace, lesson.name, seconds or lesson.usual_seconds, frames.append
        )
    click.echo(lesson.learn(profile, frames))


@click.command()
@click.argument("datasets", nargs=-1, required=True, type=PATH, metavar="DATASET...")
@click.option("--plot", type=PATH, default="compare.png", help="Where to save the plot.")
@click.option(
    "--splits", type=click.IntRange(1, 20), default=3, help="Different splits to average."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@source_options
def compare(
    datasets: tuple[Path, ...], plot: Path, splits: int, as_json: bool, **options: Any
) -> None:
    """Try every learner on your own labelled hands, split by person where that is known."""
    from tabulate import tabulate

    from ispace.sources import SourceOptions
    from ispace.training import comparison
    from ispace.training.datasets import load_dataset
    from ispace.training.evaluation import moving_postures
    from ispace_fuzzy.fim import Fim

    profile = chosen_profile()
    check_outputs([plot], datasets, options, profile.recordings)
    fim, moving = Fim(profile.modelbase()), moving_postures(profile.gesturebase())
    with progress_bar() as progress:
        hands = load_dataset(
            datasets, SourceOptions(**options), fim.names, lambda: progress("loading", 0)
        )
        rows = comparison.compare(hands, profile.network(), fim, moving, splits, progress)
    records = [asdict(row) for row in rows]
    formats = ("", ".1f", ".1f", ".3f", ".0f", ".2f", ".2f")
    table = tabulate(
        records, {"learner": "Learner", **comparison.COLUMNS}, floatfmt=formats, missingval="-"
    )
    click.echo(json.dumps({"version": 1, "learners": records}) if as_json else table)
    comparison.save_plot(rows, plot)
    click.echo(f"The plot is {plot}.", err=True)


COMMANDS = (teach, compare)
