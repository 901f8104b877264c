"""How our processes are asked to end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

PARENT_VARIABLE = "ISPACE_PARENT"  # a node exits when this process is no longer its parent


@contextmanager
def interruptions() -> Iterator[Event]:
    """Turns Ctrl-C and its kin into a flag, so that there is always time to stop the robot."""
    asked = Event()
    kinds = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = [signal.signal(kind, lambda *_: asked.set()) for kind in kinds]
    try:
        yield asked
    finally:
        for kind, handler in zip(kinds, before, strict=True):
            signal.signal(kind, handler)
