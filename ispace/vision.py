"""Vision and the tracker, chained as the nodes chain them."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from ispace.tracking import RoomTracking
from ispace_hand.points import Array
from ispace_hand.scene import Hands
from ispace_vision.contour.finder import ContourFinder
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.rig import Rig
from ispace_vision.input.frames import Frame, Picture, size_of
from ispace_vision.input.freezing import FreezeWatch
from ispace_vision.learned.finder import LearnedFinder
from ispace_vision.learned.network_files import network_folder
from ispace_vision.learned.networks import Networks
from ispace_vision.sightings import Attention, Finder, Sightings
from ispace_vision.tracking.tracker import Tracker

_PHOTO_FOCAL_LENGTH = 3.0  # of the long side


def finder_maker(finder: str, precision: str) -> Callable[[], Finder]:
    """Gives a function that makes one camera's finder. They all share the networks."""
    if finder == "contour":
        return ContourFinder
    return partial(LearnedFinder, Networks(network_folder(), precision))


class Finders:
    """Each camera's finder, and the watch for its freezing."""

    def __init__(self, finder: str, precision: str) -> None:
        self._finders: dict[int, Finder] = defaultdict(finder_maker(finder, precision))
        self._freezes: dict[int, FreezeWatch] = defaultdict(FreezeWatch)

    def __getitem__(self, camera: int) -> Finder:
        return self._finders[camera]

    def look(
        self, camera: int, name: str, picture: Picture, attention: Attention
    ) -> tuple[Sightings, str]:
        """What is in the camera's next picture, and any complaint about it."""
        is_frozen = self._freezes[camera].is_frozen(picture)
        complaint = f"the {name} camera repeats one picture" if is_frozen else ""
        return self._finders[camera](picture, attention), complaint


class Vision:
    """Pictures in, people and hands out: each camera's finder, and the tracker."""

    def __init__(
        self, finder: str = "learned", precision: str = "auto", alert: Callable[[], bool] = bool
    ) -> None:
        """`alert` tells whether the robot may be moving, when new hands must be seen soonest."""
        self.alert = alert
        self.tracking = RoomTracking(())
        self._finders = Finders(finder, precision)

    def __call__(self, frame: Frame) -> Hands:
        """The people and hands in the next frame of a stream."""
        for camera, picture in frame.pictures.items():
            self._look(camera, picture, frame.rig)
        hands = self.tracking.hands(frame.rig)
        assert hands, "pictures with one stamp always make a moment"
        return hands

    def add(self, camera: int, picture: Picture, rig: Rig) -> Hands | None:
        """Takes one camera's next picture. Returns the moment that it completes, if it does."""
        self._look(camera, picture, rig)
        return self.tracking.hands(rig)

    def _look(self, camera: int, picture: Picture, rig: Rig) -> None:
        if (names := rig.names[: len(rig.cameras)]) != self.tracking.names:
            self.tracking = RoomTracking(names)
        attention = self.tracking.tracker.attention(camera, self.alert())
        sightings, complaint = self._finders.look(camera, names[camera], picture, attention)
        has_depth = picture.depth is not None
        self.tracking.gatherer.add(camera, picture.t, sightings, has_depth, complaint)

    def in_still(self, frame: Frame) -> Hands:
        """The people and hands in a frame that stands alone."""
        pictures, tracker = frame.pictures, Tracker()
        seen = {i: self._finders[i].in_photo(each, Attention()) for i, each in pictures.items()}
        hands = tracker(frame.t, frame.rig, seen, is_photo=True)
        hints = {index: tracker.attention(index, alert=False) for index in pictures}
        if not any(attention.hands for attention in hints.values()):
            return hands
        seen = {i: self._finders[i].in_photo(each, hints[i]) for i, each in pictures.items()}
        return Tracker()(frame.t, frame.rig, seen, is_photo=True)

    def in_photo(self, image: Array) -> Hands:
        """The hands in a photo from an unknown camera. Their shape is right, their distance not."""
        width, height = size_of(image)
        # A photo may be a crop, so a hand that fills it need not be near: little perspective.
        focal = _PHOTO_FOCAL_LENGTH * max(width, height)
        matrix = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        return self.in_still(Frame(0.0, (image,), Rig((Camera(matrix, size=(width, height)),))))
