"""People over time: whose body each camera sees, and who is who."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from ispace_hand.person import JOINTS, MIRRORED, SHOULDERS, Person
from ispace_hand.points import Array, length
from ispace_vision.tracking.body_groups import ONE_BODY, SIZES, bodies_among
from ispace_vision.tracking.body_views import BodyFit, BodyView, compare, fit_body
from ispace_vision.tracking.limbs import SteadyLimbs

_REMEMBERED = 1.0  # seconds for which somebody who is hidden keeps their id
_CARRY_ON = 0.5  # seconds for which somebody in one camera still counts as measured
_COASTING = 0.5  # seconds for which somebody who is hidden is expected to walk on
_ESTABLISHED = 0.4  # seconds in view, after which a track is no ghost of its neighbour
# Costs are metres of miss.
_GATE = 0.3  # beyond which a view is somebody else's
_PER_SIZE = 0.5  # for each factor of e by which a view's size is off
_SIZE_NOISE = 0.2  # the log of the factor by which one view may misjudge a size
_SAME_KEY = 0.08  # off for a view that the camera has followed
_TOO_CLOSE_TO_CALL = 0.05
_SAME_SPOT = 0.25  # metres between shoulders, within which two tracks are one person
_VOTE, _MAJORITY = 0.05, 0.6  # shares, of the running opinion on left and right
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
        tracks = _merged(tracks + [PersonTrack(0, t, [view]) for view in strangers])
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
    costs = misses + _PER_SIZE * np.maximum(np.abs(np.log(sizes / usual)) - _SIZE_NOISE / 2, 0)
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
        track.exchanged += _VOTE * (exchanged[row, column] - track.exchanged)
        rivals = is_rival & (np.arange(len(tracks)) != row)
        if not (costs[rivals, column] < bids[row, column] + _TOO_CLOSE_TO_CALL).any():
            clear.add(track)
    taken = {column for _, column in pairs}
    return [view for column, view in enumerate(views) if column not in taken]


def _merged(tracks: list[PersonTrack]) -> list[PersonTrack]:
    """Makes one track, the oldest, of any that see one body from different cameras."""
    alone = [track for track in tracks if len(track.views) == 1]
    for body in bodies_among([track.views[0] for track in alone]):
        oldest = min(body, key=lambda place: alone[place].born_at)
        kept = alone[oldest]
        is_exchanged = body[oldest] is not kept.views[0]
        kept.views = [view.mirrored() if is_exchanged else view for view in body.values()]
        gone = [alone[place] for place in body if place != oldest]
        tracks = [track for track in tracks if track not in gone]
    return tracks


def _drop_contradicted(track: PersonTrack) -> None:
    """Leaves out the views that the rest contradict, and follows the majority on left and right."""
    while len(track.views) > 1:
        misses = fit_body(track.views, track.size).misses
        if misses.max() <= (ONE_BODY if len(track.views) == 2 else 1.5 * ONE_BODY):
            break
        if len(track.views) == 2 and track.fit:  # neither outvotes the other, so the past decides
            misses = np.array([compare(track.joints[None], [v])[0].item() for v in track.views])
        track.keys.pop(track.views.pop(int(misses.argmax())).index, None)
    if track.exchanged > _MAJORITY:
        track.joints, track.exchanged = track.joints[MIRRORED], 1 - track.exchanged
        track.views = [view.mirrored() for view in track.views]


def _without_ghosts(tracks: list[PersonTrack], t: float) -> list[PersonTrack]:
    """Drops each track that is only a poor or second sight of somebody who is better known."""
    kept: list[PersonTrack] = []
    for track in sorted(tracks, key=lambda each: (-min(len(each.views), 2), each.born_at)):
        if not any(_is_ghost(track, other, t) for other in kept):
            kept.append(track)
    return kept


def _is_ghost(track: PersonTrack, of: PersonTrack, t: float) -> bool:
    offset = (track.expected(t) - of.expected(t))[SHOULDERS].mean(axis=0)
    is_young = track.seen_at - track.born_at < _ESTABLISHED
    if length(offset) < _SAME_SPOT:
        return is_young or not track.views or (track.is_measured(t) and of.is_measured(t))
    if len(track.views) != 1:
        return False
    (miss,), (size,), _ = (table[0] for table in compare(of.expected(t)[None], track.views))
    is_missing_view = bool(of.views) and all(v.index != track.views[0].index for v in of.views)
    if is_young:
        limit = 1.5 * _GATE if is_missing_view else _GATE / 2
        return bool(miss < limit and SIZES[0] < size < SIZES[1])
    is_their_size = abs(np.log(size / of.size)) < _SIZE_NOISE
    return bool(is_missing_view and of.is_measured(t) and miss < ONE_BODY and is_their_size)
