"""The room: its size, furniture, mirror and cameras."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ispace.sim.room.body import Colour
from ispace.sim.room.cameras import cameras_in_map, looking, rig_in_map
from ispace.sim.room.walking import Spot
from ispace_hand.points import Array, unit
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.rig import Rig

Point = tuple[float, float, float]

SIZE = (6.0, 5.0, 2.8)
SEAT_HEIGHT = 0.44
SEATS = ((2.6, 4.5, -90.0), (3.4, 4.5, -90.0), (5.55, 1.5, 180.0))  # x, y and heading


@dataclass(frozen=True)
class Box:
    """A block along the map's axes, between two opposite corners."""

    low: Point
    high: Point
    colour: Colour = (90, 120, 150)


def crossing(low: Array, high: Array, origin: Array, rays: Array) -> tuple[Array, Array]:
    """The multiples of rays at which their lines enter and leave a box; a line that misses leaves
    before it enters. Each argument has x, y and z along its first axis, and the rest broadcast."""
    inverse = 1 / (rays + 1e-12)
    first, second = (low - origin) * inverse, (high - origin) * inverse
    return np.minimum(first, second).max(axis=0), np.maximum(first, second).min(axis=0)


@dataclass(frozen=True)
class Mirror:
    """An upright mirror between two spots on the floor. By default it hangs on the south wall."""

    start: Spot = (2.0, 0.02)
    end: Spot = (4.0, 0.02)
    bottom: float = 0.3
    top: float = 2.2

    @cached_property
    def reflection(self) -> tuple[Array, Array]:
        """`axes` and `origin`, such that the image of a point x is `axes @ x + origin`."""
        normal = self._normal
        return np.eye(3) - 2 * np.outer(normal, normal), 2 * (normal[:2] @ self.start) * normal

    def crossing(self, origin: Array, rays: Array) -> Array:
        """The multiples of the rays (3, ...) at which they meet the glass; inf if they do not."""
        x, y, z = rays
        normal_x, normal_y, _ = self._normal.tolist()
        offset = origin[:2] - self.start
        reach = -float(offset @ self._normal[:2]) / (normal_x * x + normal_y * y + 1e-12)
        span = np.subtract(self.end, self.start)
        along = (offset @ span + reach * (span[0] * x + span[1] * y)) / (span @ span)
        height = origin[2] + reach * z
        hit = (reach > 0) & (along > 0) & (along < 1) & (height > self.bottom) & (height < self.top)
        return np.where(hit, reach, np.inf)

    @cached_property
    def _normal(self) -> Array:
        return unit(np.array([self.start[1] - self.end[1], self.end[0] - self.start[0], 0.0]))


@dataclass(frozen=True, eq=False)
class Room:
    """Walls from the map's origin to `size`, and what stands within them."""

    rig: Rig
    names: tuple[str, ...]  # of the cameras
    furniture: tuple[Box, ...] = ()
    mirror: Mirror | None = None
    size: Point = SIZE

    @cached_property
    def cameras(self) -> tuple[Camera, ...]:
        """The rig's cameras, each working in the map frame and not in the first one's."""
        return cameras_in_map(self.rig)

    @cached_property
    def corners(self) -> Array:
        """The furniture's low and high corners, (2, 3, boxes)."""
        corners = np.array([(box.low, box.high) for box in self.furniture])
        return corners.reshape(-1, 2, 3).transpose(1, 2, 0)


def furnished_room(
    rig: Rig | None = None, mirror: Mirror | None = None, extra: tuple[Box, ...] = ()
) -> Room:
    """A room of 6 by 5 m, whose furniture keeps within 0.8 m of the walls.

    Without `rig` there is a 720p camera high in each corner, where it sees the most floor.
    """
    furniture = _furniture() + extra
    if rig is None:
        names = ("south_west", "south_east", "north_east", "north_west")
        return Room(_corner_rig(), names, furniture, mirror)
    return Room(rig, tuple(f"camera_{n}" for n in range(len(rig.cameras))), furniture, mirror)


@cache
def _corner_rig() -> Rig:
    corners = ((0.12, 0.12), (5.88, 0.12), (5.88, 4.88), (0.12, 4.88))
    # Tilted so that hands above a head are still in the picture.
    return rig_in_map([looking((x, y, 2.2), (3.0, 2.5, 0.95)) for x, y in corners])


@cache
def _furniture() -> tuple[Box, ...]:
    wood, pine, cloth = (62, 92, 135), (125, 165, 200), (105, 92, 78)  # wood is skin's colour
    boxes = [
        Box((1.9, 1.6, 0), (4.1, 3.4, 0.008), (112, 108, 128)),  # rug
        Box((2.1, 4.25, 0.05), (3.9, 4.95, SEAT_HEIGHT), cloth),  # sofa
        Box((2.1, 4.7, 0.05), (3.9, 4.98, 0.88), cloth),
        Box((1.92, 4.25, 0), (2.1, 4.98, 0.62), cloth),
        Box((3.9, 4.25, 0), (4.08, 4.98, 0.62), cloth),
        *_table((5.25, 2.2), (5.97, 3.7), 0.74, pine),  # desk
        Box((5.75, 2.65, 0.84), (5.79, 3.25, 1.2), (28, 26, 25)),  # screen
        Box((5.79, 2.9, 0.74), (5.84, 3.0, 1.0), (60, 60, 60)),
        *_table((5.33, 1.28), (5.78, 1.72), SEAT_HEIGHT, wood),  # chair
        Box((5.74, 1.28, SEAT_HEIGHT), (5.78, 1.72, 0.92), wood),
        Box((0.9, 0, 0), (1.8, 0.45, 0.9), (205, 208, 210)),  # cabinet
        Box((1.1, 0.05, 0.9), (1.5, 0.4, 1.15), (95, 140, 175)),  # carton
        Box((4.3, 0, 0), (5.2, 0.04, 2.05), wood),  # door
        Box((5.97, 2.0, 1.3), (6, 3.9, 2.2), (236, 236, 232)),  # whiteboard
        Box((4.3, 4.97, 1.0), (5.4, 5, 2.2), (255, 244, 228)),  # window
        Box((2.3, 4.97, 1.3), (2.9, 5, 2.0), (60, 80, 170)),  # pictures
        Box((3.1, 4.97, 1.4), (3.8, 5, 1.9), (120, 135, 60)),
        Box((0, 1.7, 0), (0.05, 3.3, 1.9), wood),  # bookcase
    ]
    rng = np.random.default_rng(0)
    for height in (0.1, 0.55, 1.0, 1.45):
        boxes.append(Box((0, 1.7, height - 0.03), (0.34, 3.3, height), wood))
        for y in (1.75, 2.05, 2.35, 2.65, 2.95):
            blue, green, red = rng.integers(40, 200, 3).tolist()
            far_corner = (0.28, y + rng.uniform(0.1, 0.28), height + rng.uniform(0.18, 0.36))
            boxes.append(Box((0.05, y, height), far_corner, (blue, green, red)))
    return tuple(boxes)


def _table(low: Spot, high: Spot, height: float, colour: Colour) -> list[Box]:
    thickness = 0.04
    legs = [
        Box((x, y, 0), (x + thickness, y + thickness, height - thickness), colour)
        for x in (low[0], high[0] - thickness)
        for y in (low[1], high[1] - thickness)
    ]
    return [Box((*low, height - thickness), (*high, height), colour), *legs]
