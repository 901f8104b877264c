"""Draws the README's pictures: the gesture card, and a frame of the demo's video."""

import click
import cv2

from bench import NO_PROFILE, ROOT
from ispace.console.card import gesture_card
from ispace.files.figures import saving_figure
from ispace.files.media import Video
from ispace.profile import Profile

PICTURES = ROOT / "docs" / "pictures"


@click.command()
@click.argument("demo_video", type=click.Path(exists=True, path_type=type(ROOT)))
@click.option("--seconds", default=6.4, help="Where in the video the operator steers.")
def main(demo_video, seconds):
    frame = next(image for t, image in Video(demo_video) if t >= seconds)
    cv2.imwrite(str(PICTURES / "demo.jpg"), frame, (cv2.IMWRITE_JPEG_QUALITY, 80))
    rows = gesture_card(Profile(NO_PROFILE))
    with saving_figure(PICTURES / "gestures.png", (9, 1.6)) as figure:
        panels = figure.subplots(1, len(rows), width_ratios=[len(row["pictures"]) for row in rows])
        for axes, row in zip(panels, rows, strict=True):
            axes.imshow(cv2.hconcat(row["pictures"])[..., ::-1])
            axes.set_title(row["name"])
            axes.axis("off")


if __name__ == "__main__":
    main()
