"""People over time: whose body each camera sees, and who is who."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, count

import numpy as np
from scipy.optimize import linear_sum_assignment

from ispace_hand.person import JOINTS, MIRRORED, SHOULDERS, Person
from ispace_hand.points import Array, length, unit
from ispace_vision.tracking.body_views import BodyFit, BodyView, compare, fit_body
from ispace_vision.tracking.limbs import SteadyLimbs

_REMEMBERED = 1.0  # seconds for which somebody who is hidden keeps their id
_CARRY_ON = 0.5  # seconds for which somebody in one camera still counts as measured
_COASTING = 0.5  # seconds for which somebody who is hidden is expected to walk on
_ESTABLISHED = 0.4  # seconds in view, after which a track is no ghost of its neighbour
# Costs are metres of miss.
_GATE = 0.3  # beyond which a view is somebody else's
_PER_SIZE = 0.5  # for each factor of e by which a view's size is off
_SAME_KEY = 0.08  # off for a view that the camera has followed
_TOO_CLOSE_TO_CALL = 0.05
_ONE_BODY = 0.1  # the most by which two cameras' rays miss a body that they both see
_SIZES = (0.45, 1.7)  # of an average body: a child's, to a tall person's as a close camera errs
_SAME_SPOT = 0.25  # metres between shoulders, within which two tracks are one person
_JITTER, _SMOOTHING = 0.05, 0.1  # metres that are followed at once; seconds


@dataclass(eq=False)
class PersonTrack:
    """Times are in seconds, and joints in the first camera's optical frame."""

    id: int
    born_at: float
    views: list[BodyView]  # of this moment
    seen_at: float = -np.inf
    measured_at: float = -np.inf
    size: float = 1.0  # where 1 is average
    joints: Array = field(default_factory=lambda: np.zeros((JOINTS, 3)))
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    limbs: SteadyLimbs = field(default_factory=SteadyLimbs)
    keys: dict[int, int] = field(default_factory=dict)  # by camera
    exchanged: float = 0.0  # the running share of views that have left and right the other way
    fit: BodyFit | None = None

    def expected(self, t: float) -> Array:
        """Where the joints should be now."""
        return self.joints + self.velocity * min(t - self.seen_at, _COASTING)

    def is_measured(self, t: float) -> bool:
        """Whether the distance is known."""
        return t - self.measured_at <= _CARRY_ON

    def person(self, t: float) -> Person:
        """The person now, who may be hidden for the moment."""
        assert self.fit
        seen = self.fit.seen if self.views else np.zeros(JOINTS)
        return Person(self.id, self.expected(t), seen, self.is_measured(t))

    def update(self, t: float) -> None:
        """Fits the body to `views`."""
        was_measured = self.is_measured(t)
        fit = self.fit = fit_body(self.views, self.size)
        if len(self.views) > 1 or self.views[0].has_depth.any():
            self.measured_at = t
            self.size += (float(fit.sizes.mean()) - self.size) * (0.2 if was_measured else 1)
        self.keys |= {view.index: view.key for view in self.views}
        interval = t - self.seen_at
        if 0 < interval <= _REMEMBERED and was_measured == self.is_measured(t):
            self._follow(fit, t, interval)
        else:
            self.joints, self.velocity = fit.joints, np.zeros(3)
        self.seen_at = t

    def _follow(self, fit: BodyFit, t: float, interval: float) -> None:
        """Averages jitter away, and follows real movement at once."""
        expected = self.expected(t)
        change = fit.joints - expected
        share = interval / _SMOOTHING + (length(change) / _JITTER) ** 2 * fit.seen
        joints = expected + np.minimum(share, 1)[:, None] * change
        step = (joints - self.joints)[SHOULDERS].mean(axis=0) / interval
        self.velocity = self.velocity + (step - self.velocity) * min(interval / 0.3, 0.5)
        self.joints = self.limbs.steadied(joints, interval) if self.is_measured(t) else joints


class PersonTracks:
    """Everybody who is in view, or was a moment ago. In doubt, a person gets a new id."""

    def __init__(self) -> None:
        self._ids = count(1)
        self._tracks: list[PersonTrack] = []

    def __call__(self, t: float, views: Mapping[int, list[BodyView]]) -> list[PersonTrack]:
        """The people, given this moment's views by camera."""
        tracks = [each for each in self._tracks if 0 <= t - each.seen_at <= _REMEMBERED]
        for track in tracks:
            track.views = []
        clear: set[PersonTrack] = set()
        strangers = [view for seen in views.values() for view in _assigned(tracks, seen, t, clear)]
        for track in tracks:
            if track.views and track not in clear:  # no camera can tell them from a neighbour
                track.id = next(self._ids)
        tracks = _merged(tracks + [PersonTrack(0, t, [view]) for view in strangers], t)
        for track in tracks:
            if track.views:
                _drop_contradicted(track)
                track.update(t)
        self._tracks = _without_ghosts(tracks, t)
        for track in self._tracks:
            track.id = track.id or next(self._ids)
        return self._tracks


def _assigned(
    tracks: list[PersonTrack], views: list[BodyView], t: float, clear: set[PersonTrack]
) -> list[BodyView]:
    """Gives one camera's views to the tracks, and returns those that are left.

    Adds to `clear` the tracks whose view could be nobody else's.
    """
    if not tracks or not views:
        return views
    misses, sizes, exchanged = compare(np.array([track.expected(t) for track in tracks]), views)
    usual = np.array([[1.0 if v.has_depth.any() else each.size for v in views] for each in tracks])
    costs = misses + _PER_SIZE * np.maximum(np.abs(np.log(sizes / usual)) - 0.1, 0)
    # Another camera's guess at a distance is too rough to go by. `_merged` triangulates instead.
    placed = [each.is_measured(t) or views[0].index in each.keys for each in tracks]
    costs[~np.array(placed)] = np.inf
    followed = np.array([[each.keys.get(v.index) == v.key for v in views] for each in tracks])
    bids = np.minimum(costs - _SAME_KEY * followed, _GATE)
    is_rival = np.array([each.seen_at - each.born_at >= _ESTABLISHED for each in tracks])
    pairs = [cell for cell in zip(*linear_sum_assignment(bids), strict=True) if bids[cell] < _GATE]
    for row, column in pairs:
        track, view = tracks[row], views[column]
        track.views.append(view.mirrored() if exchanged[row, column] else view)
        track.exchanged += 0.1 * (exchanged[row, column] - track.exchanged)
        rivals = is_rival & (np.arange(len(tracks)) != row)
        if not (costs[rivals, column] < bids[row, column] + _TOO_CLOSE_TO_CALL).any():
            clear.add(track)
    taken = {column for _, column in pairs}
    return [view for column, view in enumerate(views) if column not in taken]


def _merged(tracks: list[PersonTrack], t: float) -> list[PersonTrack]:
    """Makes one track of any two that see one body from different cameras."""
    alone = [track for track in tracks if len(track.views) == 1]
    found = []
    for first, second in combinations(alone, 2):
        if first.views[0].index != second.views[0].index and (both := _as_one(first, second)):
            found.append((*both, first, second))
    for _, views, first, second in sorted(found, key=lambda entry: entry[0]):
        if all(track in alone for track in (first, second)):
            kept, gone = sorted((first, second), key=lambda each: each.born_at)
            kept.views = views if kept is first else [second.views[0], *_facing(views, second)]
            alone = [track for track in alone if track not in (first, second)]
            tracks = [track for track in tracks if track is not gone]
            for other in _also_seeing(kept, alone):
                alone.remove(other)
                tracks.remove(other)
    return tracks


def _facing(views: list[BodyView], second: PersonTrack) -> list[BodyView]:
    """The first of two views, with its left and right as the second track has them."""
    return [views[0] if views[1] is second.views[0] else views[0].mirrored()]


def _as_one(first: PersonTrack, second: PersonTrack) -> tuple[float, list[BodyView]] | None:
    """The cost of taking two lone views for one body, and the views as they then fit."""
    one, other = first.views[0], second.views[0]
    chests = [
        view.origin + unit(view.rays[SHOULDERS].sum(axis=0)) * view.ranges[SHOULDERS].mean()
        for view in (one, other)
    ]
    if length(chests[0] - chests[1]) > 0.5 * (one.ranges.mean() + other.ranges.mean()):
        return None
    options = [[one, other], [one, other.mirrored()]]
    fits = [fit_body(views) for views in options]
    best = int(fits[1].misses.sum() < 0.7 * fits[0].misses.sum())
    fit = fits[best]
    if fit.sizes.min() < _SIZES[0] or fit.sizes.max() > _SIZES[1]:
        return None
    cost = fit.misses.sum() + 0.2 * abs(np.log(fit.sizes[0] / fit.sizes[1]))
    return (float(cost), options[best]) if cost < 2 * _ONE_BODY else None


def _also_seeing(track: PersonTrack, alone: list[PersonTrack]) -> list[PersonTrack]:
    """Adds the lone views that see the body which `track` has just placed. Returns their tracks."""
    joints, absorbed = fit_body(track.views).joints[None], []
    compared = [(compare(joints, other.views), other) for other in alone]
    for (miss, size, exchanged), other in sorted(compared, key=lambda entry: entry[0][0].item()):
        view = other.views[0]
        is_free = all(view.index != each.index for each in track.views)
        if is_free and miss.item() < 2 * _ONE_BODY and _SIZES[0] < size.item() < _SIZES[1]:
            track.views.append(view.mirrored() if exchanged.item() else view)
            absorbed.append(other)
            if other.born_at < track.born_at:
                track.id, track.born_at = other.id, other.born_at
    return absorbed


def _drop_contradicted(track: PersonTrack) -> None:
    """Leaves out the views that the rest contradict, and follows the majority on left and right."""
    while len(track.views) > 1:
        misses = fit_body(track.views, track.size).misses
        if misses.max() <= (_ONE_BODY if len(track.views) == 2 else 1.5 * _ONE_BODY):
            break
        if len(track.views) == 2 and track.fit:  # neither outvotes the other, so the past decides
            misses = np.array([compare(track.joints[None], [v])[0].item() for v in track.views])
        track.keys.pop(track.views.pop(int(misses.argmax())).index, None)
    if track.exchanged > 0.6:
        track.joints, track.exchanged = track.joints[MIRRORED], 1 - track.exchanged
        track.views = [view.mirrored() for view in track.views]


def _without_ghosts(tracks: list[PersonTrack], t: float) -> list[PersonTrack]:
    """Drops each track that is only a poor or second sight of somebody who is better known."""
    kept: list[PersonTrack] = []
    for track in sorted(tracks, key=lambda each: (not each.views, each.born_at)):
        if not any(_is_ghost(track, other, t) for other in kept):
            kept.append(track)
    return kept


def _is_ghost(track: PersonTrack, of: PersonTrack, t: float) -> bool:
    offset = (track.expected(t) - of.expected(t))[SHOULDERS].mean(axis=0)
    is_young = track.seen_at - track.born_at < _ESTABLISHED
    if length(offset) < _SAME_SPOT:
        return is_young or not track.views or (track.is_measured(t) and of.is_measured(t))
    if len(track.views) != 1 or not is_young:
        return False
    miss, size, _ = compare(of.expected(t)[None], track.views)
    is_unseen_there = all(view.index != track.views[0].index for view in of.views)
    limit = 1.5 * _GATE if is_unseen_there and of.views else _GATE / 2
    return bool(miss.item() < limit and _SIZES[0] < size.item() < _SIZES[1])
