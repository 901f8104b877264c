"""Named hands: the value that passes from the fuzzy stage to the gestures stage."""

from dataclasses import dataclass, field

from ispace_hand.errors import InputError
from ispace_hand.person import Person
from ispace_hand.points import Hand
from ispace_hand.scene import Scene

UNKNOWN = "none"
STOP_POSTURE = "open_hand"


@dataclass(frozen=True)
class Posture:
    """What one hand shows. Degrees run from 0 to 1."""

    hand: Hand
    name: str  # UNKNOWN when no posture fits well enough
    degree: float  # of the best-fitting posture, even when that was rejected
    stop_degree: float = 0.0  # of STOP_POSTURE, whichever posture won and whatever the weights
    runner_up: str = ""
    runner_up_degree: float = 0.0
    explanation: str = ""


@dataclass(frozen=True)
class Postures:
    """The postures of every hand in view at time `t`, in seconds."""

    t: float
    postures: tuple[Posture, ...] = ()
    scene: Scene = field(default_factory=Scene)
    model_id: str = ""
    fault: str = ""  # why this frame must not be trusted to move a robot
    people: tuple[Person, ...] = ()
    outages: tuple[str, ...] = ()  # each names a camera that is left out, and why

    def raised(self) -> Posture | None:
        """The posture of the highest hand."""
        if len(self.postures) < 2:
            return next(iter(self.postures), None)
        return self.postures[self.scene.highest([posture.hand for posture in self.postures])]


def checked_name(name: object) -> str:
    """The name of a posture or gesture as it is compared: trimmed and in lower case."""
    if not isinstance(name, str):
        raise ValueError(f"the name {name!r} is not text. Put it in quotes.")
    if not 0 < len(name.strip()) <= 64 or not name.strip().isprintable():
        raise ValueError(f"the name {name[:70]!r} should be 1 to 64 printable characters.")
    return name.strip().lower()


def user_name(name: object) -> str:
    """`checked_name`, for a name that comes from a command or a request and not from a file."""
    try:
        return checked_name(name)
    except ValueError as error:
        raise InputError(str(error)) from error
