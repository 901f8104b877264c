"""One hand as the learned finder follows it."""

from dataclasses import dataclass, field

from ispace_hand.points import SKELETON_LANDMARKS, Array, Hand
from ispace_vision.camera import Camera
from ispace_vision.crops import Crop
from ispace_vision.flow import Glance
from ispace_vision.fusion import HandFit, view_of
from ispace_vision.stereo import Match

# Seconds between looks at a hand that seems unchanged. It bounds how late an open hand is seen.
LOOK_INTERVAL = 0.095
_CALM_INTERVAL = 0.06
_CARRY_ON = 0.5  # seconds for which one camera's hand still counts as measured
_AIM_ERROR_OF_ONE_VIEW = 0.3  # radians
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
    ray_gap: float = 0.0  # metres, when they did
    fit: HandFit = field(default_factory=HandFit)

    def due(self, t: float, alert: bool) -> list[int]:
        """The cameras in which the network should look at the hand now.

        Cameras take turns, so a hand that is changing costs one look a frame, and not two; and
        only one every other frame while the robot cannot move.
        """
        seen = {side: glance for side, glance in enumerate(self.glances) if glance}
        if lost := [side for side, glance in seen.items() if glance.lost]:
            return lost
        ages = {side: t - glance.looked_at for side, glance in seen.items()}
        changing = any(glance.strain >= 1 for glance in seen.values())
        interval = (0 if alert else _CALM_INTERVAL) if changing else LOOK_INTERVAL
        if not seen or min(ages.values()) < interval:
            return []
        return [
            max(seen, key=lambda side: ages[side] / LOOK_INTERVAL + min(seen[side].strain, 2) / 2)
        ]

    def from_one_view(self, cameras: tuple[Camera, ...]) -> Array:
        """The landmarks from the best camera alone, at the distance that its size implies."""
        side, glance = self._best()
        return self.fit.from_one(view_of(cameras[side], glance.sighting))

    def hand(self, t: float, cameras: tuple[Camera, ...]) -> Hand:
        """The hand now. If the two views no longer fit together, the older one is dropped."""
        side, best = self._best()
        self.last, self.seen_at = (side, best.crop), t
        views = [view_of(c, g.sighting) for c, g in zip(cameras, self.glances, strict=True) if g]
        if len(views) == 2 and (match := Match.of(*views)).is_hand:
            self.matched_at, self.ray_gap = t, match.miss * match.palm
            points, aim_error = self.fit.from_two(views, match), self.fit.aim_error
        else:
            self.glances = [glance if glance is best else None for glance in self.glances]
            points, aim_error = self.fit.from_one(views[side % len(views)]), _AIM_ERROR_OF_ONE_VIEW
        skeleton = self.fit.smoothed(t, points[SKELETON_LANDMARKS])
        return Hand(self.id, skeleton, t - self.matched_at <= _CARRY_ON, aim_error)

    def _best(self) -> tuple[int, Glance]:
        seen = [(side, glance) for side, glance in enumerate(self.glances) if glance]
        return max(seen, key=lambda entry: (entry[1].looked_at, entry[1].sighting.presence))
