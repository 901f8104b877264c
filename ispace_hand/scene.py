"""The room as the cameras stand in it, and what was seen there at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ispace_hand.person import Person
from ispace_hand.points import Array, Hand, unit

# A level optical frame that looks along the map's x axis (REP-103).
LEVEL = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Scene:
    """Where the cameras are. The floor is z = 0 of `map_frame`, when that is known."""

    cameras: Array = field(default_factory=lambda: np.zeros((1, 3)))  # in the first optical frame
    camera_to_map: Array = field(default_factory=LEVEL.copy)
    map_frame: str = ""
    on_robot: bool = False

    @property
    def up(self) -> Array:
        """The unit vector against gravity, in the first optical frame."""
        return self.camera_to_map[2, :3]

    @cached_property
    def operators_right(self) -> Array:
        """The level direction to the right of somebody who faces the first camera."""
        right = unit(np.cross(self.up, [0.0, 0.0, 1.0]))
        return right if right.any() else np.array([-1.0, 0.0, 0.0])  # it looks straight down

    def to_map(self, points: Array) -> Array:
        """Points (..., 3) of the first optical frame, in the map frame."""
        return np.asarray(points @ self.camera_to_map[:3, :3].T + self.camera_to_map[:3, 3])

    def highest(self, hands: Sequence[Hand]) -> int:
        """The index of the raised hand: the one that is seen highest from the first camera.

        Elevation stands in for height, which would need a distance that one camera only guesses.
        """
        centres = np.array([hand.centre for hand in hands])
        return int(np.argmax(centres @ self.up / (np.linalg.norm(centres, axis=1) + 1e-12)))


@dataclass(frozen=True)
class Hands:
    """Every hand and person in view at time `t`, in seconds."""

    t: float
    hands: tuple[Hand, ...] = ()
    scene: Scene = field(default_factory=Scene)
    fault: str = ""  # why this frame must not be trusted to move a robot
    ray_gap: float = 0.0  # metres by which two cameras' rays to a hand miss; 0 if unknown
    people: tuple[Person, ...] = ()
    outages: tuple[str, ...] = ()  # each names a camera that is left out, and why

    def raised_and_levelled(self) -> Array | None:
        """The raised hand's skeleton as a level camera would see it, as tracks keep it."""
        if not self.hands:
            return None
        skeleton = self.hands[self.scene.highest(self.hands)].skeleton
        x, y, z = self.scene.up
        if y > 0.999:  # an upside-down camera
            return np.asarray(skeleton * [-1, -1, 1])
        # The smallest turn that takes "up" to -y, by Rodrigues' formula.
        cross = np.array([[0, x, 0], [-x, 0, -z], [0, z, 0]])
        return np.asarray(skeleton @ (np.eye(3) + cross + cross @ cross / (1 - y)).T)
