"""Hands for the commands that take them from a recording or from the running graph alike."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from ispace.cli.options import with_progress
from ispace.graph.runner import require_ros
from ispace.sources import SourceOptions, moments
from ispace_hand.scene import Hands


def feed_hands(
    sources: Sequence[Path],
    options: dict[str, Any],
    namespace: str,
    label: str,
    seconds: float | None,
    take: Callable[[Hands], None],
) -> None:
    """Gives `take` each frame, until `seconds` after the first hand was seen."""
    start, enough = None, False

    def on_hands(hands: Hands) -> None:
        nonlocal start, enough
        start = hands.t if start is None and hands.hands else start
        enough = bool(seconds and start is not None and hands.t - start >= seconds)
        take(hands)

    if sources:
        for moment in with_progress(moments(sources, SourceOptions(**options)), "frames"):
            on_hands(moment.hands)
            if enough:
                break
        return
    require_ros()
    from ispace.ros.client_node import listen

    click.echo(f"Show {label}{f' for {seconds:g} s' if seconds else '. Ctrl-C ends'}.", err=True)
    listen(namespace, label, on_hands, lambda: enough)
