"""Commands for setting up and looking up."""

from pathlib import Path

import click

from ispace.cli.options import PATH, chosen_profile


@click.command("fetch-models")
@click.argument("folder", required=False, type=PATH)
def fetch_models(folder: Path | None) -> None:
    """Fetch the hand and body networks ahead of first use.

    With FOLDER they go there, for a robot with no network: copy the folder over, and name it in
    ISPACE_MODELS.
    """
    from ispace_vision.learned.network_files import fetch, network_folder

    click.echo(fetch(folder) if folder else network_folder())


@click.command()
def postures() -> None:
    """Print the postures and gestures in words."""
    from ispace.vocabulary import describe_gestures, describe_postures

    profile = chosen_profile()
    lines = ["Postures", *describe_postures(profile.modelbase())]
    click.echo("\n".join([*lines, "", "Gestures", *describe_gestures(profile.gesturebase())]))


COMMANDS = (fetch_models, postures)
