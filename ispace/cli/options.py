"""Options that several commands share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ispace.graph.parameters import PARAMETERS

if TYPE_CHECKING:
    from ispace.profile import Profile

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def _remember_profile(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder:
        context.meta["profile"] = folder


profile_option = click.option(
    "--profile",
    type=PATH,
    metavar="DIR",
    help=PARAMETERS["profile"].description,
    expose_value=False,
    callback=_remember_profile,
)


def chosen_profile() -> "Profile":
    """The profile that --profile named, before or after the command."""
    from ispace.profile import Profile

    return Profile(click.get_current_context().meta.get("profile"))


def check_outputs(
    outputs: Sequence[Path | None],
    sources: Sequence[Path],
    options: Mapping[str, Any],
    *others: Path | None,
) -> None:
    """Refuses outputs that would harm what a command reads, the profile and the networks too."""
    if not any(outputs):
        return
    from ispace.files.overwriting import refuse_overwriting
    from ispace.sources import files_read
    from ispace_vision.learned.network_files import network_files

    read = files_read(sources, options["calibration"], options["room"])
    inputs = [*read, *chosen_profile().files(), *network_files()]
    refuse_overwriting([*inputs, *others], outputs)


def parameter_option(name: str) -> Callable[[F], F]:
    """An option with the name, default and help of a node parameter."""
    parameter, flag = PARAMETERS[name], f"--{name.replace('_', '-')}"
    if parameter.is_path:
        return click.option(flag, type=PATH, help=parameter.description)
    if isinstance(parameter.default, bool):
        switch = f"{flag}/--no-{flag[2:]}" if parameter.default else flag
        return click.option(
            switch, is_flag=True, default=parameter.default, help=parameter.description
        )
    kind = click.Choice(parameter.choices) if parameter.choices else None
    return click.option(flag, type=kind, default=parameter.default, help=parameter.description)


def source_options(command: F) -> F:
    """The fields of `SourceOptions`."""
    topic = click.option(
        "--topic", "topics", multiple=True, help="A bag's image topic: left, then again for right."
    )
    for name in ("precision", "finder", "calibration", "room"):
        command = parameter_option(name)(command)
    return topic(command)


def with_progress(items: Iterable[T], unit: str) -> Iterable[T]:
    """Shows progress on standard error, if that is a terminal."""
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", disable=None, leave=False, delay=0.5)


@contextmanager
def counter(unit: str) -> Iterator[Callable[[], object]]:
    """Gives a function that counts one more, shown if standard error is a terminal."""
    from tqdm import tqdm

    with tqdm(unit=f" {unit}", disable=None, leave=False, delay=0.5) as bar:
        yield bar.update


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Gives a function that shows a stage and the share done, if standard error is a terminal."""
    from tqdm import tqdm

    with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}", disable=None, leave=False) as bar:

        def show(stage: str, share: float) -> None:
            bar.set_description(stage, refresh=False)
            bar.update(share - bar.n)

        yield show
