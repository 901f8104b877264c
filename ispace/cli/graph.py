"""Commands that start ROS nodes."""

import sys
from pathlib import Path
from typing import Any

import click

from ispace.cli.options import PATH, chosen_profile, parameter_option
from ispace.graph.parameters import PARAMETERS
from ispace_hand.errors import InputError


@click.command()
@click.option(
    "--camera",
    "cameras",
    multiple=True,
    metavar="DEV",
    help="A webcam (0, /dev/video0) or video file: left, then again for right.",
)
def live(cameras: tuple[str, ...], **settings: Any) -> None:
    """Run the nodes of full.launch.py.

    Without --camera, --bag or --simulator, it subscribes to image topics.
    """
    from ispace.graph import preflight, runner
    from ispace.graph.layout import full_graph

    if len(cameras) > 2:
        raise InputError("at most two cameras are used. Give the left one, then the right one.")
    runner.require_ros()
    settings |= dict(zip(("left_camera", "right_camera"), cameras, strict=False))
    specs = full_graph(settings | {"profile": chosen_profile().folder})
    preflight.check(specs)
    sys.exit(runner.run(specs))


for _name in reversed(PARAMETERS):
    if _name not in ("profile", "left_camera", "right_camera"):
        parameter_option(_name)(live)


@click.command()
@click.option("--video", type=PATH, default="demo.mp4", help="Where to save the annotated video.")
@parameter_option("finder")
def demo(video: Path, **settings: Any) -> None:
    """Watch a simulated operator drive a simulated robot through the real nodes.

    It runs on a private ROS domain, so it cannot move a real robot. Exits 1 if the robot did not
    do as told.
    """
    from tempfile import TemporaryDirectory

    from ispace.graph import preflight, runner
    from ispace.graph.layout import full_graph

    runner.require_ros()
    runner.isolate()
    from ispace.nodes.demo import run_demo

    with TemporaryDirectory() as empty:
        # The script shows the built-in gestures, so the user's own apply only when asked for.
        profile = click.get_current_context().meta.get("profile", empty)
        specs = full_graph(settings | {"simulator": True, "profile": profile})
        preflight.check(specs)
        sys.exit(run_demo(specs, video))


COMMANDS = (demo, live)
