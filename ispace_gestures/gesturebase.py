"""The GestureBase: timed sequences of postures and movements, and what each one commands."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ispace_hand.postures import checked_name

STOP = "stop"
MOVEMENTS = (
    *("swipe_left", "swipe_right", "swipe_up", "swipe_down"),
    *("circle_cw", "circle_ccw", "v", "cross"),
)
# The elevations of the index finger, in degrees, that each aim allows.
AIMS = {
    "any": (-90, 90),
    "up": (45, 90),
    "not_down": (-20, 90),
    "not_up": (-90, 20),
    "down": (-90, -20),
}
MAX_HOLD = 5.0  # seconds

Name = Annotated[str, BeforeValidator(checked_name)]
_Word = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Step(_Entry):
    """A posture that is held, or a movement that is made."""

    posture: Name | None = None
    movement: Name | None = None
    hold: float = Field(0.4, ge=0.1, le=MAX_HOLD)  # seconds
    within: float = Field(1.0, gt=0, le=10)  # seconds from the end of the step before
    aim: Annotated[Literal["any", "up", "not_down", "not_up", "down"], _Word] = "any"
    still: bool = False

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if (self.posture is None) == (self.movement is None):
            raise ValueError("a step names either a posture or a movement.")
        if self.movement and self.movement not in MOVEMENTS:
            raise ValueError(f"{self.movement!r} is not one of {', '.join(MOVEMENTS)}.")
        if self.movement and self.model_fields_set & {"hold", "aim", "still"}:
            raise ValueError("hold, aim and still belong to postures, and not to movements.")
        return self

    def overlaps(self, other: "Step") -> bool:
        """Whether one hand could be showing both steps at once."""
        (low, high), (other_low, other_high) = AIMS[self.aim], AIMS[other.aim]
        same = (self.posture, self.movement) == (other.posture, other.movement)
        return same and max(low, other_low) < min(high, other_high)


class Gesture(_Entry):
    """Steps and their effect. `steer` and `velocity` last while the last posture is shown."""

    steps: list[Step] = Field(min_length=1, max_length=10)
    action: Annotated[Literal["arm", "steer", "velocity", "goal", "event"], _Word] = "event"
    linear: float = 0.0  # m/s, for `velocity`
    angular: float = 0.0  # rad/s, for `velocity`

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        if (self.action == "velocity") != bool(self.linear or self.angular):
            raise ValueError("`action: velocity` and a linear or angular speed go together.")
        if self.action in ("steer", "velocity", "goal") and not self.steps[-1].posture:
            raise ValueError(f"a `{self.action}` gesture must end in a held posture.")
        if self.action == "goal" and not self.steps[-1].still:
            raise ValueError("the last step of a `goal` gesture needs `still: true`.")
        if self.action != "event" and sum(step.hold for step in self.steps) < 0.3:
            raise ValueError("a passing hand would command the robot. Hold for 0.3 s or more.")
        if self.action == "arm" and len(self.steps) < 2:
            raise ValueError("one step would arm by accident. Use two or more.")
        for first, second in zip(self.steps, self.steps[1:], strict=False):
            if first.posture and first.overlaps(second):
                raise ValueError(
                    f"{first.posture} follows itself. Use one step with a longer hold."
                )
        return self


class Limits(_Entry):
    """The most that is ever commanded, in m/s, rad/s, m/s² and rad/s².

    A TurtleBot 3 Burger, which allows 0.22 m/s and 2.84 rad/s, accepts the defaults.
    """

    linear: float = Field(0.2, gt=0, le=2)
    angular: float = Field(1.0, gt=0, le=6)
    linear_acceleration: float = Field(0.5, gt=0, le=10)
    angular_acceleration: float = Field(2.5, gt=0, le=30)


class GestureBase(_Entry):
    """Gestures by name. In a profile, null removes a built-in one."""

    version: Literal[1] = 1
    limits: Limits = Limits()
    gestures: dict[str, Gesture | None] = Field({}, max_length=200)

    @field_validator("gestures", mode="before")
    @classmethod
    def _names(cls, gestures: Any) -> Any:
        if not isinstance(gestures, dict):
            return gestures or {}
        named = {checked_name(name): gesture for name, gesture in gestures.items()}
        if STOP in named:
            raise ValueError("`stop` is built in, and cannot be changed or removed.")
        if len(named) < len(gestures):
            raise ValueError("two gestures differ only in letter case. Rename one.")
        return named

    @property
    def active(self) -> dict[str, Gesture]:
        """The gestures that are not removed."""
        return {name: gesture for name, gesture in self.gestures.items() if gesture}

    def overlaid(self, other: "GestureBase") -> "GestureBase":
        """This GestureBase with whatever `other` states in its place."""
        limits = self.limits.model_copy(update=other.limits.model_dump(exclude_unset=True))
        return self.model_copy(
            update={"limits": limits, "gestures": self.gestures | other.gestures}
        )
