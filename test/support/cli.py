"""Runs the `ispace` command as a user does."""

import json
import resource
import subprocess
import sys

COMMAND = [sys.executable, "-P", "-m", "ispace"]


def ispace(*arguments, code=0, **options):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400, **options)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def room_for(size):
    """Options under which no file can grow beyond `size` bytes, as if the disk filled there."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def contents(folder):
    """Everything below the folder, hidden or not."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def replayed(*arguments):
    return [json.loads(line) for line in ispace("replay", *arguments).stdout.splitlines()]


def refusal(*arguments, **options):
    """The one message of a command that must refuse."""
    lines = ispace(*arguments, code=2, **options).stderr.strip().splitlines()
    assert len(lines) == 1, lines
    return lines[0]
