"""The `ispace` command. Each command imports what it needs when it runs, so help is quick."""

import logging
import sys

import click

from ispace import __version__, prepare_process
from ispace.cli import calibrate, graph, learning, offline, setup, teaching
from ispace.cli.ending import explaining_system_errors, tidying_on_signals
from ispace.cli.options import profile_option
from ispace_guard.parameters import SettingError
from ispace_hand.errors import InputError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__)
@profile_option
def ispace() -> None:
    """Command a mobile robot by hand."""


for module in (calibrate, graph, learning, offline, setup, teaching):
    for command in module.COMMANDS:
        ispace.add_command(profile_option(command))


def main() -> None:
    """Exits 2 with one message on a user's mistake."""
    prepare_process()
    logging.basicConfig(format="%(message)s")
    try:
        with tidying_on_signals(), explaining_system_errors():
            ispace(prog_name="ispace")
    except (InputError, SettingError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
