"""Measurements. Run one as `./run exec python -m bench.NAME` from the repository's root."""

import os
import tempfile
from pathlib import Path

from ispace import prepare_process

prepare_process()

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("ISPACE_DATA", ROOT.parent / "shared" / "data"))
_EMPTY = tempfile.TemporaryDirectory()
NO_PROFILE = Path(_EMPTY.name)  # so that only the defaults apply


def print_table(header, rows):
    """Prints rows as a Markdown table, each as soon as it is ready."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
