"""How a command ends when it is told to, or when what it prints cannot be stored."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ispace.files.atomic import unwritable
from ispace_hand.errors import InputError

STANDARD_OUTPUT = "the standard output"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Signalled(BaseException):
    """Unwinds the command as Ctrl-C does. Its argument is the signal."""


@contextmanager
def tidying_on_signals() -> Iterator[None]:
    """Lets the block remove its drafts before SIGTERM or SIGHUP ends the process."""

    def unwind(kind: int, _: object) -> None:
        if not isinstance(sys.exception(), _Signalled):  # a closing terminal sends two
            raise _Signalled(kind)

    for kind in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(kind) == signal.SIG_DFL:  # and not ignored, as under nohup
            signal.signal(kind, unwind)
    try:
        yield
    except _Signalled as signalled:
        (number,) = signalled.args
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        sys.exit(128 + number)  # a container's first process outlives its own signal


@contextmanager
def explaining_system_errors() -> Iterator[None]:
    """Files explain their own failures, so a write that has no name was to the standard output."""
    try:
        try:
            yield
        finally:
            _flush_output()
    except BrokenPipeError:
        sys.exit(1)  # as click does
    except OSError as error:
        if error.filename:
            raise InputError(f"{error.filename}: {error.strerror}. Check the path.") from error
        if error.errno in _NO_ROOM:
            raise unwritable(STANDARD_OUTPUT, error.strerror) from error
        raise


def _flush_output() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        # Python would try again as it exits, and print a second complaint.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
