"""Finds the palm, the forearm, and the outline's peaks and valleys. Points are complex."""

from dataclasses import dataclass

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.contour.silhouettes import Silhouette

# Lengths are in palm radii, the radius of the largest circle that fits inside the palm. They were
# fitted to simulated hands and to half of the real photos; the other half judges them.
_FINGER_WIDTH = 0.45
_CURVATURE_STEP = 0.9  # k, about two fingers' width
_SHARP = np.radians(36)  # the least turn over two such steps that makes an extremum
_FINGER_DEPTH, _SLENDER = 0.89, 1.27  # at this depth below a tip, the most width over height
_THICK, _PALM_REACH = 0.84, 1.37
_BEYOND_PALM, _KNUCKLE = 1.25, 0.28
_LONG_DEPTH, _LONG_SLENDER = 1.34, 0.54
_THUMB_ANGLE = np.radians(67)
_CROSSING_STEP = 0.05
_CROSSINGS = np.array([2.07, 2.67])  # two lines across the fingers, ahead of the palm's centre
_ACROSS = np.arange(-2, 2, _CROSSING_STEP)
_ONE_FINGER, _TWO_FINGERS, _FANNED = 0.56, 0.63, 1.56  # widths
_FAR_OUT = 1.75  # beside a finger, a peak this far out is another, even if the two touch
_SHORTER = np.array([0.2, 0, 0.15, 0.65])  # than the middle finger, from index to little
_CIRCLE = np.exp(2j * np.pi * np.arange(48) / 48)


@dataclass(frozen=True, eq=False)
class Extrema:
    """What a silhouette shows of a hand, without its forearm."""

    centre: complex
    radius: float
    forward: complex  # the unit vector from the wrist to the palm
    tips: Array
    directions: Array  # of the fingers, as unit vectors
    valleys: Array
    joined: bool  # some fingers lie together, so their tips were told apart by width alone


def extrema_of(silhouette: Silhouette) -> Extrema | None:
    """None if the patch has no palm."""
    outline = silhouette.outline
    padded = cv2.copyMakeBorder(silhouette.mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    inside = cv2.distanceTransform(padded, cv2.DIST_L2, 3)[1:-1, 1:-1]
    thickest = float(inside.max())
    if thickest < 5:
        return None
    peaks, valleys = _curvature_extrema(outline, max(round(_CURVATURE_STEP * thickest), 3))
    free = _off_the_edge(outline, inside.shape)
    tips, directions = _fingers(
        outline, peaks[outline[peaks].imag < len(inside) - 2], _FINGER_DEPTH * thickest, _SLENDER
    )
    ends = (
        tips
        if len(tips)
        else outline[peaks[free[peaks] & (outline[peaks].imag < outline.imag.mean())]]
    )
    centre, radius = _palm(inside, thickest, ends, outline[~free])
    far = outline[peaks[free[peaks]]]
    far = far[(np.abs(far - centre) > _FAR_OUT * radius) & ~np.isin(far, tips)]
    if len(tips):
        far = far[np.abs(far - tips[:, None]).min(axis=0) < 1.3 * radius]
        tips, directions = (
            np.append(tips, far),
            np.append(directions, (far - centre) / np.abs(far - centre)),
        )
    beyond = np.abs(tips - centre) > _BEYOND_PALM * radius
    tips, directions = tips[beyond], directions[beyond]
    forward = _forward(silhouette.mask, centre, radius, tips, outline[~free])

    def on_hand(points: Array) -> Array:  # the rest is forearm
        return np.asarray(
            ((points - centre) * forward.conjugate()).real > -0.55 * np.abs(points - centre)
        )

    local = (tips - centre) / (forward * radius)
    # Beside long fingers, a short peak is the knuckle of a folded one, unless it is the thumb.
    sideways = np.abs(np.angle(local)) > _THUMB_ANGLE
    real = on_hand(tips) & (
        sideways | (np.abs(local) - 1 > _KNUCKLE * (np.abs(local).max(initial=1) - 1))
    )
    tips, directions = tips[real], directions[real]
    if joined := _lie_together(
        silhouette.mask, centre, forward * radius, _long_fingers(outline, tips, radius)
    ):
        ahead = (outline - centre) / (forward * radius)
        thumb = np.flatnonzero(sideways[real] & (local[real].real < 1.3))[:1]
        tips = np.append(tips[thumb], centre + _flat_tips(ahead) * forward * radius)
        directions = np.append(directions[thumb], [forward] * 4)
    return Extrema(
        centre,
        radius,
        forward,
        tips,
        directions,
        outline[valleys][on_hand(outline[valleys])],
        joined,
    )


def _curvature_extrema(outline: Array, k: int) -> tuple[Array, Array]:
    """The indices of peaks and of valleys, by k-curvature. The turn's sign tells them apart."""
    ring = np.concatenate([outline[-k:], outline, outline[:k]])
    turn = -np.angle((ring[2 * k :] - outline) * (outline - ring[: -2 * k]).conj())
    found = []
    for signed in (turn, -turn):
        wrapped = np.concatenate([signed[-k:], signed, signed[:k]])[None]
        smooth = cv2.blur(wrapped, (k | 1, 1)) + 1e-9 * np.arange(wrapped.shape[1])
        highest = cv2.dilate(smooth, np.ones((1, k | 1), np.uint8))
        found.append(np.flatnonzero((smooth == highest)[0, k:-k] & (signed > _SHARP)))
    return found[0], found[1]


def _off_the_edge(outline: Array, shape: tuple[int, ...]) -> Array:
    """An arm leaves the picture at the bottom or the sides; a fingertip may graze the top."""
    return np.asarray(
        (outline.real > 0) & (outline.real < shape[1] - 1) & (outline.imag < shape[0] - 1)
    )


def _fingers(outline: Array, peaks: Array, depth: float, slender: float) -> tuple[Array, Array]:
    """The peaks that stand on something long and narrow, and their directions."""
    down = round(depth)
    before, after = outline[(peaks - down) % len(outline)], outline[(peaks + down) % len(outline)]
    along = outline[peaks] - (before + after) / 2
    narrow = np.abs(after - before) < slender * np.abs(along)
    return outline[peaks[narrow]], along[narrow] / np.abs(along[narrow])


def _palm(inside: Array, thickest: float, tips: Array, edge: Array) -> tuple[complex, float]:
    """A forearm can be as thick as the palm, so this takes the thick place nearest the fingers."""
    rows, columns = np.nonzero(inside > _THICK * thickest)
    thick = columns + 1j * rows
    if len(tips):
        remoteness = np.abs(thick - tips.mean())
    else:
        remoteness = -np.abs(thick - edge.mean()) if len(edge) else rows
    near = np.abs(thick - thick[remoteness.argmin()]) < _PALM_REACH * thickest
    depths = inside[rows[near], columns[near]]
    return complex(thick[near][depths > 0.93 * depths.max()].mean()), float(depths.max())


def _forward(mask: Array, centre: complex, radius: float, tips: Array, edge: Array) -> complex:
    """Away from the forearm, which is the widest arc of skin around the palm that is no finger."""
    skin = _is_skin(mask, centre + 1.55 * radius * _CIRCLE)
    hint = (
        complex((tips - centre).sum()) if len(tips) else centre - edge.mean() if len(edge) else -1j
    )
    hint /= abs(hint) + 1e-9
    behind = skin & ((_CIRCLE * hint.conjugate()).real < 0.1)
    if behind.sum() < 3:
        return hint
    middle = _CIRCLE[
        (np.real(np.outer(_CIRCLE, _CIRCLE[behind].conj())) > 0.85).sum(axis=1).argmax()
    ]
    arm = complex(_CIRCLE[skin & ((_CIRCLE * middle.conjugate()).real > 0.6)].sum())
    return -arm / abs(arm)


def _long_fingers(outline: Array, tips: Array, radius: float) -> int:
    """How many of the tips are on fingers that stand free for most of their length."""
    peaks = np.abs(outline - tips[:, None]).argmin(axis=1)
    return len(_fingers(outline, peaks, _LONG_DEPTH * radius, _LONG_SLENDER)[0])


def _lie_together(mask: Array, centre: complex, ahead: complex, separate: int) -> bool:
    """Whether this is a flat hand, whose fingers share one outline."""
    far, farthest = _is_skin(mask, centre + ahead * (_CROSSINGS[:, None] + 1j * _ACROSS))
    runs = np.diff(np.flatnonzero(far[1:] != far[:-1]))[int(far[0]) :: 2] * _CROSSING_STEP
    wide = runs.max(initial=0) > _TWO_FINGERS
    span = np.ptp(_ACROSS[farthest]) if farthest.any() else 0
    tapers = span < _FANNED and (span > _ONE_FINGER or not separate)
    return bool(wide and tapers and separate < 2)


def _flat_tips(outline: Array) -> Array:
    """Four tips side by side, for an outline in palm radii with the fingers along the real axis."""
    farthest = outline[outline.real.argmax()]
    middle = outline[outline.real >= min(1.4, farthest.real)].imag.mean()
    shorter = _SHORTER if farthest.imag < middle else _SHORTER[::-1]
    return np.asarray(
        max(farthest.real, 2.9) - shorter + 1j * (middle + _FINGER_WIDTH * np.arange(-1.5, 2))
    )


def _is_skin(mask: Array, points: Array) -> Array:
    x, y = points.real.clip(0, mask.shape[1] - 1), points.imag.clip(0, mask.shape[0] - 1)
    return np.asarray(mask[y.astype(int), x.astype(int)] > 0)
