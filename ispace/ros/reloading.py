"""Follows changes to a profile's files while a node runs."""

from collections.abc import Callable
from pathlib import Path

from ispace.files.lookalikes import lookalikes
from ispace.ros.base import IspaceNode
from ispace_hand.errors import InputError


class Reloader:
    """Calls `load` now, and again whenever a file changes.

    A later mistake leaves what was loaded before, and is named in `error` until it is mended.
    """

    def __init__(self, node: IspaceNode, paths: list[Path], load: Callable[[], None]) -> None:
        self.error = ""
        self._node, self._paths, self._load = node, paths, load
        self._state = _state_of(paths)
        load()
        node.every(0.2, self._check)

    def _check(self) -> None:
        state = _state_of(self._paths)
        if state == self._state:
            return
        self._state = state
        try:
            self._load()
            self.error = ""
        except InputError as error:
            self.error = str(error)
            self._node.get_logger().error(f"keeping what was loaded before: {error}")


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
