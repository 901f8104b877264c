"""The hand's own frame, in which a posture looks the same wherever and whoever the hand is."""

import numpy as np

from ispace_hand.points import BASES, MIDS, TIPS, WRIST, Array, length, unit

# Each axis is a weighted sum over the wrist and all four knuckles, to average out their noise.
_ALONG_AND_ACROSS = np.zeros((2, 16))
_ALONG_AND_ACROSS[0, WRIST] = -1.0
_ALONG_AND_ACROSS[0, BASES] = 0.0, 0.35, 0.35, 0.2, 0.1
_ALONG_AND_ACROSS[1, BASES] = 0.0, -0.75, -0.25, 0.25, 0.75

_PALM_SIDE = np.zeros(16)
_PALM_SIDE[MIDS] = _PALM_SIDE[TIPS] = 1.0
_NEXT, _PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])


def palm_axes(skeleton: Array) -> tuple[Array, Array]:
    """Returns the axes (..., 3, 3) as rows, and the palm's size (...) in the skeleton's unit.

    x runs across the palm from index to little, y from the wrist to the knuckles, and z is
    their normal, on whichever side makes the frame right-handed.
    """
    spans = _ALONG_AND_ACROSS @ skeleton
    size = length(spans[..., 0, :]) + 1e-12
    axes = np.empty((*skeleton.shape[:-2], 3, 3))
    y = axes[..., 1, :] = spans[..., 0, :] / size[..., None]
    across = spans[..., 1, :]
    x = axes[..., 0, :] = unit(across - (across * y).sum(axis=-1, keepdims=True) * y)
    # np.cross costs more than all of this function on a single hand.
    axes[..., 2, :] = x[..., _NEXT] * y[..., _PREVIOUS] - x[..., _PREVIOUS] * y[..., _NEXT]
    return axes, size


def in_hand_frame(skeleton: Array) -> Array:
    """The skeleton (..., 16, 3) in palm lengths, from the wrist, with z out of the palm.

    The palm's side is the one that the fingers bend toward. Left hands, right hands and
    mirrored images therefore all give the same numbers, with no handedness label.
    """
    axes, size = palm_axes(skeleton)
    local = (skeleton - skeleton[..., :1, :]) @ (axes.swapaxes(-1, -2) / size[..., None, None])
    local[..., 2] *= np.copysign(1.0, local[..., 2] @ _PALM_SIDE)[..., None]
    return np.asarray(local)


def finger_directions(skeleton: Array) -> Array:
    """Unit vectors (..., 5, 3) from each finger's base to its tip."""
    return unit(skeleton[..., TIPS, :] - skeleton[..., BASES, :])


def finger_reach(skeleton: Array) -> Array:
    """Each finger's (..., 5) distance from wrist to tip, over that from wrist to base."""
    distances = length(skeleton - skeleton[..., :1, :])
    return np.asarray(distances[..., TIPS] / (distances[..., BASES] + 1e-9))
