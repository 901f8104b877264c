"""Finds and follows every person in one camera."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ispace_hand.person import HIPS
from ispace_hand.points import Array, length
from ispace_vision.input.frames import Picture
from ispace_vision.learned.body_flow import FollowedBody
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.hands import Hands
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.new_bodies import (
    CONVINCING,
    SAME_CROP,
    crop_around_joints,
    detected_close_up,
    is_a_hand,
    is_in_view,
    is_same_body,
    settle_body,
    spot_bodies,
    without,
)
from ispace_vision.learned.readings import VISIBLE, BodyReading
from ispace_vision.sightings import Attention, BodySighting
from ispace_vision.surface import colour_at, colour_gap, distance_at

_MOST_PEOPLE = 10
_ROUNDS = 3  # of searching one window
_STILL_THERE = 0.6  # presence
# Seconds between looks at a body: with no change, and with movement within reach of its arms.
_STILL_INTERVAL, _STIRRED_INTERVAL = 1.0, 0.16
_LOST_INTERVAL = 0.06  # for one that the flow cannot follow
_CHECK_INTERVAL, _JUMP_CHECK_INTERVAL = 2.5, 0.3  # seconds
_JUMP = 0.05  # crop sides
_GHOST_AFTER = 2  # failed checks
_LOOKS_AT_ONCE = 4  # so that a crowd delays itself, and not the next picture
_KEEP_LOST = 0.5  # seconds for which a lost body may come back under its old key
# One person, from one look to the next: metres in the picture, metres per second more where the
# flow failed, the ratio of sizes, and the difference in the colour of their chest.
_STRAY, _SPEED, _GROWTH, _RECOLOURED = 0.15, 1.5, 1.35, 0.3
_CHEST_RADIUS, _JOINT_RADIUS = 0.1, 0.03  # metres


@dataclass(eq=False)
class Body:
    """One person in one camera."""

    key: int
    followed: FollowedBody
    colour: Array  # of the chest; BGR
    placed_at: float  # when the network or the flow last said where it is
    checked_at: float  # by the detector
    failed_checks: int = 0  # in a row, with no movement in between

    @property
    def reading(self) -> BodyReading:
        """As it is now."""
        return self.followed.reading


class Bodies:
    """The people in one stream of pictures."""

    def __init__(
        self, networks: Networks, keys: Iterator[int], hands: Hands, on_loss: Callable[[], None]
    ) -> None:
        self._networks = networks
        self._keys = keys
        self._hands = hands
        self._on_loss = on_loss
        self.in_view: list[Body] = []
        self._lost: list[Body] = []

    @property
    def readings(self) -> dict[int, BodyReading]:
        """Of those in view, by key."""
        return {body.key: body.reading for body in self.in_view}

    def follow(self, picture: Picture) -> None:
        """Takes the next picture, which the hands have taken already."""
        self._lost = [body for body in self._lost if picture.t - body.placed_at <= _KEEP_LOST]
        for body in self.in_view:
            body.followed.advance(picture.image, self._hands.crops)
            if not body.followed.lost:
                body.placed_at = picture.t
        due = sorted((b for b in self.in_view if _due_at(b) <= picture.t), key=_due_at)
        for body in due[:_LOOKS_AT_ONCE]:
            if body in self.in_view:
                self._look_again(body, picture)

    def seek_expected(self, picture: Picture, attention: Attention) -> None:
        """Looks where other cameras put people."""
        for crop in map(crop_around_joints, attention.bodies):
            if crop.overlaps(picture.image):
                known = self.readings.values()
                image = without(picture.image, known)
                if reading := settle_body(self._networks, image, crop, known):
                    self._adopt(reading, picture)

    def search(self, picture: Picture, window: Crop) -> None:
        """Adds the people in a window. Each one who is found may have drawn the eye from more."""
        for _ in range(_ROUNDS):
            known, hands = self.readings.values(), self._hands.readings
            found = spot_bodies(self._networks, picture.image, window, known, hands)
            for reading in found:
                # It may be a hand, which nothing else would look for under a body.
                self._hands.search(picture, Crop(reading.bust[0], reading.crop.side))
                self._adopt(reading, picture)
            if not found:
                return

    def drop_hands(self) -> None:
        """Forgets the bodies that have turned out to be hands."""
        hands = self._hands.readings
        self.in_view = [body for body in self.in_view if not is_a_hand(body.reading.crop, hands)]

    def sightings(self, picture: Picture) -> tuple[BodySighting, ...]:
        """Of those in view."""
        return tuple(_sighting(body, picture) for body in self.in_view)

    def _look_again(self, body: Body, picture: Picture) -> None:
        reading = self._read(body, picture)
        colour = _chest_colour(reading, picture.image)
        is_there = reading.presence >= _STILL_THERE and is_in_view(reading)
        is_there &= body.failed_checks < _GHOST_AFTER
        twins = [b for b in self.in_view if b is not body and is_same_body(b.reading, reading)]
        if is_there and not twins and _continues(body, reading, colour, picture.t):
            body.followed = FollowedBody(reading, picture.image, picture.t)
            body.colour = (body.colour + colour) / 2
            body.placed_at = picture.t
            return
        self.in_view.remove(body)
        self._lost.append(body)
        if is_there and twins:
            self._tell_apart(body, twins[0], colour)
            return
        self._on_loss()
        crop = body.reading.crop
        self.search(picture, Crop(crop.centre, 1.3 * crop.side))

    def _read(self, body: Body, picture: Picture) -> BodyReading:
        """The network frames its own next look, so it can cling to a wrong body or to a chair.

        The detector therefore checks it now and then, and whenever the framing jumps.
        """
        crop = body.reading.crop
        nearer = [
            other
            for other in self.readings.values()
            if other.scale > body.reading.scale
            and length(other.crop.centre - crop.centre) < crop.side / 2
        ]
        image = without(picture.image, nearer)  # or the crop slides to whoever passes in front
        reading = self._networks.body(image, crop)
        if body.followed.stirred:
            body.failed_checks = 0
        has_jumped = body.followed.lost and crop.gap(reading.crop) > _JUMP
        wait = _JUMP_CHECK_INTERVAL if has_jumped else _CHECK_INTERVAL
        if reading.presence < _STILL_THERE or picture.t - body.checked_at < wait:
            return reading
        score, framing = detected_close_up(self._networks, image, reading.crop)
        body.checked_at = picture.t
        body.failed_checks = 0 if score else body.failed_checks + 1
        if score >= CONVINCING and (has_jumped or framing.gap(reading.crop) > SAME_CROP):
            return self._networks.body(image, framing)
        if has_jumped and not score:
            return self._networks.body(image, reading.crop.varied(1, 0, mirrored=True))
        return reading

    def _tell_apart(self, lost: Body, twin: Body, colour: Array) -> None:
        """Two crops hold one person, of this colour: one has passed behind the other."""
        fits = [colour_gap(body.colour, colour) < _RECOLOURED for body in (lost, twin)]
        if fits == [False, True]:
            return
        self._lost.remove(lost)
        twin.key = lost.key if fits == [True, False] else next(self._keys)
        twin.colour = colour

    def _adopt(self, reading: BodyReading, picture: Picture) -> None:
        if len(self.in_view) >= _MOST_PEOPLE:
            return
        colour = _chest_colour(reading, picture.image)
        earlier = [body for body in self._lost if _continues(body, reading, colour, picture.t)]
        self._lost = [body for body in self._lost if body not in earlier]
        key = earlier[0].key if len(earlier) == 1 else next(self._keys)
        followed = FollowedBody(reading, picture.image, picture.t)
        self.in_view.append(Body(key, followed, colour, picture.t, picture.t))


def _due_at(body: Body) -> float:
    followed = body.followed
    if followed.lost:
        return followed.looked_at + _LOST_INTERVAL
    return followed.looked_at + (_STIRRED_INTERVAL if followed.stirred else _STILL_INTERVAL)


def _continues(body: Body, reading: BodyReading, colour: Array, t: float) -> bool:
    """Whether a new reading, with this colour of chest, is surely the same person."""
    scales = body.reading.scale, reading.scale
    return (
        body.reading.gap(reading) < _STRAY + _SPEED * (t - body.placed_at)
        and max(scales) < _GROWTH * min(scales)
        and colour_gap(body.colour, colour) < _RECOLOURED
    )


def _chest_colour(body: BodyReading, image: Array) -> Array:
    chest = (2 * body.bust[1] + body.pixels[HIPS].mean(axis=0)) / 3
    chest = np.clip(chest, 0, np.array(image.shape[1::-1]) - 1)
    return colour_at(image, chest, _CHEST_RADIUS * body.scale)


def _sighting(body: Body, picture: Picture) -> BodySighting:
    reading = body.reading
    distances = np.zeros(len(reading.pixels))
    if picture.depth is not None:
        radius = _JOINT_RADIUS * reading.scale
        for joint in np.flatnonzero(reading.visibility >= VISIBLE):
            distances[joint] = distance_at(picture.depth, reading.pixels[joint], radius)
    age = picture.t - body.followed.looked_at
    return BodySighting(reading.pixels, reading.visibility, reading.shape, distances, body.key, age)
