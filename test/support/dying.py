"""Runs a command that dies, as under SIGKILL, at a chosen step of its work on a profile."""

import subprocess
import sys

_SCRIPT = """
import os, sys
from ispace.cli import main
left = int(sys.argv.pop(1))
def die(event, arguments):
    global left
    if event.startswith(("open", "os.")) and sys.argv[-1] in str(arguments):
        left -= 1
        if left == 0:
            os._exit(9)
sys.addaudithook(die)
main()
"""


def died(step, *arguments, profile):
    """False once `step` is past the last thing that the command does to the profile's files."""
    command = [sys.executable, "-c", _SCRIPT, str(step), *map(str, arguments), "--profile", profile]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 9), done.stderr
    return done.returncode == 9
