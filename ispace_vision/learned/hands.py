"""Follows every hand in one camera, and keeps each one's key from passing to another."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ispace_hand.points import Array, length
from ispace_vision.input.frames import Picture
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.flow import FollowedHand
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.new_hands import PROMISING, AtWrist, settle, spot, stands_alone
from ispace_vision.learned.readings import BodyReading, HandReading
from ispace_vision.sightings import Attention, HandSighting
from ispace_vision.surface import colour_gap, palm_colour, with_surface

_STILL_THERE = 0.5  # presence
_MISFRAMED = 0.15  # crop sides by which a look may be off, before the fingers are misread
_BLURRED = 25  # pixels of palm
_SURPRISE = 0.04  # crop sides by which such a hand may change on the word of one look
_KEEP_LOST = 0.3  # seconds for which a lost hand is sought where it was, under its old key
# Seconds between looks at a hand that seems unchanged. It bounds how late an open hand is seen.
_LOOK_INTERVAL = 0.095
_CALM_INTERVAL = 0.06  # for one that is changing, while the robot cannot move
_LONGEST_REST = 0.3
_NEW_SHARE = 0.25  # of each look, in the running means of a hand's side, size and colour
# Another hand, and not the same one turned: the difference in the chance of being a right hand,
# the ratio of sizes, and the gap in colour, which allows for a pale palm on a dark hand.
_OTHER_SIDE, _OTHER_SIZE, _OTHER_COLOUR = 0.85, 1.5, 0.5


@dataclass(eq=False)
class Hand:
    """One hand in one camera."""

    key: int
    followed: FollowedHand
    seen_at: float
    right: float
    size: float
    colour: Array

    @property
    def crop(self) -> Crop:
        """Where it is, or was last seen."""
        return self.followed.crop

    def resembles(self, reading: HandReading, image: Array) -> bool:
        """Whether nothing about the reading says that it is another hand."""
        return (
            abs(reading.right - self.right) < _OTHER_SIDE
            and abs(math.log(reading.size / self.size)) < math.log(_OTHER_SIZE)
            and colour_gap(palm_colour(reading, image), self.colour) < _OTHER_COLOUR
        )

    def take(self, reading: HandReading, picture: Picture) -> None:
        """Goes on from a new look."""
        self.followed = FollowedHand(reading, picture.image, picture.t)
        self.seen_at = picture.t
        self.right += _NEW_SHARE * (reading.right - self.right)
        self.size += 2 * _NEW_SHARE * (reading.size - self.size)
        self.colour += _NEW_SHARE * (palm_colour(reading, picture.image) - self.colour)


class Hands:
    """The hands in one stream of pictures."""

    def __init__(self, networks: Networks, keys: Iterator[int], is_at_wrist: AtWrist) -> None:
        self._is_at_wrist = is_at_wrist
        self._networks = networks
        self._keys = keys
        self.in_view: list[Hand] = []
        self._lost: list[Hand] = []

    @property
    def crops(self) -> list[Crop]:
        """Of those in view."""
        return [hand.crop for hand in self.in_view]

    @property
    def readings(self) -> list[HandReading]:
        """Of those in view."""
        return [hand.followed.sighting for hand in self.in_view]

    def follow(self, picture: Picture, attention: Attention, idle: Collection[int]) -> None:
        """Takes the next picture. The hands whose keys are `idle` hang at their owners' sides."""
        self._lost = [hand for hand in self._lost if picture.t - hand.seen_at <= _KEEP_LOST]
        for hand in self.in_view:
            hand.followed.advance(picture.image)
        for hand in list(self.in_view):
            if hand in self.in_view and _is_due(hand, picture.t, attention, hand.key in idle):
                self._look_again(hand, picture)
        for hand in list(self._lost):
            if hand in self._lost:
                self.search(picture, Crop(hand.crop.centre, 2 * hand.crop.side))
        for hand in self.in_view:
            hand.seen_at = picture.t

    def search(self, picture: Picture, window: Crop) -> None:
        """Adds the hands in a window."""
        for reading in spot(self._networks, picture.image, window, self.crops, self._is_at_wrist):
            if (
                self._is_at_wrist(reading)
                or self._might_be(reading, picture)
                or stands_alone(self._networks, picture.image, reading)
            ):
                self.adopt(picture, [reading])

    def seek(self, picture: Picture, crop: Crop, window: Crop) -> None:
        """Adds the hand that is expected in the crop, or else those in the window around it."""
        direct = settle(self._networks, picture.image, crop, self._is_at_wrist)
        if direct and not any(direct.crop.shows_same_hand(each) for each in self.crops):
            self.adopt(picture, [direct])
        else:
            self.search(picture, window)

    def adopt(self, picture: Picture, readings: Sequence[HandReading]) -> None:
        """Adds hands. One that is surely a lost hand gets its key back."""
        for reading in readings:
            earlier = self._might_be(reading, picture)
            self._lost = [hand for hand in self._lost if hand not in earlier]
            if len(earlier) == 1:
                earlier[0].take(reading, picture)
                self.in_view.append(earlier[0])
            else:
                self.in_view.append(self._new(reading, picture))

    def drop_ruled_out(self, bodies: Collection[BodyReading]) -> None:
        """Forgets the hands that have turned out to be parts of these people's heads."""
        self.in_view = [
            hand
            for hand in self.in_view
            if not any(body.rules_out(hand.followed.sighting) for body in bodies)
        ]

    def sightings(self, picture: Picture) -> tuple[HandSighting, ...]:
        """Of those in view, oldest first."""
        return tuple(_sighting(hand, picture) for hand in sorted(self.in_view, key=lambda h: h.key))

    def _might_be(self, reading: HandReading, picture: Picture) -> list[Hand]:
        """The lost hands that a reading could be."""
        return [
            hand
            for hand in self._lost
            if length(reading.crop.centre - hand.crop.centre) < hand.crop.side / 2
            and hand.resembles(reading, picture.image)
        ]

    def _new(self, reading: HandReading, picture: Picture) -> Hand:
        followed = FollowedHand(reading, picture.image, picture.t)
        colour = palm_colour(reading, picture.image)
        return Hand(next(self._keys), followed, picture.t, reading.right, reading.size, colour)

    def _read(self, followed: FollowedHand, image: Array) -> HandReading:
        reading = self._networks.landmarks(image, followed.crop)
        if reading.presence < PROMISING:
            return reading
        if reading.crop.gap(followed.crop) > _MISFRAMED:
            reading = self._networks.landmarks(image, reading.crop)
        before = followed.sighting
        if reading.size >= _BLURRED or followed.lost or reading.gap(before) < _SURPRISE:
            return reading
        # On a few pixels the network imagines fingers, but seldom the same in the mirror image.
        mirrored = self._networks.landmarks(image, followed.crop.varied(1, 0, mirrored=True))
        return replace(
            reading,
            pixels=np.median([before.pixels, reading.pixels, mirrored.pixels], axis=0),
            depths=np.median([before.depths, reading.depths, mirrored.depths], axis=0),
            presence=(reading.presence + mirrored.presence) / 2,
        )

    def _look_again(self, hand: Hand, picture: Picture) -> None:
        reading = self._read(hand.followed, picture.image)
        twins = [h for h in self.in_view if h is not hand and reading.crop.shows_same_hand(h.crop)]
        # While the flow holds, it is the same hand, however it looks.
        is_same = not hand.followed.lost or hand.resembles(reading, picture.image)
        if reading.presence >= _STILL_THERE and is_same and not twins:
            hand.take(reading, picture)
            return
        # Where two crops hold one hand, it goes to the one that it resembles, if only one.
        rivals = [hand, *twins] if reading.presence >= _STILL_THERE else [hand]
        self.in_view = [each for each in self.in_view if each not in rivals]
        self._lost += rivals
        if len(rivals) > 1:
            self.adopt(picture, [reading])


def _sighting(hand: Hand, picture: Picture) -> HandSighting:
    age = picture.t - hand.followed.looked_at
    sighting = replace(hand.followed.sighting, key=hand.key, right=hand.right, age=age)
    return with_surface(sighting, picture)


def _is_due(hand: Hand, t: float, attention: Attention, is_idle: bool) -> bool:
    """Whether the network should look at the hand now."""
    followed = hand.followed
    if followed.lost:
        return True
    if hand.key in attention.resting or is_idle:
        return t - followed.looked_at >= _LONGEST_REST
    age = t - max(followed.looked_at, attention.read_elsewhere.get(hand.key, -np.inf))
    if followed.strain >= 1:
        return attention.alert or age >= _CALM_INTERVAL
    return age >= _LOOK_INTERVAL
