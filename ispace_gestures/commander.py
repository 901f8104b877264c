"""The gestures stage: postures in, one decision per frame out."""

from dataclasses import dataclass, field
from typing import Any

from ispace_gestures.driving import STILL, Velocity, ramped, wanted_velocity
from ispace_gestures.engagement import Engagement, Event, State
from ispace_gestures.faults import InputWatch, is_finite
from ispace_gestures.gesturebase import STOP, GestureBase
from ispace_gestures.goals import Goal, GoalRefusedError, goal_from
from ispace_gestures.hand_states import HandState, HandStates
from ispace_gestures.operators import Operator, OperatorLostError
from ispace_gestures.reflections import may_be_a_reflection
from ispace_gestures.stopping import Stops
from ispace_hand.postures import Posture, Postures

IDLE_LIMIT, GOAL_LIMIT = 15.0, 60.0  # seconds


@dataclass(frozen=True)
class Decision:
    """What the robot should do now, and why."""

    state: State
    reason: str  # the fault that blocks arming now, or else why the state last changed
    arming: int  # counts the armings; 0 while disarmed
    velocity: Velocity = STILL
    goal: Goal | None = None
    gesture: str | None = None  # completed on this frame
    movement: str | None = None  # completed on this frame
    subject: Posture | None = None  # the operator's hand, or else the raised one
    progress: dict[str, tuple[int, int]] = field(default_factory=dict)
    operator: int = 0  # the id of the person who commands; 0 with none, or with no body in view

    @property
    def armed(self) -> bool:
        """Whether the robot may be moving."""
        return self.state is not State.DISARMED


class Commander:
    """Turns frames into events, and the engagement's state into a command."""

    def __init__(self, base: GestureBase, reason: str = "not armed yet") -> None:
        self.goal_refusal = ""  # why the robot's guard would not take a goal now
        self._base = base
        self._engagement = Engagement(reason)
        self._input = InputWatch()
        self._hand_states = HandStates(base.active)
        self._operator: Operator | None = None
        self._stops = Stops()
        self._velocity = STILL
        self._goal: Goal | None = None
        self._t = self._active_at = 0.0
        self._stop_shown = False
        self._fault = ""  # what is wrong with the input now

    def __call__(self, frame: Postures, clock: float | None = None) -> Decision:
        """Decides on a frame. `clock` is the time of its arrival, where that is known."""
        seconds, self._t = frame.t - self._t, frame.t
        self._fault = self._input.check(frame, clock)
        if self._fault:
            return self._distrust(frame)
        hands = self._hand_states(frame)
        operator, events = self._hazards(frame, hands)
        gesture = self._engage(frame, hands, operator, events)
        self._drive(frame, operator, seconds)

        subject = self._subject(frame, hands, operator)
        shown = next((hand for hand in hands.values() if hand.trail.posture is subject), None)
        return self._decision(
            gesture=gesture,
            movement=next((hand.movement for hand in hands.values() if hand.movement), None),
            subject=subject,
            progress=shown.detector.progress() if shown else {},
        )

    @property
    def armed(self) -> bool:
        """Whether the robot may be moving."""
        return self._engagement.state is not State.DISARMED

    def tick(self, now: float) -> Decision:
        """Decides between frames. `now` is on the frames' time scale."""
        if silence := self._input.silence(now):
            self._fault = silence
            self._step({Event.FAULT: silence})
        return self._decision()

    def disarm(self, reason: str) -> Decision:
        """Reports a single event from outside, such as STOP. It stays the reason, armed or not.

        A condition that lasts belongs in each frame's `fault`, and is forgotten when it ends.
        """
        self._step({Event.FAULT: reason})
        self._engagement.reason = reason
        self._fault = ""
        return self._decision()

    def goal_ended(self) -> Decision:
        """Reports that the robot has finished with our goal, whether or not it arrived."""
        self._step({Event.GOAL_ENDED: "the goal ended"})
        return self._decision()

    def _distrust(self, frame: Postures) -> Decision:
        """Decides on a faulty frame, which can command nothing, but can still show a stop."""
        gesture, subject = None, None
        if is_finite(frame):
            subject = frame.raised()
            _, events = self._hazards(frame, self._hand_states(frame))
            if self._stop_begins(Event.STOP in events):
                gesture = STOP
        self._hand_states = HandStates(self._base.active)
        self._step({Event.FAULT: self._fault})
        return self._decision(gesture=gesture, subject=subject)

    def _subject(
        self, frame: Postures, hands: dict[int, HandState], operator: HandState | None
    ) -> Posture | None:
        """While armed, nobody else's hand may seem to command."""
        if operator:
            return operator.trail.posture
        if self._engagement.state is not State.ARMED:
            return frame.raised()
        arming = hands.get(self._operator.key) if self._operator else None
        return arming.trail.posture if arming and arming.arm_shown_at == frame.t else None

    def _stop_begins(self, shown: bool) -> bool:
        """Notes whether this frame shows a stop, and tells whether the one before did not."""
        begins = shown and not self._stop_shown
        self._stop_shown = shown
        return begins

    def _engage(
        self,
        frame: Postures,
        hands: dict[int, HandState],
        operator: HandState | None,
        events: dict[Event, str],
    ) -> str | None:
        """Steps the engagement. Returns the name of the gesture that took effect."""
        stop_begins = self._stop_begins(Event.STOP in events)
        names: dict[Event | None, str] = {}
        arming = None
        for hand in hands.values():
            if (done := hand.completed) is None:
                continue
            if done.gesture.action == "arm":
                if self._may_arm(frame, hand, hands):
                    events[Event.ARM], names[Event.ARM] = "the arm gesture", done.name
                    arming = hand
            elif done.gesture.action == "event" or hand is operator:
                names[None] = done.name
            if done.gesture.action == "goal" and hand is operator:
                events |= self._request_goal(frame, hand)

        change = self._step(events)
        if change is Event.ARM and arming:
            self._operator = Operator(arming, frame)
        if change or (operator and operator.completed):
            self._active_at = frame.t
        if change is Event.STOP or stop_begins:
            return STOP
        return names.get(change, names.get(None))

    def _may_arm(self, frame: Postures, hand: HandState, hands: dict[int, HandState]) -> bool:
        if self.armed or hand.trail.crowded or hand.trail.posture is None:
            return False
        if may_be_a_reflection(hand, hands.values(), frame):
            self._engagement.reason = "two hands showed `arm` at once, as in a mirror"
            return False
        return True

    def _hazards(
        self, frame: Postures, hands: dict[int, HandState]
    ) -> tuple[HandState | None, dict[Event, str]]:
        """The operator's hand, if it may drive now, and every reason to disarm."""
        events, operator = {}, None
        state, waited = self._engagement.state, frame.t - self._active_at
        if self._operator and state is State.ARMED:
            try:
                operator = self._operator.hand(frame, hands)
            except OperatorLostError as loss:
                events[Event.OPERATOR_LOST] = str(loss)
        driving = operator.trail.posture if operator else None
        navigated_by = self._operator_id(frame) if state is State.NAVIGATING else None
        if cause := self._stops.cause(frame, driving, navigated_by):
            events[Event.STOP] = cause
        if state is State.ARMED and waited >= IDLE_LIMIT:
            events[Event.IDLE] = f"no command for {IDLE_LIMIT:g} s"
        if state is State.NAVIGATING and waited >= GOAL_LIMIT:
            events[Event.GOAL_ENDED] = f"the goal was not reached in {GOAL_LIMIT:g} s"
        return operator, events

    def _operator_id(self, frame: Postures) -> int:
        person = self._operator.person if self._operator else 0
        return person if any(each.id == person for each in frame.people) else 0

    def _request_goal(self, frame: Postures, operator: HandState) -> dict[Event, str]:
        assert operator.completed
        try:
            self._goal = goal_from(operator.completed.samples, operator.trail.hand, frame.scene)
            if self.goal_refusal:
                raise GoalRefusedError(self.goal_refusal)
        except GoalRefusedError as refusal:
            self._engagement.reason = f"goal refused: {refusal}"
            return {}
        return {Event.GOAL_ACCEPTED: "the goal was accepted"}

    def _drive(self, frame: Postures, operator: HandState | None, seconds: float) -> None:
        wanted, limits = STILL, self._base.limits
        if self._engagement.state is State.ARMED and operator and operator.detector.showing:
            wanted = wanted_velocity(
                operator.detector.showing, operator.trail.hand, frame.scene, limits
            )
        if wanted != STILL:
            self._active_at = frame.t
        self._velocity = ramped(self._velocity, wanted, seconds, limits)

    def _step(self, events: dict[Event, str]) -> Event | None:
        change = self._engagement.step(events)
        if not self.armed:
            self._operator = None
        if self._engagement.state is not State.ARMED:
            self._velocity = STILL
        if self._engagement.state is State.DISARMED and (change or Event.FAULT in events):
            self._hand_states.forget_gestures()
        return change

    def _decision(self, **frame_details: Any) -> Decision:
        state = self._engagement.state
        return Decision(
            state,
            self._fault or self._engagement.reason,
            0 if state is State.DISARMED else self._engagement.armings,
            self._velocity,
            self._goal if state is State.NAVIGATING else None,
            operator=self._operator.person if self._operator else 0,
            **frame_details,
        )
