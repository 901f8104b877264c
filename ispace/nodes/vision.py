"""Images in, 3D hands out."""

from typing import Any

from ispace import topics
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.ros.conversions import write_hands
from ispace.ros.diagnostics import Diagnostics
from ispace.ros.frames_in import FrameSubscription
from ispace.vision import Vision
from ispace_msgs.msg import Hands, State
from ispace_vision.input.frames import Frame


class VisionNode(IspaceNode):
    """Publishes one message per frame, also when no hand is in view."""

    def __init__(self) -> None:
        super().__init__("vision")
        self._vision = Vision(
            self.settings["finder"], self.settings["precision"], lambda: self._armed
        )
        self._armed = False
        self.create_subscription(State, topics.STATE, self._on_state, LATCHED)
        self._hands = self.create_publisher(Hands, topics.HANDS, STREAM)
        self._frames = FrameSubscription(self, self.settings, self._on_frame, self._on_fault)
        Diagnostics(self, self._frames)

    def _on_state(self, message: Any) -> None:
        self._armed = message.state != "disarmed"

    def _on_fault(self, fault: str, header: Any) -> None:
        self._hands.publish(Hands(header=header, fault=fault))

    def _on_frame(self, frame: Frame, header: Any) -> None:
        hands = self._vision(frame)
        self._hands.publish(write_hands(hands, header))
        self._frames.error = hands.fault or self._frames.error
        self._frames.health.ray_gaps += [hands.ray_gap] if hands.ray_gap else []
