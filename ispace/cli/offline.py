"""Commands that read recordings and photos, with no ROS."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from ispace.cli.ending import STANDARD_OUTPUT
from ispace.cli.options import (
    PATH,
    check_outputs,
    chosen_profile,
    parameter_option,
    source_options,
    with_progress,
)
from ispace_hand.errors import InputError


@click.command()
@click.argument("sources", nargs=-1, required=True, type=PATH, metavar="SOURCE [SOURCE]")
@source_options
@click.option("--output", type=PATH, help="Write the JSON lines here instead of printing them.")
@click.option("--expect", type=PATH, help="Exit 1 if the results differ from these earlier ones.")
@click.option("--video", type=PATH, help="Write an annotated .mp4.")
@click.option("--bag", type=PATH, metavar="DIR", help="Write a rosbag2 of inputs and results.")
@click.option("--storage", type=click.Choice(["mcap", "sqlite3"]), default="mcap", help="Of --bag.")
def replay(
    sources: tuple[Path, ...],
    output: Path | None,
    expect: Path | None,
    video: Path | None,
    bag: Path | None,
    storage: str,
    **options: Any,
) -> None:
    """Run a recording through the whole chain, offline.

    A source is a room.yaml of files, a rosbag2, one or two videos or photos (left, then right), or
    a track CSV. Prints one JSON object per frame.
    """
    from ispace import replay as replaying
    from ispace.files.atomic import replacing, writing_to
    from ispace.pipeline import Pipeline
    from ispace.results import Comparison
    from ispace.sources import SourceOptions, moments
    from ispace_vision.tracking.rig_check import RIG_FAULTS

    profile = chosen_profile()
    check_outputs([output, video, bag], sources, options, expect, profile.recordings)
    comparison = Comparison(expect) if expect else None
    pipeline = Pipeline(profile)
    outcomes = replaying.replay(
        moments(sources, SourceOptions(**options, alert=pipeline.armed)), pipeline
    )
    faults: dict[str, float] = {}
    with ExitStack() as stack:
        # Outputs are finished in the opposite order: the video, whose failure shows last, first.
        lines = sys.stdout
        if output:
            draft = stack.enter_context(replacing(output))
            lines = stack.enter_context(draft.open("a"))
        sinks = [stack.enter_context(replaying.bag_sink(bag, storage))] if bag else []
        sinks += [stack.enter_context(replaying.video_sink(video))] if video else []
        for outcome in outcomes if lines.isatty() else with_progress(outcomes, "frames"):
            with writing_to(output or STANDARD_OUTPUT):
                print(json.dumps(outcome.result), file=lines, flush=True)
            for sink in sinks:
                sink(outcome)
            if comparison:
                comparison.add(outcome.result, outcome.moment.lacks_a_camera)
            if fault := outcome.postures.fault:
                faults.setdefault(fault, outcome.result["t"])
    for fault, t in faults.items():  # the outputs are whole, so nothing is lost by failing now
        if fault in RIG_FAULTS:
            raise InputError(f"at {t:.1f} s, {fault}")
        click.echo(f"At {t:.1f} s, {fault}.", err=True)
    if comparison and (difference := comparison.first_difference()):
        click.echo(f"Differs from {expect}: {difference}", err=True)
        sys.exit(1)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@parameter_option("finder")
@parameter_option("precision")
@click.option("--explain", is_flag=True, help="Add the runner-up and the limiting feature.")
def identify(paths: tuple[Path, ...], finder: str, precision: str, explain: bool) -> None:
    """Name the raised hand's posture in each photo.

    Prints path, posture and degree, separated by tabs. A folder means every photo below it.
    A photo is searched harder than a live picture is; `replay` a video to see what a robot would.
    """
    from ispace.files.media import photos_in, read_photo
    from ispace.pipeline import Pipeline
    from ispace.vision import Vision

    photos = [photo for path in paths for photo in photos_in(path)]
    if not photos:
        raise InputError(f"there are no photos in {paths[0]}. Name JPEG or PNG files.")
    pipeline, vision, failed = Pipeline(chosen_profile()), Vision(finder, precision), False
    for photo in photos if sys.stdout.isatty() else with_progress(photos, "photos"):
        try:
            posture = pipeline.name(vision.in_photo(read_photo(photo))).raised()
        except InputError as error:  # one bad file must not cost the other answers
            click.echo(f"Error: {error}", err=True)
            failed = True
            continue
        cells = [posture.name, f"{posture.degree:.2f}"] if posture else ["none", "0.00"]
        if explain and posture:
            cells += [posture.runner_up, f"{posture.runner_up_degree:.2f}", posture.explanation]
        elif explain:
            cells += ["none", "0.00", "no hand was found"]
        click.echo("\t".join([click.format_filename(photo), *cells]))
    if failed:
        sys.exit(2)


COMMANDS = (replay, identify)
