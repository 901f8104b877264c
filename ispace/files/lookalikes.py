"""Notices a settings file under a slightly wrong name, which would otherwise go unread."""

import os
import re
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path

from ispace_hand.errors import InputError

# .yaml with any slip, and the other endings that editors and habit give to settings.
_ENDINGS = re.compile(r"(\s*[.,_]\s*([yaml]{3,5}|json|toml|txt|ini|cfg|conf|npz))*[\s.]*$")
_ALIKE = 0.8  # difflib's ratio for one slip in five letters. `gestures` and `postures` have 0.75.


def is_present(path: Path) -> bool:
    """Whether an optional file is there. A broken link counts, so that reading it fails."""
    if others := lookalikes(path):
        raise InputError(
            f"{others[0]} would not be read, because the name must be {path.name}. Rename it, "
            "merge it into that file, or add .bak to its name."
        )
    return os.path.lexists(path)


def lookalikes(path: Path) -> list[Path]:
    """The files beside `path` that seem meant to be it. Backups, such as x.yaml.bak, are not."""
    try:
        files = sorted(path.parent.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"{path.parent}: {error.strerror}. Check the path.") from error
    absent = path not in files
    return [
        file for file in files if _seems_meant(file.name, path.name, absent) and not file.is_dir()
    ]


def is_slip(typed: str, meant: str) -> bool:
    """Whether the names differ by case or one slip. Another number makes another name."""
    typed = typed.casefold()
    meant = meant.casefold()
    if re.findall(r"\d", typed) != re.findall(r"\d", meant) or abs(len(typed) - len(meant)) > 1:
        return False
    return SequenceMatcher(None, typed, meant).ratio() >= _ALIKE


@lru_cache(maxsize=1024)  # nodes ask several times a second
def _seems_meant(name: str, wanted: str, absent: bool) -> bool:
    if name == wanted or name.startswith(("._", ".#")):  # what macOS and Emacs put beside a file
        return False
    meant, _, suffix = wanted.rpartition(".")
    stem = _ENDINGS.sub("", name.casefold(), count=1)
    if is_slip(stem.strip(" ."), meant):
        return True
    # With no real file, my_gestures.yaml or "gestures (1).yaml" is hardly a spare copy.
    words = re.findall(r"[a-z]+", stem)
    is_yaml = suffix == "yaml" and name.casefold().endswith((".yaml", ".yml"))
    return absent and is_yaml and meant in words
