"""CSV as people and spreadsheets save it: any usual separator, titles, empty rows, any case."""

import _csv
import csv
import logging
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from ispace_hand.errors import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # lines
_MAX_LINE = 100_000  # characters
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # and not a spreadsheet's error, such as #DIV/0!
_NO_VALUE = frozenset({"", "nan", "na", "n/a", "#n/a", "null", "none", "-"})


def as_text_cell(text: str) -> str:
    """The cell that a spreadsheet shows as this text, and never runs as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def from_text_cell(cell: str) -> str:
    """The inverse of `as_text_cell`."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


class Table:
    """The rows under the first line that has the column `landmark`."""

    def __init__(self, file: TextIO, landmark: str) -> None:
        self._file = file
        self._line_ended = True
        self._lines = self._bounded_lines()
        self._decimal_mark = ""
        for row, line in enumerate(islice(self._lines, _HEADER_WITHIN), start=1):
            for separator in _SEPARATORS:
                self._header_row, self._separator = row, separator
                self.names = _column_names(next(self._reader([line]), []))
                if landmark in self.names:
                    return
        raise InputError(f"no line near the top names the column {landmark}. Add the header.")

    def column(self, name: str) -> int | None:
        """The index of the column, if there is one."""
        if self.names.count(name) > 1:
            raise InputError(f"two columns are named {name}. Remove one.")
        return self.names.index(name) if name in self.names else None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number as a spreadsheet shows it, padded to the header's length.

        A last row that breaks off, as a full disk or a power cut leaves it, is left out.
        """
        reader, width = self._reader(self._lines), len(self.names)
        usual = width  # cells in the row before, since some writers drop empty ones at the end
        try:
            for cells in reader:
                row = self._header_row + reader.line_num
                if any(cell.strip() for cell in cells[width:]):
                    raise InputError(
                        f"row {row} has more cells than the header. If its numbers have decimal "
                        "commas, save the file with semicolons."
                    )
                first = next((cell.strip() for cell in cells if cell.strip()), "#")
                if _COMMENT.match(first) or (first[0].isalpha() and self._is_header(cells)):
                    continue
                if not self._line_ended and len(cells) < usual:
                    message = "%s: its last row, %d, was cut off. Reading the rest."
                    logging.getLogger(__name__).warning(message, self._file.name, row)
                    return
                usual = min(len(cells), width)
                yield row, cells + [""] * (width - len(cells))
        except csv.Error as error:
            raise InputError(f"row {self._header_row + reader.line_num}: {error}") from error

    def number(self, row: int, cells: list[str], column: int) -> float | None:
        """The number in a cell, or None if it is empty."""
        text = cells[column].strip().lstrip("'").replace("\u2212", "-")
        if text.lower() in _NO_VALUE:
            return None
        place = f"row {row}, column {self.names[column]}: {cells[column][:40]!r}"
        mark = "," if "," in text else "." if "." in text else self._decimal_mark
        if self._decimal_mark and mark != self._decimal_mark:
            raise InputError(f"{place} mixes decimal commas with decimal points. Use one kind.")
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"{place} is not a number. Correct or empty it.")
        self._decimal_mark = mark
        return value

    def numbers(self, row: int, cells: list[str], columns: list[int]) -> list[float | None]:
        """`number` for many columns, and much faster on plain rows."""
        if self._decimal_mark == ".":
            try:
                plain: list[float | None] = [float(cells[column]) for column in columns]
                if math.isfinite(sum(plain)):  # type: ignore[arg-type]
                    return plain
            except ValueError:
                pass
        return [self.number(row, cells, column) for column in columns]

    def _bounded_lines(self) -> Iterator[str]:
        while line := self._file.readline(_MAX_LINE):
            if len(line) == _MAX_LINE:
                raise InputError(
                    f"a line is over {_MAX_LINE} characters long, so it is not a table."
                )
            self._line_ended = line.endswith(("\n", "\r"))
            yield line

    def _is_header(self, cells: list[str]) -> bool:
        return _column_names(cells) == self.names  # repeated where files were joined

    def _reader(self, lines: Iterable[str]) -> "_csv.Reader":
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True)


def _column_names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s_.-]+", "_", cell.strip(" \t\xa0#\ufeff").lower()) for cell in cells]
