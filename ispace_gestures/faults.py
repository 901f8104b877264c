"""Notices input that must not be trusted to move a robot."""

import numpy as np

from ispace_gestures.history import TIME_TOLERANCE
from ispace_hand.postures import Postures

STALE_AFTER = 0.3  # seconds without a frame: two dropped frames at 10 Hz are still bearable
MAX_AGE, MAX_LEAD = 0.35, 0.1  # seconds by which a stamp may trail or lead the clock


class InputWatch:
    """Compares each frame with the one before, and with the clock."""

    def __init__(self) -> None:
        self._last: Postures | None = None

    def silence(self, now: float) -> str:
        """The fault, if no frame has come for too long by `now`, on the frames' time scale."""
        if self._last and now - self._last.t > STALE_AFTER + TIME_TOLERANCE:
            return f"stale input: no frame for {STALE_AFTER} s"
        return ""

    def check(self, frame: Postures, clock: float | None) -> str:
        """What is wrong with this frame, or "". `clock` is the time at which it arrived."""
        silence, last, self._last = self.silence(frame.t), self._last, frame
        if frame.fault:
            return frame.fault
        if not is_finite(frame):
            return "the input holds a value that is not a number"
        if clock is not None and clock - frame.t > MAX_AGE:
            return "the stamps are old: check the load, the cameras' clock and use_sim_time"
        if clock is not None and frame.t - clock > MAX_LEAD:
            return "the stamps lie in the future: check the cameras' clock and use_sim_time"
        if last and frame.t <= last.t:
            return "time stood still or jumped back"
        if last and frame.model_id != last.model_id:
            return f"the model changed to {frame.model_id}"
        return silence


def is_finite(frame: Postures) -> bool:
    """Whether every number in the frame is one."""
    total = frame.t + frame.scene.camera_to_map.sum() + frame.scene.cameras.sum()
    for posture in frame.postures:
        total += posture.hand.skeleton.sum() + posture.degree + posture.stop_degree
    for person in frame.people:
        total += person.joints.sum()
    return bool(np.isfinite(total))
