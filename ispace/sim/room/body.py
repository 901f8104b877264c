"""What stays the same about a whole simulated person."""

import colorsys
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ispace.sim.figure import Person

Colour = tuple[int, int, int]  # BGR

AVERAGE_HEIGHT = 1.72  # metres. Sizes in this package are this person's, and scale with height.
UPPER_ARM, FOREARM, THIGH, SHIN = 0.30, 0.255, 0.42, 0.415

_HAIR_COLOURS = ((22, 20, 20), (28, 36, 52), (40, 62, 96), (95, 150, 185), (165, 165, 170))
_HAIR_STYLES = ("short", "long", "bald")


@dataclass(frozen=True, eq=False)
class Body:
    """Somebody's size, looks and clothes."""

    height: float = AVERAGE_HEIGHT
    girth: float = 1.0  # of trunk and limbs, against the average
    hand: Person = field(default_factory=Person)  # also gives the skin tone and the handedness
    hair: Colour = _HAIR_COLOURS[1]
    hair_style: str = "short"  # or "long" or "bald"
    shirt: Colour = (150, 95, 50)
    undershirt: Colour | None = None  # shows down the chest, as under an open jacket
    long_sleeves: bool = True
    trousers: Colour = (70, 55, 45)
    shorts: bool = False
    shoes: Colour = (35, 35, 40)
    gloves: Colour | None = None

    @classmethod
    def random(cls, rng: np.random.Generator, tone: int | None = None, **fixed: Any) -> "Body":
        """Any adult, without gloves. `tone` (Monk, 1 to 10) and any field can be fixed."""
        height = rng.uniform(1.52, 1.92)
        hand = Person.random(rng)
        palm = 0.053 * height * rng.uniform(0.95, 1.05)  # hands grow with their owners
        body = cls(
            height=height,
            girth=rng.uniform(0.86, 1.22),
            hand=replace(hand, palm=palm, tone=hand.tone if tone is None else tone),
            hair=_HAIR_COLOURS[rng.integers(len(_HAIR_COLOURS))],
            hair_style=_HAIR_STYLES[rng.choice(3, p=(0.55, 0.35, 0.1))],
            shirt=_cloth(rng, brightest=0.9),
            undershirt=_cloth(rng, brightest=0.95) if rng.random() < 0.35 else None,
            long_sleeves=bool(rng.random() < 0.5),
            trousers=_cloth(rng, brightest=0.55),
            shorts=bool(rng.random() < 0.12),
            shoes=_cloth(rng, brightest=0.6),
        )
        return replace(body, **fixed)

    @property
    def scale(self) -> float:
        """Their height against the average."""
        return self.height / AVERAGE_HEIGHT

    @property
    def dominant(self) -> str:
        """The side of the hand that they prefer."""
        return "right" if self.hand.right_handed else "left"


def _cloth(rng: np.random.Generator, brightest: float) -> Colour:
    """Any hue, skin's included, and more often dull than vivid."""
    shade = colorsys.hsv_to_rgb(
        rng.random(), 0.8 * rng.random() ** 1.5, rng.uniform(0.12, brightest)
    )
    red, green, blue = (round(255 * level) for level in shade)
    return blue, green, red
