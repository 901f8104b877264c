"""Track CSVs: one hand over time, with optional labels."""

import codecs
import csv
import logging
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import numpy as np

from ispace.files.atomic import GrowingFile
from ispace.files.documents import naming_errors
from ispace.files.tables import Table, as_text_cell, from_text_cell
from ispace_hand.errors import InputError
from ispace_hand.points import MIDDLE_BASE, SKELETON_NAMES, WRIST, Array

FORMAT_VERSION = 1  # a file with no `version` column has version 1
COORDINATES = [f"{point}_{axis}" for point in SKELETON_NAMES for axis in "xyz"]
_LONGEST_PALM = 0.5  # metres
_HEADER = ["t", *COORDINATES, "label", "person", "version"]


def _drop_cut_character(error: UnicodeError) -> tuple[str, int]:
    """A file that was cut off may end inside a character."""
    if isinstance(error, UnicodeDecodeError) and error.reason == "unexpected end of data":
        return "", error.end
    raise error


codecs.register_error("ispace_cut", _drop_cut_character)


@dataclass(frozen=True, eq=False)
class TrackRow:
    """One moment of a track."""

    t: float
    skeleton: Array | None  # None with no hand
    label: str = ""
    person: str = ""


def read_track(path: Path) -> Iterator[TrackRow]:
    """The rows, read as they are needed."""
    with (
        naming_errors(path),
        path.open(encoding="utf-8-sig", errors="ispace_cut", newline="") as file,
    ):
        if _cut_in_header(path):
            logging.getLogger(__name__).warning("%s was cut off before its first row.", path)
            return
        table = Table(file, COORDINATES[0])
        columns = []
        for name in ["t", *COORDINATES]:
            if (column := table.column(name)) is None:
                raise InputError(f"the column {name} is missing. Add it.")
            columns.append(column)
        extras = [table.column(name) for name in ("label", "person", "version")]
        for row, cells in table.rows():
            label, person, version = ("" if i is None else from_text_cell(cells[i]) for i in extras)
            if version and not re.fullmatch(rf"{FORMAT_VERSION}([.,]0*)?", version):
                raise InputError(f"row {row} has format version {version}. Upgrade ispace.")
            t, *values = table.numbers(row, cells, columns)
            if t is None:
                raise InputError(f"row {row}, column t is empty. Give the time in seconds.")
            yield TrackRow(t, _skeleton(row, values), label.lower(), person)


def _cut_in_header(path: Path) -> bool:
    header = ",".join(_HEADER).encode()
    is_short = path.is_file() and path.stat().st_size < len(header)
    return is_short and header.startswith(path.read_bytes())


def _skeleton(row: int, values: list[float | None]) -> Array | None:
    if None in values:
        if any(value is not None for value in values):
            raise InputError(
                f"row {row}, column {COORDINATES[values.index(None)]} is empty. Fill it, or empty "
                "all the row's coordinates to say that there is no hand."
            )
        return None
    skeleton = np.array(values).reshape(16, 3)
    palm = math.dist(skeleton[WRIST], skeleton[MIDDLE_BASE])
    if palm > _LONGEST_PALM:
        raise InputError(f"row {row} has a palm {palm:.3g} long. Give coordinates in metres.")
    return skeleton if palm > 0 else None  # trackers write zeros when they see no hand


class TrackWriter:
    """Writes each row at once, so that an interrupted recording keeps what it had."""

    def __init__(self, file: TextIO | GrowingFile) -> None:
        self._file = file
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow(_HEADER)
        file.flush()

    def write(self, row: TrackRow) -> None:
        """Appends the row."""
        hand = [""] * 48 if row.skeleton is None else [f"{x:.5f}" for x in row.skeleton.flat]
        texts = [as_text_cell(row.label), as_text_cell(row.person)]
        self._writer.writerow([f"{row.t:.4f}", *hand, *texts, FORMAT_VERSION])
        self._file.flush()
