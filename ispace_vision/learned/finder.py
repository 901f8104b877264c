"""The `learned` finder: follows each hand in one camera with the landmark network."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ispace_vision.input.frames import Picture, size_of
from ispace_vision.learned.bodies import Bodies
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.flow import FollowedHand
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.new_hands import settle, spot
from ispace_vision.learned.readings import HandReading
from ispace_vision.learned.search import SearchPlan
from ispace_vision.learned.stills import hands_in_still
from ispace_vision.sightings import Attention, HandSighting, Sightings
from ispace_vision.surface import with_surface

_STILL_THERE = 0.5  # presence
_KEEP_LOST = 0.3  # seconds for which a lost hand is sought where it was, under its old key
_RETRY = 0.095  # seconds between tries at a hand that only other cameras see; it then backs off
_MAX_GAP = 1.0  # seconds between pictures, beyond which nothing is where it was
# Seconds between looks at a hand that seems unchanged. It bounds how late an open hand is seen.
_LOOK_INTERVAL = 0.095
_CALM_INTERVAL = 0.06  # for one that is changing, while the robot cannot move
_LONGEST_REST = 0.3


@dataclass(eq=False)
class _Hand:
    key: int
    followed: FollowedHand | None
    crop: Crop  # where it was last seen
    seen_at: float


class LearnedFinder:
    """The vision stage of one camera."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._keys = count(1)
        self._hands: list[_Hand] = []
        self._plan = SearchPlan(1)
        self._bodies = Bodies(networks, self._keys)
        self._previous: Picture | None = None
        self._retry_at = self._wanted_since = -np.inf

    def __call__(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in the next picture of a stream."""
        last, self._previous = self._previous, picture
        is_next = last and last.image.shape == picture.image.shape
        if not (last and is_next and 0 <= picture.t - last.t <= _MAX_GAP):
            self._hands, self._plan, self._retry_at = [], SearchPlan(1), -np.inf
            self._bodies = Bodies(self._networks, self._keys)
        for hand in list(self._hands):
            self._follow(hand, picture, attention)
        self._bodies.update(picture, attention, self._crops())
        windows = self._plan.windows(picture.t, [picture.image], [self._crops()], attention.alert)
        for _, window in windows:
            self._adopt(picture, self._spot(picture, window))
        if not attention.hands:
            self._wanted_since = picture.t
        elif picture.t >= self._retry_at:
            is_new = picture.t - self._wanted_since < 1
            self._retry_at = picture.t + (_RETRY if is_new else 3 * _RETRY)
            self._seek_expected(picture, attention)
        return self._sightings(picture)

    def in_photo(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in a picture that stands alone."""
        self._hands, self._previous = [], None
        self._bodies = Bodies(self._networks, self._keys)
        self._adopt(picture, hands_in_still(self._networks, picture.image))
        self._seek_expected(picture, attention)
        return self._sightings(picture)

    def _crops(self, before: _Hand | None = None) -> list[Crop]:
        """Where hands are seen: all of them, or those older than `before`."""
        older = self._hands[: self._hands.index(before)] if before else self._hands
        return [hand.followed.crop for hand in older if hand.followed]

    def _follow(self, hand: _Hand, picture: Picture, attention: Attention) -> None:
        if hand.followed:
            hand.followed.advance(picture.image)
            if _is_due(hand.key, hand.followed, picture.t, attention):
                found = self._networks.landmarks(picture.image, hand.followed.crop)
                # Two crops that slide onto one hand: the older keeps it.
                taken = any(found.crop.shows_same_hand(crop) for crop in self._crops(hand))
                there = found.presence >= _STILL_THERE and not taken
                hand.followed = FollowedHand(found, picture.image, picture.t) if there else None
        if hand.followed:
            return
        for found in self._spot(picture, Crop(hand.crop.centre, 2 * hand.crop.side)):
            if np.hypot(*(found.crop.centre - hand.crop.centre)) < hand.crop.side / 2:
                hand.followed = FollowedHand(found, picture.image, picture.t)
            else:  # too far to be sure that it is the same hand, so it gets a new key
                self._adopt(picture, [found])

    def _spot(self, picture: Picture, window: Crop) -> list[HandReading]:
        return spot(self._networks, picture.image, window, self._crops())

    def _adopt(self, picture: Picture, found: list[HandReading]) -> None:
        for reading in found:
            followed = FollowedHand(reading, picture.image, picture.t)
            self._hands.append(_Hand(next(self._keys), followed, reading.crop, picture.t))

    def _seek_expected(self, picture: Picture, attention: Attention) -> None:
        size = np.array(size_of(picture.image))
        for pixels in attention.hands:
            crop = Crop.around_landmarks(pixels)
            if (np.abs(crop.centre / size - 0.5) > 0.5 + crop.side / size.max()).any():
                continue
            direct = settle(self._networks, picture.image, crop)
            if direct and not any(direct.crop.shows_same_hand(each) for each in self._crops()):
                self._adopt(picture, [direct])
            else:
                self._adopt(picture, self._spot(picture, Crop(crop.centre, 2.5 * crop.side)))

    def _sightings(self, picture: Picture) -> Sightings:
        hands: list[HandSighting] = []
        for hand in self._hands:
            if followed := hand.followed:
                hand.crop, hand.seen_at = followed.crop, picture.t
                age = picture.t - followed.looked_at
                sighting = replace(followed.sighting, key=hand.key, age=age)
                hands.append(with_surface(sighting, picture))
        self._hands = [hand for hand in self._hands if picture.t - hand.seen_at <= _KEEP_LOST]
        return Sightings(picture.t, self._bodies.sightings(picture), tuple(hands))


def _is_due(key: int, followed: FollowedHand, t: float, attention: Attention) -> bool:
    """Whether the network should look at the hand now."""
    if followed.lost:
        return True
    if key in attention.resting:
        return t - followed.looked_at >= _LONGEST_REST
    age = t - max(followed.looked_at, attention.read_elsewhere.get(key, -np.inf))
    if followed.strain >= 1:
        return attention.alert or age >= _CALM_INTERVAL
    return age >= _LOOK_INTERVAL
