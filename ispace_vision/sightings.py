"""What a finder gives: one camera's 2D bodies and hands. Only these cross the network.

A `key` follows one thing from picture to picture, in one camera. It is a hint to the tracker.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ispace_hand.points import Array
from ispace_vision.input.frames import Picture


@dataclass(frozen=True, eq=False)
class Outline:
    """The landmarks of a hand's silhouette, in pixels."""

    centre: Array  # (2,) of the palm
    peaks: Array  # (n, 2)
    valleys: Array  # (n, 2)
    shown: Array  # (5,) whether each fingertip is one of the peaks, and not supplied by a model


@dataclass(frozen=True, eq=False)
class HandSighting:
    """A hand as one camera sees it."""

    pixels: Array  # (21, 2)
    depths: Array  # (21,) behind the wrist, in pixels. The network flattens these.
    presence: float  # 0 to 1
    doubt: Array = field(default_factory=lambda: np.zeros(21))  # pixels, beyond the usual error
    key: int = 0
    right: float = 0.5  # the chance that it is its owner's right hand
    distance: float = 0.0  # metres to the palm's middle along the optical axis; 0 with no depth
    colour: Array = field(default_factory=lambda: np.zeros(3))  # of the palm; BGR, 0 to 255
    age: float = 0.0  # seconds since its shape was read; in between, it is only followed
    outline: Outline | None = None  # from the contour finder


@dataclass(frozen=True, eq=False)
class BodySighting:
    """A body as one camera sees it. Rows are the joints of `ispace_hand.person`."""

    pixels: Array  # (17, 2)
    visibility: Array  # (17,) 0 to 1. A joint that is hidden or outside the picture is a guess.
    shape: Array  # (17, 3) metres on the camera's axes, from the hips, for a body of average size
    distances: Array  # (17,) metres to the skin along the optical axis; 0 with no depth
    key: int = 0
    age: float = 0.0  # seconds since its pose was read; in between, it is only followed


@dataclass(frozen=True)
class Sightings:
    """Everything in one picture, taken at `t` seconds."""

    t: float
    bodies: tuple[BodySighting, ...] = ()
    hands: tuple[HandSighting, ...] = ()


@dataclass(frozen=True, eq=False)
class Attention:
    """What the tracker tells one camera's finder, which must also work without it."""

    alert: bool = False  # the robot may be moving, so new hands must be seen soonest
    # Where other cameras put hands (21, 2) and bodies (17, 2) that this one has not found.
    hands: tuple[Array, ...] = ()
    bodies: tuple[Array, ...] = ()
    # Cameras take turns at reading a hand. By key: the hands that are another's turn now, and for
    # the others, when another camera last read them.
    resting: frozenset[int] = frozenset()
    read_elsewhere: Mapping[int, float] = field(default_factory=dict)


class Finder(Protocol):
    """The vision stage of one camera. The same pictures always give the same sightings."""

    def __call__(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in the next picture of a stream."""

    def in_photo(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in a picture that stands alone, searched as thoroughly as possible."""
