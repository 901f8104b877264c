"""Who commands: a person, with the hand that armed; or that hand alone, where no body is seen."""

from collections.abc import Iterable

from ispace_gestures.continuity import Continuity
from ispace_gestures.hand_states import HandState
from ispace_gestures.trails import UNSEEN_LIMIT
from ispace_hand.postures import Posture, Postures


class OperatorLostError(Exception):
    """The message says why."""


class Operator:
    """Nobody can inherit this: it ends wherever there is doubt."""

    def __init__(self, hand: HandState, frame: Postures) -> None:
        self.person = hand.trail.hand.person  # 0 without a body
        self._side = hand.trail.hand.side
        self.key = hand.trail.key  # of their hand's trail
        self._hand_id = hand.trail.hand.id
        self._trusted_at = frame.t
        self._continuity = Continuity()

    def hand(self, frame: Postures, hands: dict[int, HandState]) -> HandState | None:
        """Their hand, if it is surely in this frame. Raises if they cannot be told any more."""
        present = {person.id for person in frame.people}
        if self.person not in present:
            self.person = 0
        hand = hands.get(self.key)
        if hand is None or hand.trail.posture is None or hand.trail.hand.id != self._hand_id:
            if self.person:
                hand = self._returned(frame, hands.values())
            elif hand and hand.trail.crowded:
                raise OperatorLostError("another hand took the place of the operator's")
        if hand and hand.trail.posture:
            self._check(hand, hand.trail.posture, frame)
            if self._continuity.holds(hand.trail.posture, frame):
                self._note(hand.trail.key, hand.trail.posture, frame)
                return hand
        is_replaced = hand is not None and hand.trail.posture is not None
        if self.person and not is_replaced:
            self._trusted_at = frame.t
        elif hand is None or frame.t - self._trusted_at > UNSEEN_LIMIT:
            raise OperatorLostError(
                f"the operator's hand was lost for {UNSEEN_LIMIT:g} s, or jumped"
            )
        return None

    def _returned(self, frame: Postures, hands: Iterable[HandState]) -> HandState | None:
        """The hand that is on the operator's wrist again, unless it seems to be behind it."""
        for state in hands:
            hand = state.trail.hand
            if not state.trail.posture or (hand.person, hand.side) != (self.person, self._side):
                continue
            if not self._continuity.is_behind_its_body(state.trail.posture, frame):
                self._continuity.forget()
                return state
        return None

    def _check(self, state: HandState, posture: Posture, frame: Postures) -> None:
        if self.person and posture.hand.person not in (0, self.person):
            raise OperatorLostError("the hand that armed is on somebody else's arm")
        if state.trail.crowded or self._continuity.has_split(posture, frame):
            raise OperatorLostError("another hand came too close to the operator's")

    def _note(self, key: int, posture: Posture, frame: Postures) -> None:
        hand = posture.hand
        self.key = key
        self._hand_id = hand.id
        self._trusted_at = frame.t
        if hand.person:
            self.person, self._side = hand.person, hand.side
        if hand.measured and hand.person:  # its arm vouches for it
            self._continuity.forget()
        else:
            self._continuity.note(posture, frame, self.person)
