"""Fits one hand to what each camera saw."""

from collections.abc import Sequence

import numpy as np

from ispace_hand.points import AVERAGE_PALM_LENGTH, Array, unit
from ispace_vision.camera import Camera
from ispace_vision.networks import Sighting
from ispace_vision.stereo import PALM_LANDMARKS, Match, View

# A view's errors, as standard deviations in metres: small across its rays, large along them.
_ACROSS_RAY, _ALONG_RAY = 0.002, 0.012
_PIXEL_NOISE = 0.7


def view_of(camera: Camera, sighting: Sighting) -> View:
    """The sighting as a 3D shape, using the network's own depths."""
    behind_palm = (sighting.depths - sighting.depths[PALM_LANDMARKS].mean()) / camera.focal
    shape = camera.rays(sighting.pixels) * np.maximum(1 + behind_palm, 0.2)[:, None]
    return View(camera.centre, camera.rotation[2], shape, camera.focal)


class HandFit:
    """One hand over time. It remembers the hand's size for when only one camera sees it."""

    def __init__(self) -> None:
        self.palm = AVERAGE_PALM_LENGTH  # metres
        self._measurements = 0

    def from_one(self, view: View) -> Array:
        """The landmarks (21, 3), at the distance that the hand's size implies."""
        return view.at_depth(view.depth_for(self.palm))

    def from_two(self, views: Sequence[View], match: Match) -> Array:
        """The landmarks (21, 3) that best agree with both views.

        Each view weighs a point by direction, so cameras far apart give true triangulation,
        while a short baseline gives only position and scale and leaves depth to the network.
        """
        self._measurements = min(self._measurements + 1, 30)
        self.palm += (match.palm - self.palm) / self._measurements
        information, pull = np.zeros((21, 3, 3)), np.zeros((21, 3, 1))
        for view, depth in zip(views, match.depths, strict=True):
            across = _ACROSS_RAY**2 + (_PIXEL_NOISE * depth / view.focal) ** 2
            rays = unit(view.shape)
            along = rays[:, :, None] * rays[:, None, :]
            weight = (np.eye(3) - along) / across + along / _ALONG_RAY**2
            information += weight
            pull += weight @ view.at_depth(depth)[:, :, None]
        return np.asarray(np.linalg.solve(information, pull)[:, :, 0])
