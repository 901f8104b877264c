"""The ModelBase: postures described in words."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from ispace_fuzzy.numbers import TERMS
from ispace_hand.postures import STOP_POSTURE, UNKNOWN, checked_name

MAX_POSTURES = 500
ANY = (0.0, 1.0)

_SPELLINGS = TERMS | {word[0]: value for word, value in TERMS.items()}


def _parse_range(text: Any) -> tuple[float, float]:
    """ "small", "medium-large", "any", or numbers such as "0.3-0.45"."""
    words = re.split(r"\s*(?:-|\u2013|\.\.|\bto\b)\s*", str(text).strip().lower())
    if words == ["any"]:
        return ANY
    try:
        ends = [_SPELLINGS[word] if word in _SPELLINGS else float(word) for word in words]
    except ValueError:
        ends = []
    if not 1 <= len(ends) <= 2 or not all(0 <= end <= 1 for end in ends):
        raise ValueError(
            f"{text!r} is not small, medium, large, any, or a range like small-medium."
        )
    return min(ends), max(ends)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, dict) else value


def _lower_case(value: Any) -> Any:
    if isinstance(value, dict):
        return {_lower_case(key): _lower_case(item) for key, item in value.items()}
    return value.strip().lower() if isinstance(value, str) else value


Range = Annotated[tuple[float, float], BeforeValidator(_parse_range)]
Finger = Literal["thumb", "index", "middle", "ring", "little"]
Direction = dict[Finger, Literal["up", "level", "down"]]


class Variant(BaseModel):
    """One way to show a posture. Lists run from the thumb; a group left out is `any`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    spread: Annotated[list[Range], Field(min_length=4, max_length=4)] = [ANY] * 4
    knuckle: Annotated[list[Range], Field(min_length=5, max_length=5)] = [ANY] * 5
    straightness: Annotated[list[Range], Field(min_length=5, max_length=5)] = [ANY] * 5
    direction: Direction = {}

    @property
    def ranges(self) -> list[tuple[float, float]]:
        """The lowest and highest value of each of the 14 features."""
        return [*self.spread, *self.knuckle, *self.straightness]


def _says_something(variant: Variant) -> Variant:
    if all(ends == ANY for ends in variant.ranges):
        raise ValueError("every feature is `any`, so every hand would fit. Describe some fingers.")
    return variant


Variants = Annotated[
    list[Annotated[Variant, BeforeValidator(_lower_case), AfterValidator(_says_something)]],
    BeforeValidator(_listed),
    Field(min_length=1, max_length=100),
]


class ModelBase(BaseModel):
    """Postures by name, each with one or more variants."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    postures: Annotated[dict[str, Variants], Field(max_length=MAX_POSTURES)] = {}

    @field_validator("postures", mode="before")
    @classmethod
    def _names(cls, postures: Any) -> Any:
        if not isinstance(postures, dict):
            return postures or {}
        named = {checked_name(name): variants for name, variants in postures.items()}
        if UNKNOWN in named or len(named) < len(postures):
            raise ValueError(f"each posture needs a name of its own, and not {UNKNOWN!r}.")
        return named

    def with_variants(self, postures: dict[str, list[Variant]]) -> "ModelBase":
        """This ModelBase with more postures, in place of any with the same name.

        The open hand's variants are only added to, so that nothing can weaken `stop`.
        """
        stop = self.postures[STOP_POSTURE] + postures.get(STOP_POSTURE, [])
        return ModelBase.model_construct(postures=self.postures | postures | {STOP_POSTURE: stop})


def in_words(ends: tuple[float, float]) -> str:
    """A range as `_parse_range` reads it."""
    names = {value: word for word, value in TERMS.items()}
    low, high = (names.get(end, f"{end:.2f}") for end in ends)
    return "any" if ends == ANY else low if low == high else f"{low}-{high}"
