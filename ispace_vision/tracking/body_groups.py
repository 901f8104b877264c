"""Finds the lone views, from different cameras, that are one body."""

import numpy as np

from ispace_hand.person import EARS, HIPS, SHOULDERS
from ispace_hand.points import Array, length, unit
from ispace_vision.geometry.stereo import triangulate
from ispace_vision.tracking.body_views import BodyView, compare, fit_body

ONE_BODY = 0.1  # metres: the most by which a camera's rays typically miss a body that it sees
SIZES = (0.45, 1.7)  # of an average body: a child's, to a tall person's as a close camera errs
_TRUNK = np.array([SHOULDERS, EARS, HIPS])  # pairs whose middles do not depend on left and right
_PER_SIZE = 0.2  # metres of miss that count as much as two views' sizes a factor of e apart
_PER_WITNESS = 0.03  # metres off a pair's cost, for each further camera that sees a body there


def bodies_among(views: list[BodyView]) -> list[dict[int, BodyView]]:
    """Each body's views, by their place in the list. Some may have left and right exchanged."""
    free, bodies = set(range(len(views))), []
    for first, second in _likely_pairs(views):
        if not {first, second} <= free or not (partner := _as_one(views[first], views[second])):
            continue
        body = {first: views[first], second: partner}
        free -= body.keys()
        body |= _witnesses(list(body.values()), {place: views[place] for place in sorted(free)})
        free -= body.keys()
        bodies.append(body)
    return bodies


def _likely_pairs(views: list[BodyView]) -> list[list[int]]:
    """By head, shoulders and hips alone, which is quick enough for a crowd. Likeliest first."""
    cameras = np.array([view.index for view in views])
    pairs = np.argwhere(cameras[:, None] < cameras)
    if not len(pairs):
        return []
    origins = np.array([view.origin for view in views])
    rays = unit(np.array([view.rays for view in views])[:, _TRUNK].sum(axis=2))
    ranges = np.array([view.ranges[SHOULDERS].mean() for view in views])
    points, gaps = triangulate(origins[pairs.T][:, :, None], rays[pairs.T])
    chests = points[:, 0]
    sizes = ((chests - origins[pairs.T]) * rays[pairs.T, 0]).sum(axis=-1) / ranges[pairs.T]
    # The distance is rough where the rays are nearly parallel, so sizes get some room here.
    possible = (gaps[:, 0] < 3 * ONE_BODY) & (sizes > SIZES[0] / 2).all(axis=0)
    pairs, chests, sizes = pairs[possible], chests[possible], sizes[:, possible]
    costs = gaps[possible].mean(axis=1) + _PER_SIZE * np.abs(np.log(sizes[0] / sizes[1]))
    costs -= _PER_WITNESS * (_misses(chests, origins, rays[:, 0]) < ONE_BODY).sum(axis=1)
    return list(pairs[np.argsort(costs, kind="stable")].tolist())


def _misses(points: Array, origins: Array, rays: Array) -> Array:
    """Metres (points, rays) by which unit rays pass the points."""
    return length(np.cross(points[:, None] - origins, rays))


def _as_one(one: BodyView, other: BodyView) -> BodyView | None:
    """The second view as it fits the first, if they are one body."""
    as_is, exchanged = fit_body([one, other]), fit_body([one, other.mirrored()])
    is_exchanged = exchanged.misses.sum() < 0.7 * as_is.misses.sum()
    fit = exchanged if is_exchanged else as_is
    if fit.sizes.min() < SIZES[0] or fit.sizes.max() > SIZES[1]:
        return None
    if fit.misses.sum() + _PER_SIZE * abs(np.log(fit.sizes[0] / fit.sizes[1])) > 2 * ONE_BODY:
        return None
    return other.mirrored() if is_exchanged else other


def _witnesses(pair: list[BodyView], others: dict[int, BodyView]) -> dict[int, BodyView]:
    """Of each further camera, the view that shows the body which the pair has placed."""
    joints, found = fit_body(pair).joints[None], {}
    for camera in {view.index for view in others.values()} - {view.index for view in pair}:
        places = [place for place, view in others.items() if view.index == camera]
        (misses,), (sizes,), (exchanged,) = compare(joints, [others[place] for place in places])
        best = int(np.argmin(np.where((sizes > SIZES[0]) & (sizes < SIZES[1]), misses, np.inf)))
        if misses[best] < 2 * ONE_BODY and SIZES[0] < sizes[best] < SIZES[1]:
            view = others[places[best]]
            found[places[best]] = view.mirrored() if exchanged[best] else view
    return found
