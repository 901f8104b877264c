"""Who commands: a person, with the hand that armed; or that hand alone, where no body is seen."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np

from ispace_gestures.hand_states import HandState
from ispace_gestures.trails import UNSEEN_LIMIT
from ispace_hand.points import Hand, length
from ispace_hand.postures import UNKNOWN, Posture, Postures

# One camera tells distance by size, and somebody 0.3 m behind a hand at 1.2 m is 25% further. A
# real hand seems to recede by up to 14% in a tenth of a second as it turns. A thumb up seems far,
# so a hand that comes nearer proves nothing.
_OTHER_DISTANCE = math.log(1.17)
# A hand that changes its posture from one frame to the next may be another, so less is allowed.
_OTHER_DISTANCE_AND_POSTURE = math.log(1.09)
_RECENT = 0.35  # seconds over which its distance is remembered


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
        self._posture = UNKNOWN
        # When, how far, and what share that was of the body's distance.
        self._distances: deque[tuple[float, float, float]] = deque()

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
            self._check(hand)
            if self._is_at_its_distance(hand.trail.posture):
                self._note(hand, frame)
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
            if self._distances and not hand.measured:
                usual = np.median([share for _, _, share in self._distances])
                if math.log(_share_of_body(hand, frame) / usual) > _OTHER_DISTANCE:
                    continue
            self._distances.clear()
            return state
        return None

    def _check(self, state: HandState) -> None:
        person = state.trail.hand.person
        if self.person and person not in (0, self.person):
            raise OperatorLostError("the hand that armed is on somebody else's arm")
        if state.trail.crowded:
            raise OperatorLostError("another hand came too close to the operator's")

    def _is_at_its_distance(self, posture: Posture) -> bool:
        if not self._distances:
            return True
        is_abrupt = UNKNOWN not in (posture.name, self._posture) and posture.name != self._posture
        limit = _OTHER_DISTANCE_AND_POSTURE if is_abrupt else _OTHER_DISTANCE
        usual = np.median([distance for _, distance, _ in self._distances])
        return math.log(float(length(posture.hand.centre)) / usual) < limit

    def _note(self, state: HandState, frame: Postures) -> None:
        hand = state.trail.hand
        self.key = state.trail.key
        self._hand_id = hand.id
        self._trusted_at = frame.t
        if hand.person:
            self.person, self._side = hand.person, hand.side
        self._posture = state.trail.posture.name if state.trail.posture else UNKNOWN
        if hand.measured and hand.person:  # its arm vouches for it
            self._distances.clear()
            return
        share = _share_of_body(hand, frame, self.person)
        self._distances.append((frame.t, float(length(hand.centre)), share))
        while frame.t - self._distances[0][0] > _RECENT:
            self._distances.popleft()


def _share_of_body(hand: Hand, frame: Postures, person: int = 0) -> float:
    bodies = [each.position for each in frame.people if each.id == (person or hand.person)]
    return float(length(hand.centre) / length(bodies[0])) if bodies else 1.0
