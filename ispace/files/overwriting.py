"""Keeps a command's outputs off its inputs, and off each other."""

import os
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path

from ispace.files.atomic import is_stream
from ispace_hand.errors import InputError


def refuse_overwriting(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Raises if an output is, or lies inside, an input or another output, under any name."""
    written = [path for path in outputs if path and (path.is_file() or not is_stream(path))]
    for output, other in permutations(written, 2):
        _refuse_within(output, other, "output")
    for source in filter(None, inputs):
        for output in written:
            _refuse_within(output, source, "input")
            if output.exists() and source.is_dir():  # a link in there may lead to it
                for member in source.rglob("*"):
                    _refuse_within(output, member, "input")


def _refuse_within(output: Path, other: Path, role: str) -> None:
    target = Path(os.path.realpath(output))
    if _same(target, other):
        raise InputError(
            f"{output} is named twice: it is also the {role} {other}, so writing it would lose "
            "data. Name another."
        )
    if any(_same(folder, other) for folder in target.parents):
        raise InputError(f"{output} lies inside the {role} {other}. Name a place outside it.")


def _same(resolved: Path, other: Path) -> bool:
    try:
        return resolved.samefile(other)
    except OSError:  # one of them is yet to be made
        return str(resolved) == os.path.realpath(other)
