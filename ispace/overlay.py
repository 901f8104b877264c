"""Draws what the system sees and decides, for videos and the debug image."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ispace_hand.person import BODY_BONES, SHOULDERS, Person
from ispace_hand.points import BONES, Array
from ispace_hand.postures import UNKNOWN, Posture, Postures
from ispace_vision.geometry.camera import Camera
from ispace_vision.input.frames import Frame

HEIGHT = 480  # pixels, of one row of views
_VIEW_HEIGHTS = (HEIGHT, 360, 240)  # in a grid of one, two, and more rows
_BANNER, _LINE = 44, 22
_GRID_SHAPE = 2.4  # width to height, beyond which the views take another row
_CLEARLY_SEEN = 0.5
_WHITE, _GREY, _GREEN = (255, 255, 255), (190, 190, 190), (110, 235, 90)
_YELLOW, _BLUE, _RED = (50, 205, 255), (250, 190, 100), (110, 110, 255)
_STATE_COLOURS = {"disarmed": (70, 65, 60), "armed": (50, 130, 30), "navigating": (170, 100, 20)}


def draw_views(frame: Frame, seen: Postures, operator: int = 0) -> Array:
    """A grid of the cameras' images, with each person's body and id, and each hand's posture."""
    count = len(frame.images)
    width = sum(image.shape[1] / len(image) for image in frame.images)  # in heights of a view
    rows = 1 if count <= 2 else min(math.ceil(math.sqrt(width / _GRID_SHAPE)), count)
    height = _VIEW_HEIGHTS[min(rows, len(_VIEW_HEIGHTS)) - 1]
    views = []
    for name, image, camera in zip(frame.rig.names, frame.images, frame.rig.cameras, strict=False):
        scale = height / len(image)
        picture = cv2.resize(image, (2 * max(round(image.shape[1] * scale / 2), 1), height))
        view = _View(picture, camera, scale)
        for person in seen.people:
            view.draw_person(person, person.id == operator)
        for posture in seen.postures:
            view.draw_hand(posture)
        if count > 2:
            _label(picture, name, (6, 20), _WHITE)
        views.append(picture)
    grid = _grid(views, math.ceil(count / rows))
    for line, outage in enumerate(seen.outages):
        _label(grid, outage, (6, len(grid) - 10 - _LINE * line), _RED)
    return grid


@dataclass(frozen=True)
class _View:
    picture: Array
    camera: Camera
    scale: float  # of the picture, against the camera's

    def draw_person(self, person: Person, is_operator: bool) -> None:
        pixels = self._pixels(person.joints, person.position)
        if pixels is None:
            return
        colour = _YELLOW if is_operator else _BLUE
        bones = [pixels[bone] for bone in BODY_BONES if person.seen[bone].min() >= _CLEARLY_SEEN]
        cv2.polylines(self.picture, bones, False, colour, 2, cv2.LINE_AA)
        left, right = pixels[SHOULDERS]
        x, y = ((left + right) // 2).tolist()
        text = f"{person.id} operator" if is_operator else str(person.id)
        _label(self.picture, text, (x - 6, y + _LINE), colour)

    def draw_hand(self, posture: Posture) -> None:
        pixels = self._pixels(posture.hand.skeleton, posture.hand.centre)
        if pixels is None:
            return
        colour = _GREY if posture.name == UNKNOWN else _GREEN
        cv2.polylines(self.picture, list(pixels[np.array(BONES)]), False, colour, 2, cv2.LINE_AA)
        for x, y in pixels.tolist():
            cv2.circle(self.picture, (x, y), 1, _WHITE, cv2.FILLED, cv2.LINE_AA)
        left, top = pixels.min(axis=0).tolist()
        text = f"{posture.name} {posture.degree:.2f}"
        _label(self.picture, text, (max(left, 4), max(top - 12, 20)), colour)

    def _pixels(self, points: Array, middle: Array) -> Array | None:
        """None for a thing that is out of view, which a lens's model may fold back into it."""
        if not np.isfinite(points).all() or not self.camera.sees(middle):
            return None
        pixels = np.rint(self.camera.project(points) * self.scale)
        return np.asarray(np.nan_to_num(pixels).clip(-1e4, 1e4), np.int32)


def _label(picture: Array, text: str, corner: tuple[int, int], colour: tuple[int, ...]) -> None:
    size = 0.6 if len(picture) == HEIGHT else 0.45
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    box = (corner[0] - 3, corner[1] - height - 3, width + 6, height + 9)
    cv2.rectangle(picture, box, (40, 40, 40), cv2.FILLED)
    write(picture, text, corner, colour, size)


def _grid(views: list[Array], columns: int) -> Array:
    rows = [np.hstack(views[start : start + columns]) for start in range(0, len(views), columns)]
    width = max(row.shape[1] for row in rows)
    return np.vstack([np.pad(row, ((0, 0), (0, width - row.shape[1]), (0, 0))) for row in rows])


def with_banner(picture: Array, state: str, reason: str, velocity: tuple[float, float]) -> Array:
    """The picture under a strip that shows the state, its reason and the command."""
    banner = np.full((_BANNER, picture.shape[1], 3), _STATE_COLOURS[state], np.uint8)
    command = f"{velocity[0]:+.2f} m/s  {velocity[1]:+.2f} rad/s"
    write(banner, f"{state.upper()}   {command}   {reason}", (12, 29), _WHITE, 0.7)
    return np.vstack([banner, picture])


def with_path(frame: Frame, path: Sequence[Sequence[float]]) -> Frame:
    """The frame with a line on the floor through these poses, which begin with the map's x, y."""
    if not path:
        return frame
    floor = np.array([(pose[0], pose[1], 0.0, 1.0) for pose in path])
    points = np.linalg.solve(frame.rig.scene.camera_to_map, floor.T).T[:, :3]
    images = tuple(image.copy() for image in frame.images)
    for image, camera in zip(images, frame.rig.cameras, strict=True):
        pixels = camera.project(points[camera.to_own_frame(points)[:, 2] > 0])
        cv2.polylines(image, [np.rint(pixels).astype(np.int32)], False, _RED, 4, cv2.LINE_AA)
    return replace(frame, images=images)


def write(
    image: Array, text: str, corner: tuple[int, int], colour: tuple[int, ...], size: float = 0.6
) -> None:
    """Draws a line of text whose baseline starts at `corner`."""
    cv2.putText(image, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
