"""Draws what the system sees and decides, for videos and the debug image."""

from collections.abc import Sequence

import cv2
import numpy as np

from ispace_hand.points import BONES, Array
from ispace_hand.postures import UNKNOWN, Posture
from ispace_vision.input.frames import Frame

HEIGHT = 480  # pixels, of each view
_BANNER = 44
_WHITE, _GREY, _GREEN = (255, 255, 255), (190, 190, 190), (110, 235, 90)
_STATE_COLOURS = {"disarmed": (70, 65, 60), "armed": (50, 130, 30), "navigating": (170, 100, 20)}


def draw_views(frame: Frame, postures: Sequence[Posture]) -> Array:
    """The cameras' images side by side, with each hand's bones and posture."""
    views = []
    for image, camera in zip(frame.images, frame.rig.cameras, strict=True):
        scale = HEIGHT / len(image)
        view = cv2.resize(image, (2 * round(image.shape[1] * scale / 2), HEIGHT))
        for posture in postures:
            pixels = np.rint(camera.project(posture.hand.skeleton) * scale).clip(-1e4, 1e4)
            colour = _GREY if posture.name == UNKNOWN else _GREEN
            bones = list(pixels.astype(np.int32)[np.array(BONES)])
            cv2.polylines(view, bones, False, colour, 2, cv2.LINE_AA)
            for x, y in pixels.astype(int).tolist():
                cv2.circle(view, (x, y), 2, _WHITE, cv2.FILLED, cv2.LINE_AA)
            left, top = pixels.min(axis=0).astype(int).tolist()
            label = f"{posture.name} {posture.degree:.2f}"
            corner = (max(left, 4), max(top - 12, 20))
            (width, height), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, 0.6, 1)
            box = (corner[0] - 3, corner[1] - height - 3, width + 6, height + 9)
            cv2.rectangle(view, box, (40, 40, 40), cv2.FILLED)
            write(view, label, corner, colour)
        views.append(view)
    return np.hstack(views)


def with_banner(picture: Array, state: str, reason: str, velocity: tuple[float, float]) -> Array:
    """The picture under a strip that shows the state, its reason and the command."""
    banner = np.full((_BANNER, picture.shape[1], 3), _STATE_COLOURS[state], np.uint8)
    command = f"{velocity[0]:+.2f} m/s  {velocity[1]:+.2f} rad/s"
    write(banner, f"{state.upper()}   {command}   {reason}", (12, 29), _WHITE, 0.7)
    return np.vstack([banner, picture])


def draw_path(path: Sequence[tuple[float, float, float]], goal: Sequence[float] | None) -> Array:
    """The robot's poses (x, y, heading) from above, on a half-metre grid."""
    picture = np.full((HEIGHT, HEIGHT, 3), 245, np.uint8)
    places = np.array([pose[:2] for pose in path] + ([tuple(goal)] if goal else []))
    low, high = places.min(axis=0), places.max(axis=0)
    middle, scale = (low + high) / 2, HEIGHT / max(1.3 * (high - low).max(), 2.0)

    def pixel(x: float, y: float) -> tuple[int, int]:
        return round(HEIGHT / 2 + (x - middle[0]) * scale), round(
            HEIGHT / 2 - (y - middle[1]) * scale
        )

    for step in np.arange(-10, 10.5, 0.5):
        column, row = pixel(round(middle[0]) + step, round(middle[1]) + step)
        cv2.line(picture, (column, 0), (column, HEIGHT), (220, 220, 220))
        cv2.line(picture, (0, row), (HEIGHT, row), (220, 220, 220))
    trace = np.array([pixel(x, y) for x, y, _ in path], np.int32)
    cv2.polylines(picture, [trace], False, _STATE_COLOURS["navigating"], 2, cv2.LINE_AA)
    if goal:
        cv2.drawMarker(picture, pixel(*goal), (40, 40, 220), cv2.MARKER_TILTED_CROSS, 18, 2)
    x, y, heading = path[-1]
    nose = pixel(x + 0.12 * np.cos(heading), y + 0.12 * np.sin(heading))
    cv2.circle(picture, pixel(x, y), round(0.09 * scale), (60, 60, 60), 2, cv2.LINE_AA)
    cv2.line(picture, pixel(x, y), nose, (60, 60, 60), 2, cv2.LINE_AA)
    write(picture, "robot from above, 0.5 m grid", (10, 24), (90, 90, 90))
    return picture


def write(
    image: Array, text: str, corner: tuple[int, int], colour: tuple[int, ...], size: float = 0.6
) -> None:
    """Draws a line of text whose baseline starts at `corner`."""
    cv2.putText(image, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
