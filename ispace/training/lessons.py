"""One request to teach, as the command, the action and the console all make it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ispace.profile import Profile
from ispace.sources import SourceOptions, is_pair, moments, moments_of_each
from ispace_hand.errors import InputError
from ispace_hand.scene import Hands

MAX_FRAMES = 20_000


@dataclass(frozen=True)
class Lesson:
    """A posture, or with `gesture` a sequence and what it is bound to."""

    name: str
    gesture: bool = False
    replace: bool = False
    action: str = "event"
    linear: float = 0.0
    angular: float = 0.0

    @property
    def usual_seconds(self) -> float:
        """How long to watch the live graph."""
        return 6.0 if self.gesture else 3.0

    def learn(self, profile: Profile, frames: Sequence[Hands]) -> str:
        """Changes the profile, and says what was learned."""
        from ispace.training.gesture_teaching import teach_gesture
        from ispace.training.teaching import teach_posture

        binding = {"action": self.action, "linear": self.linear, "angular": self.angular}
        if self.gesture:
            return teach_gesture(profile, self.name, frames, binding, self.replace)
        if binding != {"action": "event", "linear": 0, "angular": 0}:
            raise InputError("only a gesture has an action or a speed. Add --gesture.")
        skeletons = [hand for frame in frames if (hand := frame.raised_and_levelled()) is not None]
        return teach_posture(profile, self.name, np.array(skeletons), self.replace)


def shown_in(paths: Sequence[Path], options: SourceOptions) -> Iterator[Hands]:
    """The hands in any number of photos and recordings. With a calibration, two are a pair."""
    read = moments if options.calibration and is_pair(paths) else moments_of_each
    for count, moment in enumerate(read(paths, options)):
        if count == MAX_FRAMES:
            raise InputError(f"there are over {MAX_FRAMES} frames. A few seconds are enough.")
        yield moment.hands
