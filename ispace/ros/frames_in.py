"""Finds the pictures that postures were seen in, for nodes that only show them."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from typing import Any

from ispace.graph.cameras import room_on_topics
from ispace.ros.base import IspaceNode
from ispace.ros.pictures_in import PictureSubscription
from ispace_hand.postures import Postures
from ispace_vision.input.frames import Frame, Picture

_KEPT = 8  # pictures of each camera that wait for their postures
_PATIENCE = 3  # later frames, after which a picture is no longer waited for
_NEAR = 0.04  # seconds from a frame's stamp, within which each of its pictures lies
_GONE_AFTER = 1.0  # seconds


class FrameSubscription:
    """Other computers' cameras stay blank, since their images could choke the link to vision."""

    def __init__(
        self,
        node: IspaceNode,
        settings: Mapping[str, Any],
        on_seen: Callable[[Frame, Postures], None],
    ) -> None:
        self._on_seen = on_seen
        self._kept: dict[int, deque[Picture]] = defaultdict(lambda: deque(maxlen=_KEPT))
        self._waiting: deque[Postures] = deque()
        self._pictures = PictureSubscription(node, room_on_topics(settings), "", self._on_picture)

    def add(self, postures: Postures) -> None:
        """Calls back with these and their frame, once that is there."""
        self._waiting.append(postures)
        self._join()

    def close(self) -> None:
        """Unsubscribes."""
        self._pictures.close()

    def _on_picture(self, camera: int, picture: Picture, _: Any) -> None:
        self._kept[camera].append(picture)
        self._join()

    def _join(self) -> None:
        while self._waiting:
            t = self._waiting[0].t
            nearest = {
                camera: min(pictures, key=lambda picture: abs(picture.t - t))
                for camera, pictures in self._kept.items()
            }
            gaps = [
                abs(nearest[i].t - t) if i in nearest else _NEAR for i in self._pictures.cameras
            ]
            is_whole = not gaps or (min(gaps) == 0 and max(gaps) < _NEAR)
            if not is_whole and len(self._waiting) <= _PATIENCE:
                return
            postures = self._waiting.popleft()
            shown = {i: each for i, each in nearest.items() if abs(each.t - t) < _GONE_AFTER}
            if shown or not gaps:
                self._on_seen(Frame.of(t, shown, self._pictures.rig), postures)
