"""Fits one hand with steady bones to what each camera saw."""

import math
from collections.abc import Sequence

import numpy as np

from ispace_hand.points import AVERAGE_PALM_LENGTH, Array, length, unit
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.stereo import PALM_LANDMARKS, PALM_LENGTH_RANGE, Match, View
from ispace_vision.sightings import HandSighting

# A view's errors, as standard deviations in metres: small across its rays, large along them.
_ACROSS_RAY, _ALONG_RAY = 0.001, 0.012
_PIXEL_NOISE = 0.3
_GAP_SHARE = 0.06
_VOTES = 2  # rounds of reweighting
_MISREAD = 0.014  # metres off, at which a view's finger counts a quarter
_DEPTH_FORGIVEN = 0.7  # of an error along the ray, where the network is always rough
_BONE_GIVE = 0.0012  # metres by which a bone may seem to stretch
_MEMORY = 600  # frames over which sizes are averaged
_WEIGHT_OF_ONE_VIEW = 0.1  # in that average, since one camera only guesses at size
# The landmarks at the ends of each finger's lowest bone. No two bones share one.
_BASES, _MIDS = np.array([2, 5, 9, 13, 17]), np.array([3, 6, 10, 14, 18])
_AIM = np.array([5, 8])  # the index knuckle and tip
_IDENTITY = np.eye(3)


def view_of(camera: Camera, sighting: HandSighting) -> View:
    """The sighting as a 3D shape, using the network's own depths."""
    behind_palm = (sighting.depths - sighting.depths[PALM_LANDMARKS].sum() / 5) / camera.focal
    shape = camera.rays(sighting.pixels) * np.maximum(1 + behind_palm, 0.2)[:, None]
    noise = (_PIXEL_NOISE + sighting.doubt) / camera.focal
    return View(camera.centre, camera.rotation[2], shape, noise)


def _placed(views: Sequence[View], match: Match) -> tuple[Array, Array]:
    """Each view's own landmarks (views, 21, 3), and the depths of the palm that they are at."""
    origins = np.array([view.origin for view in views])
    shapes = np.array([view.shape for view in views])
    if len(views) == 2:
        depths = np.array(match.depths)
        return origins[:, None] + shapes * depths[:, None, None], depths
    rays = unit(shapes[:, PALM_LANDMARKS].sum(axis=1))
    across = _IDENTITY - rays[:, :, None] * rays[:, None, :]
    centre, _ = _weighted_mean(origins, across)
    depths = ((centre - origins) * [view.axis for view in views]).sum(axis=1)
    # On one centre, so that errors of calibration and timing do not bend the fingers.
    guesses = shapes * depths[:, None, None]
    return guesses + centre - guesses[:, PALM_LANDMARKS].mean(axis=1, keepdims=True), depths


def _weighted_mean(guesses: Array, weights: Array) -> tuple[Array, Array]:
    """The mean of points (views, ..., 3) weighted by inverse covariances, and its covariance."""
    covariances = np.linalg.inv(weights.sum(axis=0) + 1e-9 * _IDENTITY)
    return (covariances @ (weights @ guesses[..., None]).sum(axis=0))[..., 0], covariances


def _agreement(offsets: Array, rays: Array) -> Array:
    """Weights (views, 21), which fall for a whole finger as any landmark of it is off."""
    errors = length(offsets - _DEPTH_FORGIVEN * (offsets * rays).sum(axis=-1, keepdims=True) * rays)
    errors[:, 1:] = errors[:, 1:].reshape(-1, 5, 4).max(axis=2).repeat(4, axis=1)
    return np.asarray(1 / (1 + (errors / _MISREAD) ** 2) ** 2)


class HandFit:
    """One hand over time. It remembers the hand's size for when only one camera sees it."""

    def __init__(self) -> None:
        self.palm = AVERAGE_PALM_LENGTH  # metres
        self.aim_error = 0.0  # radians, of the index finger when two cameras last saw it
        self._bones, self._bones_weight = np.zeros(5), 0.0
        self._measurements = 0

    def allows(self, view: View, depth: float) -> bool:
        """Whether the view, this many metres away, has the size of a hand."""
        return PALM_LENGTH_RANGE[0] < depth / view.depth_for(1.0) < PALM_LENGTH_RANGE[1]

    def measure_palm(self, view: View, depth: float) -> None:
        """Takes the hand's size at a known depth into its running mean."""
        self._add_palm(depth / view.depth_for(1.0))

    def from_one(self, view: View, depth: float | None = None) -> Array:
        """The landmarks (21, 3), at a measured depth or at the one that the hand's size implies."""
        points = view.at_depth(depth or view.depth_for(self.palm))
        self._measure_bones(points, _WEIGHT_OF_ONE_VIEW)
        self._set_bones(points)
        return points

    def from_several(
        self, views: Sequence[View], match: Match, trust: Array | None = None
    ) -> Array:
        """The landmarks (21, 3) that best agree with the views, of which `match` is the first two.

        Each view weighs a point by direction, so cameras far apart give true triangulation,
        while a short baseline gives only position and scale and leaves depth to the network.
        `trust` weighs whole views. Among three or more, one that misreads a finger is outvoted.
        """
        guesses, depths = _placed(views, match)
        drift = (np.array([view.noise for view in views]) * depths[:, None]) ** 2
        if len(views) == 2:
            # Rays that miss each other are off by about as much in the direction that is unseen.
            drift += _GAP_SHARE * (match.gaps**2 + (match.miss * match.palm) ** 2)
        across, along = (
            1 / (error**2 + drift)[..., None, None] for error in (_ACROSS_RAY, _ALONG_RAY)
        )
        rays = unit(np.array([view.shape for view in views]))
        weights = across * _IDENTITY + (along - across) * (rays[..., :, None] * rays[..., None, :])
        if trust is not None:
            weights *= (trust / trust.max())[:, None, None, None]
        points, covariances = _weighted_mean(guesses, weights)
        for _ in range(_VOTES if len(views) > 2 else 0):
            agreement = _agreement(guesses - points, rays)[..., None, None]
            points, covariances = _weighted_mean(guesses, weights * agreement)

        self._add_palm(float(np.median(depths / [view.depth_for(1.0) for view in views])))
        self._keep_bones(points, covariances)
        variance = covariances[_AIM].trace(axis1=1, axis2=2).sum()
        self.aim_error = math.sqrt(variance) / (math.dist(*points[_AIM]) + 1e-9)
        return np.asarray(points)

    def _add_palm(self, palm: float) -> None:
        self._measurements = min(self._measurements + 1, _MEMORY)
        self.palm += (palm - self.palm) / self._measurements

    def _keep_bones(self, points: Array, covariances: Array) -> None:
        """Moves each bone's ends toward its usual length, mostly where they are least certain."""
        lengths = self._measure_bones(points, 1.0)
        directions = unit(points[_MIDS] - points[_BASES])[..., None]
        at_base, at_mid = covariances[_BASES] @ directions, covariances[_MIDS] @ directions
        variance = ((at_base + at_mid) * directions).sum(axis=1) + _BONE_GIVE**2
        pull = (self._bones - lengths)[:, None] / variance
        points[_BASES] -= pull * at_base[..., 0]
        points[_MIDS] += pull * at_mid[..., 0]
        self._set_bones(points)  # that step is linear, and overshoots where the views disagree much

    def _measure_bones(self, points: Array, weight: float) -> Array:
        """Takes the bones' present lengths into their running mean, and returns them."""
        lengths = length(points[_MIDS] - points[_BASES])
        self._bones_weight = min(self._bones_weight + weight, _MEMORY)
        self._bones += (lengths - self._bones) * (weight / self._bones_weight)
        return lengths

    def _set_bones(self, points: Array) -> None:
        points[_MIDS] = points[_BASES] + unit(points[_MIDS] - points[_BASES]) * self._bones[:, None]
