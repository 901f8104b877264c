"""Weights files."""

from pathlib import Path

from ispace.files.atomic import write_atomically
from ispace.files.documents import naming_errors
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.weights import MAX_BYTES, decode, encode


def read_weights(path: Path) -> Cfnn:
    """The networks in the file, if it is whole and sound."""
    with naming_errors(path), path.open("rb") as file:
        return decode(file.read(2 * MAX_BYTES))


def write_weights(path: Path, network: Cfnn) -> None:
    """Replaces the file in one step."""
    write_atomically(path, encode(network))
