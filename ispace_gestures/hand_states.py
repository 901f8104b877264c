"""Gives each followed hand its own gesture detector."""

from dataclasses import dataclass, field

from ispace_gestures.detector import Completion, Detector
from ispace_gestures.gesturebase import Gesture
from ispace_gestures.history import Sample
from ispace_gestures.movements import MovementReader
from ispace_gestures.trails import Follower, Trail
from ispace_hand.postures import Postures


@dataclass(eq=False)
class HandState:
    """One hand, and what it did in the present frame."""

    trail: Trail
    detector: Detector
    reader: MovementReader = field(default_factory=MovementReader)
    completed: Completion | None = None
    movement: str | None = None
    may_command: bool = False
    arm_shown_at: float = -float("inf")


class HandStates:
    """Every hand in view, by the key of its trail."""

    def __init__(self, gestures: dict[str, Gesture]) -> None:
        self._gestures = gestures
        self._follower = Follower()
        self._hands: dict[int, HandState] = {}

    def __call__(self, frame: Postures) -> dict[int, HandState]:
        """Steps every hand's detector by one frame."""
        self._hands = {
            trail.key: self._hands.get(trail.key) or HandState(trail, Detector(self._gestures))
            for trail in self._follower(frame)
        }
        has_several_cameras = len(frame.scene.cameras) > 1
        for hand in self._hands.values():
            posture, sample = hand.trail.posture, Sample(frame.t)
            # What only one of several cameras sees may be a picture. It can stop, but not command.
            hand.may_command = hand.trail.hand.measured or not has_several_cameras
            if posture and hand.may_command:
                sample = Sample.of(frame.t, posture, frame.scene.up)
            hand.movement = hand.reader(frame.t, posture, frame.scene)
            hand.completed = hand.detector(sample, hand.movement)
            if hand.completed and hand.completed.gesture.action == "arm":
                hand.arm_shown_at = frame.t
        return self._hands

    def forget_gestures(self) -> None:
        """Drops whatever was under way, so that each gesture has to be shown afresh."""
        for hand in self._hands.values():
            hand.detector, hand.completed = Detector(self._gestures), None
