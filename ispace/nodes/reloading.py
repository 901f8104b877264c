"""Follows changes to a profile's files while a node runs."""

from collections.abc import Callable
from pathlib import Path

from ispace.files.lookalikes import lookalikes
from ispace.nodes.base import IspaceNode
from ispace_hand.errors import InputError


def load_and_follow(node: IspaceNode, paths: list[Path], load: Callable[[], None]) -> None:
    """Calls `load` now, and again whenever a file changes. A later mistake only gets logged."""
    state = _state_of(paths)
    load()

    def check() -> None:
        nonlocal state
        if (now := _state_of(paths)) != state:
            state = now
            try:
                load()
            except InputError as error:
                node.get_logger().error(f"keeping what was loaded before: {error}")

    node.every(0.2, check)


def _state_of(paths: list[Path]) -> list[object]:
    """A misnamed file counts as a change, so that `load` gets to refuse it."""
    states: list[object] = []
    for path in paths:
        try:
            states.append(lookalikes(path))
            status = path.stat()
            states.append((status.st_ino, status.st_size, status.st_mtime_ns))
        except (OSError, InputError):
            states.append(None)
    return states
