"""Finds and follows every person in one camera."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ispace_hand.person import HIPS
from ispace_hand.points import Array, length
from ispace_vision.input.frames import Picture
from ispace_vision.learned.body_flow import FollowedBody
from ispace_vision.learned.body_search import BodySearch
from ispace_vision.learned.changes import Changes, ChangeWatch
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.new_bodies import (
    crop_around_joints,
    is_in_view,
    is_same_body,
    settle_body,
    spot_bodies,
)
from ispace_vision.learned.readings import VISIBLE, BodyReading
from ispace_vision.sightings import Attention, BodySighting
from ispace_vision.surface import colour_at, distance_at

_MOST_PEOPLE = 10
_STILL_THERE = 0.6  # presence
# Seconds between looks at a body: with no change, and with movement within reach of its arms.
_STILL_INTERVAL, _STIRRED_INTERVAL = 1.0, 0.16
_LOST_INTERVAL = 0.06  # for one that the flow cannot follow
_LOOKS_AT_ONCE = 4  # so that a crowd delays itself, and not the next picture
_KEEP_LOST = 0.5  # seconds for which a lost body may come back under its old key
_RETRY = 0.45  # seconds between tries at the bodies that only other cameras see
# One person, from one look to the next: metres in the picture, metres per second more where the
# flow failed, the ratio of sizes, and the difference in the colour of their chest.
_STRAY, _SPEED, _GROWTH, _RECOLOURED = 0.15, 1.5, 1.35, 0.3
_DARK = 40  # grey levels that are added before colours are compared, since black has only noise
_CHEST_RADIUS, _JOINT_RADIUS = 0.1, 0.03  # metres


@dataclass(eq=False)
class Body:
    """One person in one camera."""

    key: int
    followed: FollowedBody
    colour: Array  # of the chest; BGR
    placed_at: float  # when the network or the flow last said where it is

    @property
    def reading(self) -> BodyReading:
        """As it is now."""
        return self.followed.reading


class Bodies:
    """The people in one stream of pictures."""

    def __init__(self, networks: Networks, keys: Iterator[int]) -> None:
        self._networks = networks
        self._keys = keys
        self.in_view: list[Body] = []
        self._lost: list[Body] = []
        self._watch = ChangeWatch()
        self._search: BodySearch | None = None
        self._retry_at = -np.inf

    @property
    def readings(self) -> list[BodyReading]:
        """Of those in view."""
        return [body.reading for body in self.in_view]

    def update(self, picture: Picture, attention: Attention, hands: Sequence[Crop]) -> None:
        """Takes the next picture, in which these `hands` are known."""
        self._lost = [body for body in self._lost if picture.t - body.placed_at <= _KEEP_LOST]
        for body in self.in_view:
            body.followed.advance(picture.image, hands)
            if not body.followed.lost:
                body.placed_at = picture.t
        due = sorted((b for b in self.in_view if _due_at(b) <= picture.t), key=_due_at)
        for body in due[:_LOOKS_AT_ONCE]:
            if body in self.in_view:
                self._look_again(body, picture)
        if attention.bodies and picture.t >= self._retry_at:
            self._retry_at = picture.t + _RETRY
            self.seek_expected(picture, attention)
        if changes := self._watch(picture):
            self._search_changes(picture, changes, hands, attention.alert)

    def seek_expected(self, picture: Picture, attention: Attention) -> None:
        """Looks where other cameras put people."""
        for pixels in attention.bodies:
            crop = crop_around_joints(pixels)
            if crop.overlaps(picture.image) and (
                body := settle_body(self._networks, picture.image, crop, self.readings)
            ):
                self._adopt(body, picture)

    def search(self, picture: Picture, window: Crop) -> None:
        """Adds the people in a window."""
        for reading in spot_bodies(self._networks, picture.image, window, self.readings):
            self._adopt(reading, picture)

    def sightings(self, picture: Picture) -> tuple[BodySighting, ...]:
        """Of those in view."""
        return tuple(_sighting(body, picture) for body in self.in_view)

    def _search_changes(
        self, picture: Picture, changes: Changes, hands: Sequence[Crop], alert: bool
    ) -> None:
        self._search = self._search or BodySearch(changes)
        if window := self._search.window(changes, changes.outside(hands, self.readings), alert):
            self.search(picture, window)

    def _look_again(self, body: Body, picture: Picture) -> None:
        reading = self._networks.body(picture.image, body.reading.crop)
        colour = _chest_colour(reading, picture.image)
        is_there = reading.presence >= _STILL_THERE and is_in_view(reading)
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
        if self._search:
            self._search.refresh()
        crop = body.reading.crop
        self.search(picture, Crop(crop.centre, 1.3 * crop.side))

    def _tell_apart(self, lost: Body, twin: Body, colour: Array) -> None:
        """Two crops hold one person, of this colour: one has passed behind the other."""
        fits = [_colour_gap(body.colour, colour) < _RECOLOURED for body in (lost, twin)]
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
        self.in_view.append(Body(key, followed, colour, picture.t))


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
        and _colour_gap(body.colour, colour) < _RECOLOURED
    )


def _chest_colour(body: BodyReading, image: Array) -> Array:
    chest = (2 * body.bust[1] + body.pixels[HIPS].mean(axis=0)) / 3
    chest = np.clip(chest, 0, np.array(image.shape[1::-1]) - 1)
    return colour_at(image, chest, _CHEST_RADIUS * body.scale)


def _colour_gap(first: Array, second: Array) -> float:
    """0 for the same colour. Light and shade change the brightness, so it counts for half."""
    ratios = np.log((first + _DARK) / (second + _DARK))
    return float(length(ratios - ratios.mean()) + abs(ratios.mean()) / 2)


def _sighting(body: Body, picture: Picture) -> BodySighting:
    reading = body.reading
    distances = np.zeros(len(reading.pixels))
    if picture.depth is not None:
        radius = _JOINT_RADIUS * reading.scale
        for joint in np.flatnonzero(reading.visibility >= VISIBLE):
            distances[joint] = distance_at(picture.depth, reading.pixels[joint], radius)
    age = picture.t - body.followed.looked_at
    return BodySighting(reading.pixels, reading.visibility, reading.shape, distances, body.key, age)
