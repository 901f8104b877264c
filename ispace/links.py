"""What the tracker can tell of the vision nodes: which is lost or late, or has a wrong clock."""

from collections import defaultdict, deque

from ispace_gestures.faults import MAX_AGE, MAX_LEAD
from ispace_vision.input.room import Room

_LOST_AFTER = 0.2  # seconds. A vision node speaks at least every 0.15.
_DELAYS = 15  # messages, of which the quickest shows the clocks' offset and not a hiccup


class Links:
    """Times are seconds: `now` on a steady clock, and the others on the clocks of the stamps."""

    def __init__(self, room: Room) -> None:
        self._computers = {camera.name: camera.computer for camera in room.cameras}
        self._heard_at: dict[str, float] = {}  # by computer
        self._delays: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_DELAYS))
        self._excuses: dict[str, str] = {}  # by camera

    def hear(self, camera: str, now: float, delay: float, excuse: str = "") -> None:
        """Notes a message that was `delay` under way, and why it held no picture, if so."""
        computer = self._computers.get(camera, "")
        self._heard_at[computer] = now
        self._delays[computer].append(delay)
        self._excuses[camera] = excuse

    def why_silent(self, camera: str, now: float) -> str:
        """Names the camera, and its vision node if that is the cause."""
        computer = self._computers.get(camera, "")
        silence = f"the {camera} camera sends nothing"
        if computer not in self._heard_at:
            remedy = f". Start it there with computer:={computer}" if computer else ""
            return f"{silence}: {_node_on(computer)} has not been heard{remedy}"
        if now - self._heard_at[computer] > _LOST_AFTER:
            return f"{silence}: {_node_on(computer)} is late or lost"
        return self._excuses.get(camera) or silence

    def complaint(self, camera: str, age: float) -> str:
        """What is wrong with the timing of a picture that is so old on arrival, or ""."""
        computer = self._computers.get(camera, "")
        offset = min(self._delays[computer], default=0.0) if computer else 0.0
        if offset < -MAX_LEAD:
            return (
                f"the clock of {computer}, which has the {camera} camera, is ahead: synchronise it"
            )
        if offset > MAX_LEAD:
            return (
                f"the clock of {computer}, which has the {camera} camera, is behind, or its link "
                "is slow: synchronise it, and check the network"
            )
        if age > MAX_AGE:
            return (
                f"the {camera} camera's stamps are old: check the load, its clock and use_sim_time"
            )
        if age < -MAX_LEAD:
            return (
                f"the {camera} camera's stamps lie in the future: check its clock and use_sim_time"
            )
        return ""


def _node_on(computer: str) -> str:
    return f"the vision node on {computer}" if computer else "the vision node"
