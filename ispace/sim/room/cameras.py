"""Cameras that are placed in the map, and when they take their pictures."""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ispace_hand.points import Array, unit
from ispace_vision.geometry.camera import Camera, Size
from ispace_vision.geometry.rig import Placement, Rig

_CLOCK_ERROR = 0.002  # a camera's rate is off by up to this share, so that their phases drift


def lens(size: Size = (1280, 720), field_of_view: float = 78.0) -> Camera:
    """A camera without distortion that spans these degrees from left to right."""
    width, height = size
    focal = width / 2 / math.tan(math.radians(field_of_view) / 2)
    matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
    return Camera(matrix, size=size)


def looking(position: ArrayLike, target: ArrayLike) -> Array:
    """The pose (4, 4) in the map of an upright optical frame that looks at the target. Looking
    straight down, the top of its image is toward the map's y."""
    ahead = unit(np.subtract(target, position, dtype=float))
    right = unit(np.cross(ahead, [0, 0, 1]))
    if not right.any():
        right = np.array([1.0, 0, 0])
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(ahead, right), ahead, np.asarray(position)])
    return pose


def rig_in_map(poses: Sequence[Array], lenses: Camera | Sequence[Camera] | None = None) -> Rig:
    """A rig from its optical frames' poses (4, 4) in the map, and one lens or a lens for each."""
    if lenses is None:
        lenses = lens()
    if isinstance(lenses, Camera):
        lenses = [lenses] * len(poses)
    cameras = []
    for pose, camera in zip(poses, lenses, strict=True):
        from_first = np.linalg.inv(pose) @ poses[0]
        cameras.append(replace(camera, rotation=from_first[:3, :3], translation=from_first[:3, 3]))
    return Rig(tuple(cameras), Placement(np.array(poses[0]), "map"))


@lru_cache(maxsize=16)  # the same cameras each time, so that their backdrops are kept
def cameras_in_map(rig: Rig) -> tuple[Camera, ...]:
    """The rig's cameras, with a `project`, `rays` and `centre` that work in the map frame."""
    from_map = np.linalg.inv(rig.placement.camera_to_map)
    return tuple(
        replace(
            camera,
            rotation=camera.rotation @ from_map[:3, :3],
            translation=camera.to_own_frame(from_map[:3, 3]),
        )
        for camera in rig.cameras
    )


def exposures(
    cameras: int, rate: float | Sequence[float] = 30.0, until: float = math.inf, seed: int = 0
) -> Iterator[tuple[int, float]]:
    """(camera index, t) in time order, for cameras that each run freely at `rate` in Hz."""
    rng = np.random.default_rng(seed)
    periods = rng.uniform(1 - _CLOCK_ERROR, 1 + _CLOCK_ERROR, cameras) / np.asarray(rate)
    streams = [
        zip(itertools.repeat(index), itertools.count(period * rng.random(), period))
        for index, period in enumerate(periods.tolist())
    ]
    merged = heapq.merge(*streams, key=lambda exposure: exposure[1])
    return itertools.takewhile(lambda exposure: exposure[1] < until, merged)
