"""What a guard leaves to the next one: who holds the emergency stop, and which goals to cancel."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ispace_guard.goals import GoalKey

FORMAT_VERSION = 1
# Bytes. The file is rewritten in place at this size, which works on a disk that has since filled.
_SIZE = 16384
UNREADABLE = "unreadable memory"  # stands for whoever may have held the emergency stop


@dataclass(frozen=True)
class Memory:
    """Ids are hexadecimal."""

    holders: frozenset[str] = frozenset()
    goals: tuple[GoalKey, ...] = ()
    poses: tuple[frozenset[str], ...] = ()  # for each that is not listed yet, its navigator


def memory_path(namespace: str) -> Path:
    """The file of the guard in this namespace, on this process's ROS domain."""
    state = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state").expanduser()
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    return state / "ispace" / f"guard-{quote(domain + namespace, safe='')}.json"


class MemoryFile:
    """While `problem` says that it cannot be written, nothing may be started."""

    def __init__(self, path: Path) -> None:
        self.problem = ""
        self._path = path
        self._saved: Memory | None = None

    def load(self) -> Memory:
        """What was saved. A damaged file may have held the emergency stop, so it does."""
        try:
            content = json.loads(self._path.read_text().strip() or "null")
            if content is None:
                return Memory()
            if content["version"] != FORMAT_VERSION:
                return Memory(frozenset([UNREADABLE]))
            return Memory(
                frozenset(content["holders"]),
                tuple(GoalKey(*key) for key in content["goals"]),
                tuple(frozenset(servers) for servers in content["poses"]),
            )
        except (FileNotFoundError, NotADirectoryError):
            return Memory()
        except (OSError, ValueError, KeyError, TypeError):
            return Memory(frozenset([UNREADABLE]))

    def save(self, memory: Memory) -> None:
        """Writes it, if it has changed."""
        if memory == self._saved:
            return
        content = {
            "version": FORMAT_VERSION,
            "holders": sorted(memory.holders),
            "goals": memory.goals,
            "poses": [sorted(servers) for servers in memory.poses],
        }
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch()
            with self._path.open("r+") as file:
                file.write(json.dumps(content).ljust(_SIZE))
                file.truncate()
        except OSError as error:
            self.problem = (
                f"the guard cannot write {self._path} ({error.strerror}), so a restart would "
                "forget a stop. Mend that, or set XDG_STATE_HOME."
            )
            return
        self._saved = memory
        self.problem = ""
