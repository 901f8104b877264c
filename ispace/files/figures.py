"""Plots as files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ispace.files.atomic import replacing
from ispace_hand.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@contextmanager
def saving_figure(path: Path, inches: tuple[float, float]) -> Iterator["Figure"]:
    """Gives a figure to draw on, and saves it."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    if path.suffix.lower() not in (".png", ".svg", ".pdf", ".jpg"):
        raise InputError(f"{path} is not a picture's name. End it in .png, .svg or .pdf.")
    # A name with dollar signs in it stays a name.
    with rc_context({"text.parse_math": False}), replacing(path) as draft:
        figure = Figure(figsize=inches, layout="constrained")
        yield figure
        figure.savefig(draft, dpi=110)
