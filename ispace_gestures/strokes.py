"""Tells whether a fingertip's path is a circle, a V or a cross, by comparing it with templates."""

import numpy as np

from ispace_hand.points import Array

_POINTS = 24
_SMALLEST = 0.035  # metres: the standard deviation of the smallest path that counts
_NARROWEST = 0.3  # width over height, or the reverse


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


def best_stroke(path: Array, starts: Array) -> tuple[str, float, int]:
    """The template that fits best from any of the `starts` to the end of the complex path.

    Returns its name, the misfit as a share of the path's spread, and the start.
    """
    shapes, width, height = _normalised(_resampled(path, _arc_lengths(path), starts))
    # Both have a mean square of 2, so one product gives every mean squared distance.
    misfits = 4 - 2 * (shapes @ _TEMPLATES.conj().T).real / _POINTS
    larger, smaller = np.maximum(width, height), np.minimum(width, height)
    misfits[(larger < _SMALLEST) | (smaller < _NARROWEST * larger)] = np.inf
    row, template = divmod(int(misfits.argmin()), len(_NAMES))
    return _NAMES[template], float(np.sqrt(max(misfits[row, template], 0) / 2)), int(starts[row])
