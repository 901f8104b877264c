"""A room's camera topics as a stream of pictures."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ispace import topics
from ispace.ros.base import IspaceNode
from ispace.ros.cameras_in import CameraSubscription
from ispace_hand.errors import InputError
from ispace_hand.stamps import stamp_of
from ispace_vision.geometry.rig import Rig
from ispace_vision.input.backlog import Backlog
from ispace_vision.input.decoding import decode_depth_message, decode_message
from ispace_vision.input.depth_pairing import COLOUR, DEPTH, DepthPairing
from ispace_vision.input.frames import Picture
from ispace_vision.input.optics import Optics
from ispace_vision.input.room import Room

_MOST_COUNTED = 10_000


class PictureSubscription:
    """One computer's cameras. Calls back with a camera's index, its picture and its header."""

    def __init__(
        self,
        node: IspaceNode,
        room: Room,
        computer: str,
        on_picture: Callable[[int, Picture, Any], None],
        on_error: Callable[[int, str, Any], None] = lambda *_: None,
    ) -> None:
        """`room` is one of `room_on_topics`. `on_error` gets why an image gave no picture."""
        # The stamps of all that came, by camera, until somebody clears them.
        self.images: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=_MOST_COUNTED))
        self.infos: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=_MOST_COUNTED))
        self._node, self._room, self._optics = node, room, Optics(room)
        self._on_picture, self._on_error = on_picture, on_error
        self._own = [i for i, camera in enumerate(room.cameras) if camera.computer == computer]
        self._groups = {group[0]: group for group in room.by_source(self._own)}
        self._pairings = {i: DepthPairing(bool(room.cameras[i].depth)) for i in self._groups}
        self._colours = {first: self._subscribe(first, COLOUR) for first in self._groups}
        self._depths = [self._subscribe(i, DEPTH) for i in self._groups if room.cameras[i].depth]
        self._count = 1 if _right_is_optional(room) else len(room.cameras)
        self._backlog: Backlog[tuple[Any, Any]] = Backlog()
        # Runs after the messages that wait, so that the newest images and advice are known.
        self._work = node.create_guard_condition(self._look)
        self._timer = node.every(0.25, self._refresh)

    @property
    def cameras(self) -> list[int]:
        """The indices of this computer's cameras."""
        return [index for index in self._own if index < self._count]

    @property
    def rig(self) -> Rig:
        """The whole room's cameras. Only those that have given a picture here have their lens."""
        rig, count = self._optics.rig, self._count
        if count == len(rig.cameras):
            return rig
        return replace(rig, cameras=rig.cameras[:count], names=rig.names[:count])

    def close(self) -> None:
        """Unsubscribes."""
        self._node.destroy_timer(self._timer)
        self._node.destroy_guard_condition(self._work)
        for subscription in (*self._colours.values(), *self._depths):
            subscription.close()

    def _subscribe(self, first: int, stream: int) -> CameraSubscription:
        camera, on_image = self._room.cameras[first], partial(self._on_image, first, stream)
        if stream == DEPTH:
            return CameraSubscription(self._node, topics.depth_forms_of(camera.depth), on_image)
        forms = topics.forms_of(camera.source)
        return CameraSubscription(self._node, forms, on_image, partial(self._on_info, first))

    def _refresh(self) -> None:
        for subscription in (*self._colours.values(), *self._depths):
            subscription.refresh()
        if 1 in self._colours and self._colours[1].topic:
            self._require_all()

    def _require_all(self) -> None:
        """A right camera stays required once there is a sign of it."""
        self._count = len(self._room.cameras)

    def _on_info(self, first: int, message: Any) -> None:
        self.infos[first].append(stamp_of(message))
        self._optics.add_info(first, message)
        # Only a stereo calibration turns the left camera to rectify it.
        is_turned = np.abs(np.reshape(message.r, (3, 3))[~np.eye(3, dtype=bool)]).max() > 1e-9
        if first > 0 or is_turned:
            self._require_all()

    def _on_image(self, first: int, stream: int, message: Any) -> None:
        if stream == COLOUR:
            for camera in self._groups[first]:
                self.images[camera].append(stamp_of(message))
        if messages := self._pairings[first].add(stream, message):
            self._backlog.add(first, stamp_of(messages[0]), messages)
            self._work.trigger()

    def _look(self) -> None:
        due = self._backlog.take()
        for first, (image, depth) in due.items():
            self._decode(first, image, depth)
        if due:
            self._work.trigger()  # more may wait

    def _decode(self, first: int, message: Any, depth_message: Any) -> None:
        group, t = self._groups[first], stamp_of(message)
        rectified = topics.is_rectified(self._colours[first].topic)
        try:
            image = decode_message(message)
            depth = None if depth_message is None else decode_depth_message(depth_message)
            pictures = [self._optics.picture(i, t, image, depth, rectified) for i in group]
        except InputError as error:
            for camera in group:
                name = f"the {self._room.names[camera]} camera"
                cause = str(error).removeprefix(f"{name}: ")
                self._on_error(camera, f"{name}: {cause}", message.header)
            return
        for camera, picture in zip(group, pictures, strict=True):
            self._on_picture(camera, picture, message.header)


def _right_is_optional(room: Room) -> bool:
    """Whether no setting says that there is a second camera."""
    is_bare = room.pair is not None and room.pair.raw is None
    return is_bare and room.cameras[-1].source == topics.IMAGES[1]
