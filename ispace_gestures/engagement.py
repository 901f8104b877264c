"""Whether the robot may move: one small state machine with no clock and no I/O."""

from enum import Enum, StrEnum, auto


class State(StrEnum):
    """The robot moves by velocity only when ARMED, and to a goal only when NAVIGATING."""

    DISARMED = "disarmed"
    ARMED = "armed"
    NAVIGATING = "navigating"


class Event(Enum):
    """In order of precedence: everything that disarms comes before anything that moves."""

    FAULT = auto()
    STOP = auto()
    OPERATOR_LOST = auto()
    IDLE = auto()
    GOAL_ENDED = auto()
    GOAL_ACCEPTED = auto()
    ARM = auto()


_TRANSITIONS = {
    (State.DISARMED, Event.ARM): State.ARMED,
    (State.ARMED, Event.OPERATOR_LOST): State.DISARMED,
    (State.ARMED, Event.IDLE): State.DISARMED,
    (State.ARMED, Event.GOAL_ACCEPTED): State.NAVIGATING,
    (State.NAVIGATING, Event.GOAL_ENDED): State.DISARMED,
}


class Engagement:
    """The state, and why it last changed."""

    def __init__(self, reason: str = "") -> None:
        self.state = State.DISARMED
        self.reason = reason
        self.armings = 0

    def step(self, events: dict[Event, str]) -> Event | None:
        """Takes one moment's events with their reasons. Returns the one that changed the state."""
        for event in sorted(events, key=lambda event: event.value):
            # These two hold in every state, and while disarmed they keep an ARM from counting.
            overriding = event in (Event.FAULT, Event.STOP)
            state = State.DISARMED if overriding else _TRANSITIONS.get((self.state, event))
            if state is None:
                continue
            if state is self.state:
                return None
            self.state, self.reason = state, events[event]
            self.armings += event is Event.ARM
            return event
        return None
