"""A simulated person who moves one hand smoothly from pose to pose."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from ispace.sim.figure import Figure, Person, turned
from ispace.sim.poses import posture_angles
from ispace_hand.frame import finger_directions
from ispace_hand.points import INDEX_TIP, Array, unit

_UP = np.array([0.0, -1.0, 0.0])
_TREMOR = 0.002  # metres
_TREMOR_RATES = np.array([1.9, 2.7, 1.3])  # rad/s


@dataclass(frozen=True, eq=False)
class Pose:
    """The arguments of `Person.hand`."""

    angles: Array
    wrist: Array
    turn: Array


class Actor:
    """With `rng`, every showing of a posture is a little different."""

    def __init__(
        self, person: Person, wrist: Array, rng: np.random.Generator | None = None
    ) -> None:
        self.person, self.home, self._rng = person, wrist, rng
        self._from = self._to = self.pose("fist")
        self._start, self._seconds = -float("inf"), 1.0

    def pose(self, posture: str, lean: float = 0.0) -> Pose:
        """The posture at the home position, leaning by degrees toward the actor's left."""
        tilt, twist = self._rng.normal(0, (8, 12)) if self._rng else (0, 0)
        pose = Pose(posture_angles(posture, self._rng), self.home, turned(0, tilt, twist))
        if posture in ("thumb_up", "point"):
            pose = self._aimed(pose, int(posture == "point"), _UP)
        return replace(pose, turn=turned(lean) @ pose.turn)

    def pointing_at(self, target: Array) -> Pose:
        """The index finger aimed at a point of the left optical frame."""
        pose = self.pose("point", float(np.copysign(90, target[0] - self.home[0])))
        for _ in range(4):  # turning the hand moves the fingertip, so the aim is refined
            pose = self._aimed(pose, 1, unit(target - self.skeleton_of(pose)[INDEX_TIP]))
        return pose

    def move_to(self, pose: Pose, t: float, seconds: float = 0.3) -> None:
        """Starts to move at time `t`, with every joint interpolated."""
        self._from, self._to, self._start, self._seconds = self._pose_at(t), pose, t, seconds

    def figure(self, t: float) -> Figure:
        """The hand at time `t`, trembling slightly."""
        pose = self._pose_at(t)
        return self.person.hand(
            pose.angles, pose.wrist + _TREMOR * np.sin(_TREMOR_RATES * t), pose.turn
        )

    def _pose_at(self, t: float) -> Pose:
        share = (t - self._start) / self._seconds
        if not 0 <= share < 1:
            return self._to
        share, first, last = share * share * (3 - 2 * share), self._from, self._to
        whole_turn = Rotation.from_matrix(last.turn @ first.turn.T).as_rotvec()
        return Pose(
            first.angles + share * (last.angles - first.angles),
            first.wrist + share * (last.wrist - first.wrist),
            Rotation.from_rotvec(share * whole_turn).as_matrix() @ first.turn,
        )

    def skeleton_of(self, pose: Pose) -> Array:
        """The wrist and the 15 points of this actor's hand in a pose."""
        return self.person.hand(pose.angles, pose.wrist, pose.turn).skeleton

    def _aimed(self, pose: Pose, finger: int, direction: Array) -> Pose:
        present = finger_directions(self.skeleton_of(pose))[finger]
        axis = np.cross(present, direction)
        angle = np.arctan2(np.linalg.norm(axis), present @ direction)
        return replace(pose, turn=Rotation.from_rotvec(unit(axis) * angle).as_matrix() @ pose.turn)
