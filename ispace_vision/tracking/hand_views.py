"""One camera's sighting of a hand as rays, and whether two of them are one hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ispace_hand.person import Side
from ispace_hand.points import AVERAGE_PALM_LENGTH, Array, length, unit
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.stereo import PALM_LANDMARKS, Match, View, palm_length
from ispace_vision.sightings import HandSighting
from ispace_vision.tracking.fusion import view_of
from ispace_vision.tracking.outlines import LONGEST_PALM, Shape, match_palms

Owner = tuple[int, Side]  # a person's id, and which of their hands
COARSE = 30.0  # pixels of palm length, below which a finger's reading wavers by a centimetre
_SHARP = 60.0  # pixels of palm length, beyond which a larger hand is read no better


@dataclass(eq=False)
class HandView:
    """Rays are in the first camera's optical frame."""

    index: int  # of the camera
    camera: Camera
    sighting: HandSighting
    t: float
    ray: Array  # unit vector to the palm's middle
    owner: Owner | None = None  # whose wrist it sits on, in this picture
    is_trusted: bool = True  # False if its camera has moved

    @classmethod
    def all_of(
        cls, index: int, camera: Camera, hands: Sequence[HandSighting], t: float
    ) -> list["HandView"]:
        """The views of one picture's hands."""
        if not hands:
            return []
        middles = np.array([hand.pixels for hand in hands])[:, PALM_LANDMARKS].mean(axis=1)
        rays = unit(camera.rays(middles))
        return [cls(index, camera, hand, t, ray) for hand, ray in zip(hands, rays, strict=True)]

    @cached_property
    def view(self) -> View:
        """Its shape, at an unknown distance."""
        if self.palm_pixels < COARSE:
            # The flow always doubts so small a hand, which would give the vote to the last reading.
            return view_of(self.camera, replace(self.sighting, doubt=np.zeros(21)))
        return view_of(self.camera, self.sighting)

    @cached_property
    def shape(self) -> Shape | None:
        """Its silhouette, if the contour finder saw it."""
        return Shape.of(self.sighting, self.camera) if self.sighting.outline else None

    @cached_property
    def palm_pixels(self) -> float:
        """The palm's apparent length, whichever way it is turned."""
        solid = np.column_stack([self.sighting.pixels, self.sighting.depths])
        return palm_length(solid) + 1e-6

    @cached_property
    def quality(self) -> float:
        """How well this camera reads the hand, for comparing cameras."""
        if self.sighting.outline:
            return len(self.sighting.outline.peaks) + self.sighting.presence
        return float(self.sighting.presence**2 * np.sqrt(min(self.palm_pixels / _SHARP, 1)))

    @property
    def trust(self) -> float:
        """The weight of its shape. A presence of 0.9 misreads three times as often as 0.99 does."""
        return float(self.sighting.presence**8)

    @property
    def read_at(self) -> float:
        """When its shape was read, in seconds."""
        return self.t - self.sighting.age

    def range_for(self, palm: float = AVERAGE_PALM_LENGTH) -> float:
        """Metres along `ray` at which the palm would be this long."""
        depth = palm * self.camera.focal / self.palm_pixels
        return depth / float(self.ray @ self.camera.rotation[2])

    def miss(self, point: Array) -> float:
        """Metres by which `ray` passes a point."""
        offset = point - self.camera.centre
        return float(length(offset - max(float(offset @ self.ray), 0) * self.ray))


def match_of(first: HandView, second: HandView) -> Match:
    """The two views taken as one hand."""
    if first.shape and second.shape:
        return match_palms(first.shape, second.shape)
    return Match.of(first.view, second.view)


def is_hand(match: Match, view: HandView) -> bool:
    """Whether the match, of which this is one view, is a hand."""
    return match.is_hand and (view.shape is None or match.palm < LONGEST_PALM)
