"""Tells whether a fingertip's path is a circle, a V or a cross, by comparing it with templates."""

import numpy as np

from ispace_hand.points import Array

_POINTS = 24
# The misfit allowed, as a share of the path's spread; the least spread, in metres; and the least
# ratio of the narrow side to the long one.
_LIMITS = {"circle": (0.4, 0.05, 0.5), "v": (0.42, 0.04, 0.25), "cross": (0.52, 0.04, 0.4)}


def _resampled(paths: Array, along: Array, starts: Array) -> Array:
    """For each start, evenly spaced points of the path from there on. Points are complex."""
    steps = along[starts, None] + (along[-1] - along[starts, None]) * np.linspace(0, 1, _POINTS)
    return np.asarray(np.interp(steps, along, paths))


def _normalised(shapes: Array) -> tuple[Array, Array, Array]:
    """Centred and stretched to unit width and height, with the width and height that they had."""
    centred = shapes - shapes.mean(axis=1, keepdims=True)
    width, height = centred.real.std(axis=1) + 1e-9, centred.imag.std(axis=1) + 1e-9
    return centred.real / width[:, None] + 1j * centred.imag / height[:, None], width, height


def _arc_lengths(path: Array) -> Array:
    return np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])


def _templates() -> tuple[list[str], Array]:
    """x runs to the operator's right, and y up."""
    turn = np.exp(2j * np.pi * np.linspace(0, 1, 49))
    shapes = [("circle_ccw", turn * start) for start in turn[:-1:3]]
    shapes += [("circle_cw", circle.conj()) for _, circle in shapes]
    for name, corners in (
        ("v", [-0.7 + 1j, -1j, 0.7 + 1j]),
        ("cross", [-1 + 1j, 1 - 1j, -1 - 1j, 1 + 1j]),  # the strokes joined along the bottom
        ("cross", [-1 + 1j, 1 - 1j, 1 + 1j, -1 - 1j]),  # or along the side
    ):
        shapes += [(name, np.array(corners)), (name, -np.conj(corners))]
    paths = [_resampled(path, _arc_lengths(path), np.zeros(1, int))[0] for _, path in shapes]
    return [name for name, _ in shapes], _normalised(np.array(paths))[0]


_NAMES, _TEMPLATES = _templates()
_MISFIT, _SMALLEST, _NARROWEST = np.transpose([_LIMITS[name.split("_")[0]] for name in _NAMES])


def best_stroke(path: Array, starts: Array) -> tuple[str, float]:
    """The template that fits best from any of the `starts` to the end of the complex path.

    Returns its name and its misfit, in which 1 is the most that is allowed.
    """
    shapes, width, height = _normalised(_resampled(path, _arc_lengths(path), starts))
    # Both have a mean square of 2, so one product gives every mean squared distance.
    misfits = np.sqrt(np.abs(2 - (shapes @ _TEMPLATES.conj().T).real / _POINTS)) / _MISFIT
    larger, smaller = np.maximum(width, height)[:, None], np.minimum(width, height)[:, None]
    misfits[(larger < _SMALLEST) | (smaller < _NARROWEST * larger)] = np.inf
    row, template = divmod(int(misfits.argmin()), len(_NAMES))
    return _NAMES[template], float(misfits[row, template])
