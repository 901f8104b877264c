"""What the landmark networks give: sightings that also say where to look next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ispace_hand.person import EARS, SHOULDERS
from ispace_hand.points import Array, length
from ispace_vision.learned.crops import Crop
from ispace_vision.sightings import HandSighting

VISIBLE = 0.5  # the visibility of a joint that is more than a guess
DETAILED = 40  # pixels of palm, from which little else passes for a hand
HEAD_RADIUS = 0.14  # metres, with hair and neck
_SMALLEST_PALM = 0.06  # metres
_CROP_METRES = 2.05  # the side of a body's crop, in any pose


@dataclass(frozen=True, eq=False)
class HandReading(HandSighting):
    """A sighting, as the landmark network gives it."""

    @cached_property
    def crop(self) -> Crop:
        """Where to look for this hand next."""
        return Crop.around_landmarks(self.pixels)

    @cached_property
    def size(self) -> float:
        """Pixels from the wrist to the knuckles, whichever way the hand is turned."""
        points = np.column_stack([self.pixels, self.depths])
        return float(length(points[5:18:4] - points[0]).mean()) + 1e-6

    def gap(self, other: HandSighting) -> float:
        """The mean distance between two readings' landmarks, in sides of this one's crop."""
        return float(length(self.pixels - other.pixels).mean()) / self.crop.side


@dataclass(frozen=True, eq=False)
class BodyReading:
    """A body, as the body network gives it. The first three fields are `BodySighting`'s."""

    pixels: Array
    visibility: Array
    shape: Array
    knuckles: Array  # (2, 2) pixels of the left and the right hand; rough
    presence: float  # 0 to 1
    crop: Crop  # where to look for this body next

    @property
    def scale(self) -> float:
        """Pixels per metre, for a body of average size."""
        return self.crop.side / _CROP_METRES

    @cached_property
    def bust(self) -> Array:
        """The middles of the head and of the shoulders, (2, 2).

        They have no left and right, which the network sometimes swaps on somebody's back.
        """
        return np.asarray(self.pixels[np.array([EARS, SHOULDERS])].mean(axis=1))

    def rules_out(self, hand: HandReading) -> bool:
        """Whether the hand is so small that it would be hidden behind this head: it is an ear."""
        is_on_head = length(hand.crop.centre - self.bust[0]) < HEAD_RADIUS * self.scale
        return bool(is_on_head and hand.size < min(_SMALLEST_PALM * self.scale, DETAILED))

    def gap(self, other: "BodyReading") -> float:
        """Metres in the picture between the heads and shoulders of two readings."""
        return float(length(self.bust - other.bust).mean()) / max(self.scale, other.scale)
