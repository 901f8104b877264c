"""Decides by geometry and by bodies which hand in one camera is which in another."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

from ispace_hand.points import Array, length
from ispace_vision.geometry.stereo import Match, triangulate
from ispace_vision.tracking.hand_views import HandView, Owner, is_hand, match_of

_NEAR = 0.07  # metres by which a further camera's ray may miss a palm that two have placed
_SIZE_RATIO = 1.7  # by which such a camera's idea of the distance may be off
_WIDE = 0.5  # the sine of an angle between two rays, beyond which wider is no better
_OPPOSITE = -0.96  # the cosine beyond which two cameras face each other, with the hand between
_TRIED = 4  # of a hand's best views, among which a pair is sought, and from which it is read
# What it adds to a new pair's miss, in palm lengths, if one is surely left and the other right.
_OTHER_HAND, _WORST_PAIR = 0.2, 0.3


@dataclass(eq=False)
class Group:
    """The views of one hand, each from another camera. With a `match`, its pair comes first."""

    views: list[HandView]
    match: Match | None = None
    tracks: list[int] = field(default_factory=list)  # the ids that these views had before

    @property
    def owners(self) -> set[Owner]:
        """The wrists that its views sit on."""
        return {view.owner for view in self.views if view.owner}

    @cached_property
    def readers(self) -> list[HandView]:
        """The views that the hand is read from: the pair, and the best others that agree on it."""
        if not self.match:
            return self.views[:1]
        others = [view for view in self.views[2:] if view.miss(self.centre) < _NEAR]
        return self.views[:2] + sorted(others, key=lambda view: -view.quality)[: _TRIED - 2]

    @cached_property
    def centre(self) -> Array:
        """The palm's middle, once two views match."""
        assert self.match
        first = self.views[0]
        along = self.match.depths[0] / float(first.ray @ first.camera.rotation[2])
        return np.asarray(first.camera.centre + along * first.ray)


def grouped(continued: dict[int, list[HandView]], new: list[HandView]) -> list[Group]:
    """The hands of one moment. `continued` holds the views that each track had a moment ago."""
    groups = [Group([view]) for view in new]
    for track, views in continued.items():
        groups += _verified(track, views)
    pairs = [group for group in groups if group.match]
    alone = _absorbed(pairs, [group for group in groups if not group.match])
    for match, first, second in _candidates(alone):
        if first in alone and second in alone:
            pair = Group(first.views + second.views, match, first.tracks + second.tracks)
            pairs.append(pair)
            alone = _absorbed([pair], [group for group in alone if group not in (first, second)])
    return _by_wrist(_without_twins(pairs), alone)


def _verified(track: int, views: list[HandView]) -> list[Group]:
    """The best pair that still fits, with the other views apart, to be judged afresh."""
    best = sorted(views, key=lambda view: -view.quality)[:_TRIED]
    for first, second in sorted(combinations(best, 2), key=lambda pair: -_worth(*pair)):
        if _may_pair(first, second) and is_hand(match := match_of(first, second), first):
            rest = [Group([view]) for view in views if view not in (first, second)]
            return [Group([first, second], match, [track]), *rest]
    freshest = max(views, key=lambda view: (view.read_at, view.quality))
    return [Group([view], tracks=[track] if view is freshest else []) for view in views]


def _worth(first: HandView, second: HandView) -> float:
    """How well two views place and read a hand. Rays along one line do not place it."""
    sine = math.sqrt(max(1 - float(first.ray @ second.ray) ** 2, 0))
    return first.quality * second.quality * min(sine / _WIDE, 1)


def _may_pair(first: HandView, second: HandView) -> bool:
    if first.ray @ second.ray < _OPPOSITE:
        return False
    is_one_wrist = first.owner == second.owner or not (first.owner and second.owner)
    return is_one_wrist and first.is_trusted and second.is_trusted


def _absorbed(pairs: list[Group], alone: list[Group]) -> list[Group]:
    """Adds single views to the pairs whose hand they see. Returns the others."""
    if not pairs or not alone:
        return alone
    views = [group.views[0] for group in alone]
    origins = np.array([view.camera.centre for view in views])
    rays = np.array([view.ray for view in views])
    offsets = np.array([pair.centre for pair in pairs])[:, None] - origins
    along = (offsets * rays).sum(axis=-1)
    misses = length(offsets - along[..., None] * rays)
    near = np.argwhere((misses < _NEAR) & (along > 0))
    taken = set()
    for row, column in sorted(near.tolist(), key=lambda cell: misses[cell[0], cell[1]]):
        pair, view = pairs[row], views[column]
        assert pair.match
        ratio = view.range_for(pair.match.palm) / along[row, column]
        is_free = column not in taken and all(view.index != each.index for each in pair.views)
        is_theirs = view.is_trusted and (not view.owner or pair.owners <= {view.owner})
        if is_free and is_theirs and 1 / _SIZE_RATIO < ratio < _SIZE_RATIO:
            pair.views.append(view)
            pair.tracks += alone[column].tracks
            taken.add(column)
    return [group for column, group in enumerate(alone) if column not in taken]


def _candidates(alone: list[Group]) -> list[tuple[Match, Group, Group]]:
    """The pairs of single views that could be one hand, likeliest first."""
    found = []
    for first, second in combinations(alone, 2):
        one, other = first.views[0], second.views[0]
        if one.index == other.index or not _may_pair(one, other) or not _rays_meet(one, other):
            continue
        match = match_of(one, other)
        cost = match.miss
        if not (one.owner and other.owner):
            cost += _OTHER_HAND * (one.sighting.right - other.sighting.right) ** 2
        if is_hand(match, one) and cost < _WORST_PAIR:
            found.append((cost, match, first, second))
    return [entry[1:] for entry in sorted(found, key=lambda entry: entry[0])]


def _rays_meet(one: HandView, other: HandView) -> bool:
    """A quick look at the palms' middles, before all the landmarks are compared."""
    origins = np.array([one.camera.centre, other.camera.centre])
    return bool(triangulate(origins, np.array([[one.ray], [other.ray]]))[1][0] < _NEAR)


def _without_twins(pairs: list[Group]) -> list[Group]:
    """Joins pairs of different cameras that have placed one hand twice."""
    kept: list[Group] = []
    for pair in sorted(pairs, key=lambda pair: -pair.views[0].quality - pair.views[1].quality):
        for other in kept:
            shares_camera = {v.index for v in pair.views} & {v.index for v in other.views}
            # Two hands can be near each other, but not in one place.
            limit = _NEAR if len(pair.owners | other.owners) <= 1 else _NEAR / 2
            if not shares_camera and length(pair.centre - other.centre) < limit:
                other.views += pair.views
                other.tracks += pair.tracks
                break
        else:
            kept.append(pair)
    return kept


def _by_wrist(pairs: list[Group], alone: list[Group]) -> list[Group]:
    """Joins lone views to the hand on their wrist, where its rays do not meet as they should.

    That happens when it moves fast before cameras that are not synchronised.
    """
    groups = list(pairs)
    for lone in sorted(alone, key=lambda group: -group.views[0].quality):
        view = lone.views[0]
        for group in groups if view.owner else ():
            if group.owners == {view.owner} and all(view.index != v.index for v in group.views):
                group.views.append(view)
                group.tracks += lone.tracks
                break
        else:
            groups.append(lone)
    return groups
