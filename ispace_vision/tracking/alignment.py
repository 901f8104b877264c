"""Brings the sightings of cameras that are not synchronised to one time.

A hand at 1 m/s is 3 cm further after half a period at 15 Hz, and rays that meet at a narrow angle
turn that into an error several times as large.
"""

from collections.abc import Mapping
from dataclasses import replace

from ispace_hand.person import MIRRORED
from ispace_vision.sightings import BodySighting, HandSighting, Sightings

_NEGLIGIBLE = 0.002  # seconds
_LONGEST_PERIOD = 0.3  # seconds, beyond which the picture before says nothing of the way between


class Aligner:
    """Moves each thing back along its way, to where it was when the oldest picture was taken."""

    def __init__(self) -> None:
        self._before: Mapping[int, Sightings] = {}

    def __call__(self, seen: Mapping[int, Sightings]) -> dict[int, Sightings]:
        """The sightings by camera. Hands keep their newest shape."""
        oldest = min((each.t for each in seen.values()), default=0.0)
        before, self._before = self._before, dict(seen)
        return {i: _moved_back(each, before.get(i), oldest) for i, each in seen.items()}


def _moved_back(now: Sightings, before: Sightings | None, t: float) -> Sightings:
    if before is None or now.t - t < _NEGLIGIBLE or not 0 < now.t - before.t < _LONGEST_PERIOD:
        return now
    share = min((now.t - t) / (now.t - before.t), 1.0)
    bodies = {body.key: body for body in before.bodies}
    hands = {hand.key: hand for hand in before.hands if hand.key}
    return Sightings(
        now.t,
        tuple(_body(body, bodies.get(body.key, body), share) for body in now.bodies),
        tuple(_hand(hand, hands.get(hand.key, hand), share) for hand in now.hands),
    )


def _body(now: BodySighting, before: BodySighting, share: float) -> BodySighting:
    # The network may have exchanged left and right in between.
    ways = before.pixels - now.pixels, before.pixels[MIRRORED] - now.pixels
    return replace(now, pixels=now.pixels + share * min(ways, key=lambda way: abs(way).sum()))


def _hand(now: HandSighting, before: HandSighting, share: float) -> HandSighting:
    return replace(now, pixels=now.pixels + share * (before.pixels - now.pixels).mean(axis=0))
