"""Pictures of the room, as its cameras' sensors give them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from ispace.sim.robot import Robot
from ispace.sim.room import flesh
from ispace.sim.room.backdrop import Backdrop, backdrop
from ispace.sim.room.canvas import Canvas, Grain
from ispace.sim.room.layout import Room
from ispace.sim.room.pose import EARS, JOINTS, SHOULDERS, SIDES, WRISTS, Pose
from ispace_hand.points import Array

_BODY = Grain(per_pixel=1.0, per_metre=140, hollow=0.05)
_HEAD = Grain(per_pixel=2.0, per_metre=420, hollow=0.02)
_HAND = Grain(per_pixel=2.0, per_metre=640, hollow=0.0145)
_SPARE = 128  # extra rows and columns of noise, so that each picture can use another part of it
_DEPTH_RANGE = (0.2, 10.0)  # metres
_DEPTH_BLOTCH = 6  # pixels over which a stereo depth camera's errors are alike
_DEPTH_EDGE = 0.15  # metres between neighbouring pixels, beyond which depth is often lost
_HOLE, _HOLE_AT_EDGE = 2.3, 0.0  # standard deviations: 1% of surfaces, and half of the edges


@dataclass(frozen=True)
class Sensor:
    """How a camera turns light into numbers."""

    exposure: float = 1 / 100  # seconds, over which movement blurs
    noise: float = 2.0  # standard deviation in grey levels
    light: float = 1.0  # 0.3 is dim
    grey: bool = False  # the image still has three channels, all alike
    depth: bool = False
    depth_noise: float = 0.003  # standard deviation in metres at 1 m; it grows with the square


@dataclass(frozen=True, eq=False)
class Picture:
    """What one camera gives for one moment."""

    image: Array  # BGR
    depth: Array | None  # uint16 millimetres along the optical axis, aligned; 0 is a hole


class Renderer:
    """Draws the room for any of its cameras. One is for one thread."""

    def __init__(
        self, room: Room, sensors: Sensor | Sequence[Sensor] | None = None, seed: int = 0
    ) -> None:
        """`sensors` is one for all cameras, or one for each."""
        sensors = sensors or Sensor()
        self.room = room
        self.sensors = [sensors] * len(room.cameras) if isinstance(sensors, Sensor) else [*sensors]
        if len(self.sensors) != len(room.cameras):
            raise ValueError(f"{len(self.sensors)} sensors for {len(room.cameras)} cameras")
        self._rng = np.random.default_rng(seed)
        self._views: dict[int, tuple[Backdrop, Array]] = {}

    def render(self, camera: int, poses: Sequence[Pose], robots: Sequence[Robot] = ()) -> Picture:
        """What the camera with this index sees. Its noise is new with each call."""
        room, sensor = self.room, self.sensors[camera]
        if camera not in self._views:
            empty = backdrop(room.cameras[camera], room.size, room.furniture, room.mirror)
            self._views[camera] = empty, empty.depth.copy()
        empty, depth = self._views[camera]
        image = empty.image.copy()
        canvas = Canvas(room.cameras[camera], empty, image, depth)
        # From far to near, so that soft edges blend with what is really behind them.
        centre = room.cameras[camera].centre
        far_first = sorted(poses, key=lambda pose: -np.linalg.norm(pose.position - centre))
        parts = [(flesh.robot_solid(robot), _BODY, np.zeros(3)) for robot in robots]
        parts += [part for pose in far_first for part in _parts(pose, sensor.exposure)]
        if room.mirror:
            axes, origin = room.mirror.reflection
            for solid, grain, smear in parts:
                canvas.paint(flesh.moved(solid, axes, origin), grain, axes @ smear, in_mirror=True)
        for part in parts:
            canvas.paint(*part)
        measured = self._measured(depth, sensor) if sensor.depth else None
        for region in canvas.painted:
            depth[region] = empty.depth[region]
        return Picture(self._exposed(image, sensor), measured)

    def _exposed(self, image: Array, sensor: Sensor) -> Array:
        if sensor.light != 1:
            cv2.convertScaleAbs(image, image, sensor.light)
        if sensor.grey:
            image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        noise = self._part_of(_pixel_noise(image.shape, sensor.noise))
        cv2.add(image, noise, image, dtype=cv2.CV_8U)
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if sensor.grey else image

    def _measured(self, depth: Array, sensor: Sensor) -> Array:
        errors, chances = (self._part_of(_blotches(depth.shape)) for _ in range(2))
        noisy = cv2.scaleAdd(cv2.multiply(depth * depth, errors), sensor.depth_noise, depth)
        steps = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        lost = (chances > _HOLE) | ((steps > _DEPTH_EDGE) & (chances > _HOLE_AT_EDGE))
        lost |= (depth < _DEPTH_RANGE[0]) | (depth > _DEPTH_RANGE[1])
        millimetres = (1000 * noisy + 0.5).astype(np.uint16)
        millimetres *= ~lost
        return np.asarray(millimetres)

    def _part_of(self, noise: Array) -> Array:
        row, column = self._rng.integers(_SPARE, size=2).tolist()
        return noise[row : row - _SPARE, column : column - _SPARE]


def _parts(pose: Pose, exposure: float) -> Iterator[tuple[Array, Grain, Array]]:
    """Each solid of a person, and how far it moves during the exposure."""
    velocities = np.zeros((len(JOINTS), 3)) if pose.velocities is None else pose.velocities
    moves = exposure * velocities
    yield flesh.trunk_and_limbs(pose), _BODY, moves[SHOULDERS].sum(axis=0) / 2
    yield flesh.head(pose), _HEAD, moves[EARS].sum(axis=0) / 2
    for side, move in zip(SIDES, moves[WRISTS], strict=True):
        yield flesh.hand(pose, side), _HAND, move


@cache
def _pixel_noise(shape: tuple[int, ...], deviation: float) -> Array:
    size = (shape[0] + _SPARE, shape[1] + _SPARE, *shape[2:])
    noise = deviation * np.random.default_rng(0).standard_normal(size, np.float32)
    return np.asarray(np.rint(noise).clip(-127, 127), np.int8)


@cache
def _blotches(shape: tuple[int, int]) -> Array:
    """Smooth noise with a standard deviation of 1."""
    height, width = shape[0] + _SPARE, shape[1] + _SPARE
    coarse = (height // _DEPTH_BLOTCH, width // _DEPTH_BLOTCH)
    noise = np.random.default_rng(0).standard_normal(coarse, np.float32)
    smooth = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
    return np.asarray(smooth / smooth.std())
