"""Fits the jointed hand to a silhouette's fingertips.

A silhouette shows at most five tips and says nothing of which finger is which. So every way to
share the tips among the fingers, for either hand and a few turns, is scored against the model.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ispace_hand.joints import Build, landmarks
from ispace_hand.points import Array
from ispace_vision.contour.extrema import Extrema

# Here the hand's frame is complex: along the fingers, plus i times across toward the little one.
_CENTRE, _RADIUS = 0.5, 0.51  # of the palm's circle, in palm lengths
_FLESH = 0.05  # from a tip's landmark to the outline
_FOLDED_ANGLES = np.array([[10, 30, 35, 35], *[[splay, 82, 100, 50] for splay in (0, 3, 7, 12)]])
_FOLDED = landmarks(_FOLDED_ANGLES, Build())
_THUMB_ALONGSIDE = landmarks(np.array([[29, 16, 24, 0], *_FOLDED_ANGLES[1:]]), Build())[1:5]
_ROOTS = Build().roots[:, 1] + 1j * Build().roots[:, 0]
_JOINTS = np.column_stack([np.zeros(5), Build().bones.cumsum(axis=1)])
_LENGTHS = _JOINTS[:, -1]

# Means and standard deviations, thumb first.
_OFF_AXIS = np.array([0.2, 0.39, 0.12, 0.07, 0.17])
_LENGTH_ERROR = np.array([0.1, 0.24, 0.22, 0.13, 0.13])
_SPLAY, _SPLAY_ERROR = np.radians([[-48, -11, 2, 9, 16], [14, 15, 11, 10, 18]])
# The palm's circle gives the hand's size, direction and place only roughly, so changes are tried.
_SCALES, _TURNS, _SHIFTS = np.reshape(
    np.meshgrid([0.82, 1, 1.15], range(-21, 22, 7), [-0.18, 0, 0.15]), (3, -1)
)
_CHANGES = _SCALES * np.exp(1j * np.radians(_TURNS))
_CHANGE_ERRORS = np.array([0.13, 12, 0.17])
_CHANGE_COSTS = np.column_stack([np.log(_SCALES), _TURNS, _SHIFTS]) ** 2 @ _CHANGE_ERRORS**-2
_LONE_ANGLE = 8.0
# A peak may also be a folded finger's middle joint: this far from its root, and at this cost.
_BENT_AT, _BENT_ERROR, _BENT_COST = 0.2, 0.14, 2.0
_WORST_FIT = 30.0  # squared deviations per finger, beyond which the patch is no hand


def _oddness(fingers: tuple[int, ...]) -> float:
    """Tendons make the ring finger hard to raise alone, and most postures raise the index."""
    lone_ring = 3 in fingers and 2 not in fingers and 4 not in fingers
    return (
        4.0 * lone_ring
        + 2.0 * (1 not in fingers and fingers not in ((), (0,)))
        + 1.0 * (4 in fingers and 3 not in fingers)
    )


_CHOICES = [np.array(list(combinations(range(5), n)), int) for n in range(6)]
# By the set of straight fingers, with one bit for each.
_ODDNESS = np.array([_oddness(tuple(n for n in range(5) if bits >> n & 1)) for bits in range(32)])
_LONE_FINGER = np.isin(np.arange(32), [2, 4, 8, 16])


@dataclass(frozen=True, eq=False)
class Fit:
    """21 landmarks, in the silhouette's own pixels."""

    points: Array  # complex
    nearer: Array  # than the palm
    shown: Array  # the fingers whose tips the silhouette shows
    misfit: float


def fit_hand(found: Extrema) -> Fit | None:
    """None if no hand has such tips. The palm is taken to face the camera."""
    palm, count = found.radius / _RADIUS, len(found.tips)
    if count > 5:
        return None
    tips = (found.tips - _FLESH * palm * found.directions - found.centre) / (found.forward * palm)
    order = np.argsort(np.angle(tips + 0.5))
    pairs = np.array([tips[order], found.directions[order] / found.forward])
    # Axes: tip or direction, mirrored, change, tip.
    tips, directions = (
        np.stack([pairs, pairs[:, ::-1].conj()], axis=1)[:, :, None] * _CHANGES[:, None]
    )
    from_roots = (tips + _CENTRE + _SHIFTS[:, None])[..., None] - _ROOTS
    costs = (
        ((from_roots * (directions / np.abs(directions)).conj()[..., None]).imag / _OFF_AXIS) ** 2
        + ((np.abs(from_roots) - _LENGTHS) / _LENGTH_ERROR) ** 2
        + ((np.angle(from_roots) - _SPLAY) / _SPLAY_ERROR) ** 2
    )
    as_bent = (np.abs(from_roots - _BENT_AT) / _BENT_ERROR) ** 2 + _BENT_COST
    as_bent[..., 0] = np.inf
    assigned = np.s_[:, :, np.arange(count), _CHOICES[count]]
    straight = (costs < as_bent)[assigned]
    bits = (straight << _CHOICES[count]).sum(axis=-1)
    totals = np.minimum(costs, as_bent)[assigned].sum(axis=-1) + _ODDNESS[bits]
    # Alone, the thumb differs from the index mostly by its angle to the arm.
    angles = np.angle(np.stack([pairs[0], pairs[0, ::-1]]))[:, None, None]
    totals += _LONE_FINGER[bits] * _LONE_ANGLE * (straight * angles**4).sum(axis=-1)
    totals += _CHANGE_COSTS[:, None]
    mirrored, change, choice = np.unravel_index(totals.argmin(), totals.shape)
    real_tips = np.flatnonzero(straight[mirrored, change, choice])
    misfit, shown = float(totals.min()) / max(count, 1), _CHOICES[count][choice, real_tips]
    if misfit > _WORST_FIT:
        return None

    model = _FOLDED.copy()
    if found.joined and count >= 4:  # a flat hand, whose thumb lies against it
        model[1:5] = _THUMB_ALONGSIDE
    flat, nearer = model[:, 1] + 1j * model[:, 0], model[:, 2]
    # A finger that stands out is straight, however short it looks.
    along = from_roots[mirrored, change, real_tips, shown]
    along *= np.maximum(0.92 * _LENGTHS[shown] / np.abs(along), 1)
    flat[1:].reshape(5, 4)[shown] = (
        _ROOTS[shown, None] + along[:, None] * (_JOINTS / _LENGTHS[:, None])[shown]
    )
    nearer[1:].reshape(5, 4)[shown, 1:] = 0.05
    flat = (flat - _CENTRE - _SHIFTS[change]) / _CHANGES[change]
    points = found.centre + (flat.conj() if mirrored else flat) * found.forward * palm
    return Fit(points, nearer * palm / abs(_CHANGES[change]), shown, misfit)
