"""Postures taught by showing: the hands themselves, and the variants learned from them."""

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ispace_fuzzy.artmap import learn_boxes
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.features import GROUPS
from ispace_fuzzy.modelbase import ANY, MAX_POSTURES, Direction, Variant
from ispace_fuzzy.numbers import LARGE, MEDIUM, SMALL
from ispace_hand.points import Array
from ispace_hand.postures import checked_name

MAX_HANDS = 40  # kept of each posture
_VIGILANCE = 0.88
_STRAY = 0.1  # a box with less than this share of a posture's hands learned a slip
# A few hands show less variety than people have. Straightness is steady; the rest is not.
_MARGINS = np.array([0.03, *[0.15] * 3, 0.2, *[0.15] * 4, 0.15, *[0.045] * 4])


class TaughtPosture(BaseModel):
    """Skeletons as 48 numbers each, in metres, as a level camera would see them."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    hands: list[Annotated[list[float], Field(min_length=48, max_length=48)]] = Field(
        min_length=1, max_length=MAX_HANDS
    )
    direction: Direction = {}

    @property
    def skeletons(self) -> Array:
        """(n, 16, 3)."""
        return np.reshape(self.hands, (-1, 16, 3))


class Taught(BaseModel):
    """Boxes depend on the weights, so the hands are what is kept."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    postures: dict[Annotated[str, BeforeValidator(checked_name)], TaughtPosture] = Field(
        {}, max_length=MAX_POSTURES
    )

    def variants(self, network: Cfnn) -> dict[str, list[Variant]]:
        """Learns boxes over the 14 features, and makes each one a variant."""
        if not self.postures:
            return {}
        skeletons = [posture.skeletons for posture in self.postures.values()]
        features = network.describe(np.concatenate(skeletons)).peak.clip(SMALL, LARGE)
        classes = np.repeat(np.arange(len(skeletons)), [len(each) for each in skeletons])
        boxes = learn_boxes(features, classes, _VIGILANCE)
        (lower, upper), variants = boxes.corners, {}
        for index, (name, posture) in enumerate(self.postures.items()):
            members = np.where(boxes.classes == index, boxes.members, 0)
            kept = np.flatnonzero(members >= min(_STRAY * members.sum(), members.max()))
            variants[name] = [_variant(lower[box], upper[box], posture.direction) for box in kept]
        return variants


def _variant(lower: Array, upper: Array, direction: Direction) -> Variant:
    ends = np.column_stack([lower - _MARGINS, upper + _MARGINS]).clip(SMALL, LARGE).round(2)
    for term in (SMALL, MEDIUM, LARGE):  # so that the variant reads as words where it can
        ends[np.abs(ends - term) <= 0.04] = term
    ranges = [ANY if (low, high) == (SMALL, LARGE) else (low, high) for low, high in ends.tolist()]
    spread, knuckle, straightness = (ranges[group] for group in GROUPS.values())
    return Variant.model_construct(
        spread=spread, knuckle=knuckle, straightness=straightness, direction=direction
    )
