"""A differential-drive robot with no timeout of its own: it keeps its last velocity for ever."""

import math
from dataclasses import dataclass

_ARRIVED = 0.05  # metres
_CRUISE, _TURN = 0.22, 1.5  # m/s and rad/s while following a goal


@dataclass
class Robot:
    """Metres and radians in the map frame."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    linear: float = 0.0
    angular: float = 0.0

    @classmethod
    def in_the_room(cls) -> "Robot":
        """Where it starts in the simulated room, whose origin is a corner."""
        return cls(4.3, 2.7, math.radians(170))

    def advance(self, seconds: float) -> None:
        """Moves on at the present velocity."""
        midway = self.heading + self.angular * seconds / 2
        self.x += self.linear * seconds * math.cos(midway)
        self.y += self.linear * seconds * math.sin(midway)
        self.heading += self.angular * seconds

    def head_for(self, goal: tuple[float, float]) -> bool:
        """Sets the velocity that a navigator would. Returns whether the robot has arrived."""
        dx, dy = goal[0] - self.x, goal[1] - self.y
        off = math.remainder(math.atan2(dy, dx) - self.heading, math.tau)
        arrived = math.hypot(dx, dy) < _ARRIVED
        self.linear = 0.0 if arrived else _CRUISE * max(math.cos(off), 0) ** 4
        self.angular = 0.0 if arrived else min(max(3 * off, -_TURN), _TURN)
        return arrived
