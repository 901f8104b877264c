"""One hand over time: its 3D shape, and what it looks like."""

from dataclasses import dataclass, field

import numpy as np

from ispace_hand.person import Side
from ispace_hand.points import SKELETON_LANDMARKS, Array, Hand, length
from ispace_vision.geometry.stereo import PALM_LANDMARKS
from ispace_vision.surface import colour_gap
from ispace_vision.tracking.fusion import HandFit
from ispace_vision.tracking.hand_groups import Group
from ispace_vision.tracking.hand_views import HandView, Owner
from ispace_vision.tracking.outlines import stereo_landmarks
from ispace_vision.tracking.smoothing import Smoother

_CARRY_ON = 0.5  # seconds for which one camera's hand still counts as measured
_AIM_ERROR_OF_ONE_VIEW, _AIM_ERROR_OF_OUTLINES = 0.3, 0.15  # radians
_ALONG_GUESSED = 0.3  # what a metre along the line of sight counts for, where it is a guess
_OTHER_SKIN = 0.35  # a colour gap. One real hand's reaches 0.28 from one picture to the next.
_FAR_APART = 0.9  # the cosine between two rays: 26 degrees
_CLEAR = 0.9  # presence
_HOLE = 0.15  # seconds for which the last depth bridges a hole in the depth image
_OTHER_POSTURE, _SLIGHTLY_OTHER_SKIN = 0.8, 0.12  # palm lengths; a colour gap
_SURELY_OTHER_SIDE = 0.85  # between two chances of being a right hand


@dataclass(eq=False)
class Looks:
    """How a hand last appeared in each camera, by the camera's index."""

    colours: dict[int, Array] = field(default_factory=dict)
    rights: dict[int, float] = field(default_factory=dict)
    pixels: dict[int, Array] = field(default_factory=dict)

    def note(self, view: HandView) -> None:
        """Takes a view of the hand."""
        self.colours[view.index] = view.sighting.colour
        self.rights[view.index] = view.sighting.right
        self.pixels[view.index] = view.sighting.pixels

    def fit(self, view: HandView) -> bool:
        """Whether the view could be of the same hand."""
        right = self.rights.get(view.index, 0.5)
        return abs(view.sighting.right - right) < _SURELY_OTHER_SIDE and self.fit_in_colour(view)

    def is_switched(self, view: HandView) -> bool:
        """Whether a finger is suddenly elsewhere, and the skin has changed a little with it."""
        if view.index not in self.pixels or view.sighting.outline:
            return False
        moved = view.sighting.pixels - self.pixels[view.index]
        jump = length(moved - np.median(moved, axis=0)).max() / view.palm_pixels
        gap = colour_gap(self.colours[view.index], view.sighting.colour)
        return bool(jump > _OTHER_POSTURE and gap > _SLIGHTLY_OTHER_SKIN)

    def fit_in_colour(self, view: HandView) -> bool:
        """Whether the view could be of the same skin, or glove."""
        before = self.colours.get(view.index, view.sighting.colour)
        return colour_gap(before, view.sighting.colour) < _OTHER_SKIN


@dataclass(eq=False)
class HandTrack:
    """Times are in seconds, and points in the first camera's optical frame."""

    id: int
    group: Group
    seen_at: float
    measured_at: float = -np.inf
    keys: dict[int, int] = field(default_factory=dict)  # by camera
    looks: Looks = field(default_factory=Looks)
    fit: HandFit = field(default_factory=HandFit)
    smoother: Smoother = field(default_factory=Smoother)
    landmarks: Array = field(default_factory=lambda: np.zeros((21, 3)))
    skeleton: Array = field(default_factory=lambda: np.zeros((16, 3)))  # smoothed
    aim_error: float = 0.0
    is_placed: bool = False  # its distance is measured on the hand itself
    is_surrounded: bool = False  # by cameras far apart, so that nothing can hide behind it
    was_clear: bool = False  # some camera has been sure that it is a hand
    sensed: tuple[float, int, float] = (
        -np.inf,
        0,
        0.0,
    )  # its last depth: when, which camera, metres
    owner: Owner | None = None
    owned_at: float = -np.inf  # when it was last near that wrist
    claim: Owner | None = None  # the wrist that it sits on now
    claimed_at: float = -np.inf

    @property
    def best(self) -> HandView:
        """The view that reads it best."""
        return max(self.group.views[:2], key=lambda view: view.quality)

    @property
    def seen_from(self) -> Array:
        """The centre of that view's camera."""
        return self.best.camera.centre

    @property
    def is_measured(self) -> bool:
        """Whether its distance is known, by itself or by its arm."""
        return self.seen_at - self.measured_at <= _CARRY_ON

    @property
    def side(self) -> Side:
        """Which hand it looks like."""
        return Side(round(np.mean([view.sighting.right for view in self.group.views])))

    def could_be(self, view: HandView) -> bool:
        """Whether a view that is in the right place could be of this hand.

        Looks are unsteady on a small hand, and needless where cameras all round see it on its arm.
        """
        if self.owner:
            return self.is_surrounded or self.looks.fit(view)
        return self.looks.fit(view) and not self.looks.is_switched(view)

    def hand(self) -> Hand:
        """The hand as it was last seen."""
        inferred = [False] * 15
        if outline := self.best.sighting.outline:
            inferred = [True] * 15
            inferred[2::3] = (~outline.shown).tolist()
        person, side = self.owner or (0, 0)
        fields = (self.is_measured, self.aim_error, tuple(inferred), person, int(side))
        return Hand(self.id, self.skeleton, *fields)

    @property
    def centre(self) -> Array:
        """The palm's middle, where it was last seen."""
        return np.asarray(self.landmarks[PALM_LANDMARKS].mean(axis=0))

    def gap(self, group: Group) -> float:
        """Metres from where it was last seen to the hand of these views."""
        centre = self.centre
        if group.match and self.is_placed:
            return float(length(group.centre - centre))
        view = group.views[0]
        along = view.range_for(self.fit.palm) - float(length(centre - view.camera.centre))
        return float(np.hypot(view.miss(centre), _ALONG_GUESSED * along))

    def update(self, wrist: Array | None) -> None:
        """Fits the hand to its `group`. `wrist` is its owner's, if that was measured."""
        for view in self.group.views:
            self.looks.note(view)
            if view.sighting.key:
                self.keys[view.index] = view.sighting.key
        if self.group.match:
            self.is_surrounded = bool(
                self.group.views[0].ray @ self.group.views[1].ray < _FAR_APART
            )
        self.was_clear |= self.best.shape is not None or self.best.sighting.presence >= _CLEAR
        depth = self._sensed_depth()
        has_depth = depth is not None and self.fit.allows(self.best.view, depth)
        if depth and has_depth and not self.group.match:
            self.fit.measure_palm(self.best.view, depth)
        self.is_placed = self.group.match is not None or has_depth
        if self.is_placed or (wrist is not None and self._sits_at(wrist)):
            self.measured_at = self.seen_at
        if self.best.shape:
            self.landmarks = self._of_outlines(depth)
            self.skeleton, self.aim_error = (
                self.landmarks[SKELETON_LANDMARKS],
                _AIM_ERROR_OF_OUTLINES,
            )
            return
        if match := self.group.match:
            readers = self.group.readers
            trust = np.array([view.trust for view in readers])
            self.landmarks = self.fit.from_several([view.view for view in readers], match, trust)
            self.aim_error = self.fit.aim_error
        else:
            self.landmarks = self.fit.from_one(self.best.view, depth)
            self.aim_error = _AIM_ERROR_OF_ONE_VIEW
        self.skeleton = self.smoother(
            self.seen_at, self.landmarks[SKELETON_LANDMARKS], self.best.palm_pixels
        )

    def _sensed_depth(self) -> float | None:
        if self.best.sighting.distance and self.best.is_trusted:
            self.sensed = self.seen_at, self.best.index, self.best.sighting.distance
        sensed_at, camera, depth = self.sensed
        return depth if self.seen_at - sensed_at <= _HOLE and self.best.index == camera else None

    def _sits_at(self, wrist: Array) -> bool:
        """Takes the hand's size from the distance of its body's wrist, if a hand can have it."""
        view, depth = self.best.view, float(self.best.camera.to_own_frame(wrist)[2])
        if not (self.best.is_trusted and self.fit.allows(view, depth)):
            return False
        self.fit.measure_palm(view, depth)
        return True

    def _of_outlines(self, depth: float | None) -> Array:
        shapes = [view.shape for view in self.group.views[:2] if view.shape]
        if self.group.match:
            return stereo_landmarks(shapes, self.group.views.index(self.best), self.group.match)
        return shapes[0].landmarks(depth)
