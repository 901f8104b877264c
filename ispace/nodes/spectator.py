"""Follows the graph from outside, for nodes that only show what happens."""

from collections import deque
from collections.abc import Callable
from typing import Any

from ispace import topics
from ispace.nodes.base import LATCHED, STREAM, IspaceNode
from ispace.nodes.conversions import read_postures
from ispace.nodes.frames_in import FrameSubscription
from ispace_hand.postures import Postures
from ispace_msgs import msg
from ispace_vision.finder import Frame

_KEPT = 8  # frames that wait for their postures, and the reverse


class Spectator:
    """The latest state, command and postures."""

    def __init__(self, node: IspaceNode) -> None:
        self.state, self.reason = "disarmed", ""
        self.velocity = (0.0, 0.0)
        self.goal: tuple[float, float] | None = None
        self._node = node
        self._frames: deque[Frame] = deque(maxlen=_KEPT)
        self._postures: deque[Postures] = deque(maxlen=_KEPT)
        self._on_seen: Callable[[Frame, Postures], None] = lambda *_: None
        node.create_subscription(msg.State, topics.STATE, self._on_state, LATCHED)
        node.create_subscription(msg.Command, topics.COMMAND, self._on_command, STREAM)
        node.create_subscription(msg.Postures, topics.POSTURES, self._on_postures, STREAM)

    def watch_frames(
        self, settings: dict[str, Any], on_seen: Callable[[Frame, Postures], None]
    ) -> None:
        """Calls back with each frame and the postures that were found in it."""
        self._on_seen = on_seen
        FrameSubscription(self._node, settings, self._on_frame)

    def _on_state(self, message: Any) -> None:
        self.state, self.reason = message.state, message.reason

    def _on_command(self, message: Any) -> None:
        self.velocity = message.linear, message.angular
        self.goal = (float(message.goal[0]), float(message.goal[1])) if message.goal_id else None

    def _on_postures(self, message: Any) -> None:
        self._postures.append(read_postures(message))
        self._join()

    def _on_frame(self, frame: Frame, _: Any) -> None:
        self._frames.append(frame)
        self._join()

    def _join(self) -> None:
        by_time = {postures.t: postures for postures in self._postures}
        for frame in [each for each in self._frames if each.t in by_time]:
            self._frames.remove(frame)
            self._on_seen(frame, by_time[frame.t])
