"""Commands that start ROS nodes."""

import os
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ispace.cli.options import PATH, parameter_option
from ispace.graph.parameters import DEFAULTS, PARAMETERS
from ispace_guard.parameters import parsed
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

    Without --room, --camera, --bag or --simulator, it subscribes to image topics.
    """
    from ispace.graph import preflight, runner
    from ispace.graph.layout import full_graph

    if len(cameras) > 2:
        raise InputError(
            "--camera names at most two cameras: left, then right. Describe more in a --room."
        )
    runner.require_ros()
    context = click.get_current_context()
    given = {  # a default must not override params_file
        name: value
        for name, value in settings.items()
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT
    }
    given |= dict(zip(("left_camera", "right_camera"), cameras, strict=False))
    specs = full_graph(given | {"profile": context.meta.get("profile")})
    preflight.check(specs)
    sys.exit(runner.run(specs))


for _name in reversed(PARAMETERS):
    if _name not in ("profile", "left_camera", "right_camera"):
        parameter_option(_name)(live)


@click.command()
@click.option("--video", type=PATH, default="demo.mp4", help="Where to save the annotated video.")
@parameter_option("finder")
@click.option(
    "--console-port",
    type=click.IntRange(0, 65535),
    default=0,
    help=PARAMETERS["console_port"].description,
)
def demo(video: Path, **settings: Any) -> None:
    """Watch people in a simulated room command a simulated robot through the real nodes.

    It runs on a private ROS domain, so it cannot move a real robot. Exits 1 if the robot did not
    do as told.
    """
    from tempfile import TemporaryDirectory

    from ispace.graph import preflight, runner
    from ispace.graph.layout import full_graph

    runner.require_ros()
    runner.isolate()
    from ispace.ros.demo import run_demo

    with TemporaryDirectory() as empty:
        # The script shows the built-in gestures, so the user's own apply only when asked for.
        profile = click.get_current_context().meta.get("profile", empty)
        specs = full_graph(settings | {"simulator": True, "console": True, "profile": profile})
        preflight.check(specs)
        domain = os.environ["ROS_DOMAIN_ID"]
        click.echo(f"On this computer only, with ROS_DOMAIN_ID={domain}.", err=True)
        sys.exit(run_demo(specs, video))


@click.command()
@click.option(
    "--seconds", type=click.FloatRange(1, 60), default=3.0, help="How long to watch the cameras."
)
@parameter_option("namespace")
@parameter_option("room")
@parameter_option("calibration")
@parameter_option("left_image")
@parameter_option("right_image")
@parameter_option("cmd_vel")
def doctor(seconds: float, namespace: str, **settings: Any) -> None:
    """Say why nothing moves: check the cameras, the topics and the robot.

    It takes the topics and the calibration from the nodes if they run. Exits 1 on any problem.
    """
    from ispace.graph.runner import require_ros

    require_ros()
    from ispace.ros.client_node import client_node
    from ispace.ros.doctor import examine

    problems = False
    with client_node("doctor", namespace) as node:
        for finding in examine(node, DEFAULTS | parsed(settings, PARAMETERS), seconds):
            click.echo(
                f"{'PROBLEM' if finding.problem else 'ok':8}{finding.subject}: {finding.text}"
            )
            problems |= finding.problem
    sys.exit(problems)


COMMANDS = (demo, doctor, live)
