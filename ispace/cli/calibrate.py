"""The calibrate command."""

import re
from pathlib import Path

import click

from ispace.cli.options import PATH, counter
from ispace_hand.errors import InputError

_VIEWS_FROM_CAMERAS = 20


def _pair(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text and not re.fullmatch(r"([3-9]|[1-9]\d{1,3})[xX]([3-9]|[1-9]\d{1,3})", text):
        raise click.BadParameter("give two whole numbers from 3 up, like 9x6.")
    numbers = re.findall(r"\d+", text or "")
    return (int(numbers[0]), int(numbers[1])) if numbers else None


@click.command()
@click.argument("sources", nargs=-1, type=PATH, metavar="[SOURCE]...")
@click.option(
    "--camera", "cameras", multiple=True, metavar="DEV", help="A webcam: left, then right."
)
@click.option("--size", callback=_pair, metavar="WxH", help="The resolution to ask webcams for.")
@click.option("--board", default="9x6", callback=_pair, help="Inner corners, across and down.")
@click.option("--square", required=True, type=float, help="The side of one square, in metres.")
@click.option(
    "--output", type=PATH, default="calibration", metavar="DIR", help="The calibration's folder."
)
@click.option(
    "--floor", is_flag=True, help="The board lies on the floor: add the rig's pose to DIR."
)
@click.option(
    "--at",
    type=(float, float, float),
    default=(0, 0, 0),
    metavar="X Y DEGREES",
    help="With --floor: the board's middle and heading in the map.",
)
def calibrate(
    sources: tuple[Path, ...],
    cameras: tuple[str, ...],
    size: tuple[int, int] | None,
    board: tuple[int, int],
    square: float,
    output: Path,
    floor: bool,
    at: tuple[float, float, float],
) -> None:
    """Calibrate one or two cameras from a chessboard.

    Sources are one or two videos or folders of photos (left, then right), or photos with left
    and right in their names.
    """
    import numpy as np
    from scipy.spatial.transform import Rotation

    from ispace.calibrating import MOST_VIEWS, board_views, pictures
    from ispace.files.calibration import read_calibration, write_calibration
    from ispace.files.placement import PLACEMENT_FILE, placement_path, update_pose
    from ispace_vision.geometry import chessboard

    if bool(sources) == bool(cameras) or len(cameras) > 2:
        raise InputError("give videos or photos of the board, or one or two --camera.")
    if not 0.002 <= square <= 0.5:
        raise InputError(f"a square cannot be {square:g} m wide. Give metres: 25 mm is 0.025.")
    if not floor and any(
        (output / name).exists() for name in ("left.yaml", "right.yaml", PLACEMENT_FILE)
    ):
        raise InputError(f"{output} holds a calibration already. Name a new folder with --output.")
    if known := read_calibration(output).rig if floor else None:
        if known.placement.on_robot:
            raise InputError(
                f"{placement_path(output)} says `mount: robot`, and --floor measures a pose in the "
                "room. Write the camera's pose on the robot into that file, or change the mount."
            )
        size = known.cameras[0].size
    elif floor:
        raise InputError(f"{output} holds no cameras. Calibrate them first, without --floor.")
    pattern, (images, stream) = chessboard.Board(*board, square), pictures(sources, cameras, size)
    most = 1 if floor else _VIEWS_FROM_CAMERAS if cameras else MOST_VIEWS
    with counter(f"of {most} views") as tick:
        views, sizes = board_views(
            pattern, (v[:1] for v in images) if floor else images, stream, most, tick
        )

    if known:
        if not views:
            raise InputError("no whole board is in view. Check --board, or use a larger one.")
        in_map = np.eye(4)
        in_map[:3, :3], in_map[:2, 3] = (
            Rotation.from_euler("z", at[2], degrees=True).as_matrix(),
            at[:2],
        )
        pose = in_map @ chessboard.pose_over_board(
            pattern, views[0][0], known.for_images(sizes).cameras[0]
        )
        file = placement_path(output)
        earlier = update_pose(file, pose)
        click.echo(f"The left camera is {pose[2, 3]:.2f} m high. Wrote {file}.")
        if earlier:
            click.echo(f"The earlier pose is kept in {earlier}.")
        return
    rig, errors = chessboard.calibrate(pattern, views, sizes)
    write_calibration(output, rig)
    for name, error in zip(("left", "right", "stereo"), errors, strict=False):
        click.echo(f"{name} error: {error:.3f} px")
    if len(rig.cameras) == 2:
        click.echo(f"baseline: {np.linalg.norm(rig.cameras[1].centre):.4f} m")
    click.echo(f"Wrote {output}, from {len(views)} views.")


COMMANDS = (calibrate,)
