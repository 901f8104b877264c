"""One hand as the learned finder follows it."""

from dataclasses import dataclass, field

from ispace_vision.crops import Crop
from ispace_vision.flow import Glance
from ispace_vision.fusion import HandFit

# Seconds between looks at a hand that seems unchanged. It bounds how late an open hand is seen.
LOOK_INTERVAL = 0.095
_NEVER = -float("inf")


@dataclass(eq=False)
class Track:
    """Times are in seconds."""

    id: int
    glances: list[Glance | None]  # per camera, where it is seen now
    last: tuple[int, Crop]  # a camera that saw it most recently, and where
    seen_at: float
    matched_at: float = _NEVER  # when two cameras last agreed on it
    retry_at: float = _NEVER  # when to seek it next in a camera that does not see it
    fit: HandFit = field(default_factory=HandFit)

    def due(self, t: float) -> list[int]:
        """The cameras in which the network should look at the hand now.

        Cameras take turns, so a hand that is changing costs one look a frame, and not two.
        """
        seen = {side: glance for side, glance in enumerate(self.glances) if glance}
        if lost := [side for side, glance in seen.items() if glance.lost]:
            return lost
        ages = {side: t - glance.looked_at for side, glance in seen.items()}
        if ages and (
            min(ages.values()) >= LOOK_INTERVAL or any(g.strain >= 1 for g in seen.values())
        ):
            return [
                max(
                    seen,
                    key=lambda side: ages[side] / LOOK_INTERVAL + min(seen[side].strain, 2) / 2,
                )
            ]
        return []
