"""The vision stage: the chosen finder, and the checks that every finder needs."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ispace_hand.points import Array
from ispace_hand.scene import Hands
from ispace_vision.camera import Camera
from ispace_vision.contour.finder import ContourFinder
from ispace_vision.finder import Finder, Frame, size_of
from ispace_vision.freezing import FreezeWatch
from ispace_vision.learned import LearnedFinder
from ispace_vision.network_files import network_folder
from ispace_vision.networks import Networks
from ispace_vision.rig import Rig

_PHOTO_FOCAL_LENGTH = 3.0  # of the long side


class Vision:
    """Frames in, hands out."""

    def __init__(
        self, finder: str = "learned", precision: str = "auto", alert: Callable[[], bool] = bool
    ) -> None:
        """`alert` tells whether the robot may be moving, when new hands must be seen soonest."""
        self.alert = alert
        self._finder: Finder = (
            ContourFinder()
            if finder == "contour"
            else LearnedFinder(Networks(network_folder(), precision))
        )
        self._freezes = FreezeWatch()

    def __call__(self, frame: Frame) -> Hands:
        """The hands in the next frame of a stream."""
        hands, frozen = self._finder(frame, self.alert()), self._freezes.fault(frame)
        return replace(hands, fault=frozen) if frozen else hands

    def in_still(self, frame: Frame) -> Hands:
        """The hands in a frame that stands alone."""
        return self._finder.in_photo(frame)

    def in_photo(self, image: Array) -> Hands:
        """The hands in a photo from an unknown camera. Their shape is right, their distance not."""
        width, height = size_of(image)
        # A photo may be a crop, so a hand that fills it need not be near: little perspective.
        focal = _PHOTO_FOCAL_LENGTH * max(width, height)
        matrix = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        return self.in_still(Frame(0.0, (image,), Rig((Camera(matrix, size=(width, height)),))))
