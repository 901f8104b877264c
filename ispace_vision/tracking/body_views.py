"""One camera's sighting of a body as rays, and the 3D joints that several of them give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ispace_hand.person import HIPS, JOINTS, MIRRORED, SHOULDERS
from ispace_hand.points import Array, length, unit
from ispace_vision.geometry.camera import Camera
from ispace_vision.sightings import BodySighting

# How far each joint says where a person is. Limbs swing, and are often guessed.
STEADINESS = np.full(JOINTS, 0.15)
STEADINESS[: SHOULDERS[0]] = 0.4
STEADINESS[SHOULDERS], STEADINESS[HIPS] = 1.0, 0.6

_GUESSED = 0.01  # the weight of a joint that is not visible at all
_UNDER_SKIN = 0.04  # metres from the skin that a depth image shows to the joint
_OTHER_SURFACE = 0.4  # metres off, at which a joint's depth is of something before or behind it
# Standard deviations in metres: across a ray; and along it by size, by pose, and by depth image.
_ACROSS, _BY_SIZE, _BY_POSE, _BY_DEPTH = 0.025, 2.0, 0.15, 0.04
_OUTLIER = 0.05  # metres of miss at which a ray counts half
_IDENTITY = np.eye(3)


@dataclass(eq=False)
class BodyView:
    """Rays are unit vectors in the first camera's optical frame, one per joint."""

    index: int  # of the camera
    key: int
    origin: Array
    rays: Array  # (17, 3)
    ranges: Array  # (17,) metres along them: by the depth image, or for a body of average size
    visibility: Array  # (17,)
    has_depth: Array  # (17,)

    @classmethod
    def all_of(cls, index: int, camera: Camera, bodies: Sequence[BodySighting]) -> list["BodyView"]:
        """The views of one picture's bodies."""
        if not bodies:
            return []
        pixels = np.array([body.pixels for body in bodies])
        rays = unit(camera.rays(pixels)).reshape(-1, JOINTS, 3)
        visibility = np.array([body.visibility for body in bodies])
        shapes = np.array([body.shape for body in bodies]) @ camera.rotation
        # The shift that puts each shape's joints nearest to their rays.
        across = _across(rays) * (visibility**2 + _GUESSED)[..., None, None]
        pull = (across @ shapes[..., None]).sum(axis=1)
        hips = -np.linalg.solve(across.sum(axis=1) + 1e-9 * _IDENTITY, pull).swapaxes(1, 2)
        ranges = np.maximum(((shapes + hips) * rays).sum(axis=-1), 0.1)
        views = []
        for body, own_rays, guessed in zip(bodies, rays, ranges, strict=True):
            sensed = body.distances / (own_rays @ camera.rotation[2])
            own_ranges, has_depth = _with_depth(guessed, sensed, body.visibility)
            fields = (own_rays, own_ranges, body.visibility, has_depth)
            views.append(cls(index, body.key, camera.centre, *fields))
        return views

    @property
    def weights(self) -> Array:
        """How far each joint's ray is trusted."""
        return np.asarray(self.visibility**2 + _GUESSED)

    def mirrored(self) -> "BodyView":
        """With left and right exchanged, which a network may do for somebody seen from behind."""
        rows = ("rays", "ranges", "visibility", "has_depth")
        return replace(self, **{name: getattr(self, name)[MIRRORED] for name in rows})


@dataclass(frozen=True, eq=False)
class BodyFit:
    """Views taken as one body."""

    joints: Array  # (17, 3)
    seen: Array  # (17,) the best visibility among the views that agree
    sizes: Array  # per view: the body's size by it, where 1 is average
    misses: Array  # per view: metres by which its rays typically pass the joints


def fit_body(views: Sequence[BodyView], size: float = 1.0) -> BodyFit:
    """The joints that best agree with all views, where the body is thought to be of this size.

    One view gives its own guess. Cameras far apart give true triangulation; a short baseline
    gives only the distance, and leaves the pose to the network.
    """
    origins = np.array([view.origin for view in views])[:, None]
    rays, ranges, weights, has_depth = (
        np.array([getattr(view, name) for view in views])
        for name in ("rays", "ranges", "weights", "has_depth")
    )
    steady = weights * STEADINESS
    steady /= steady.sum(axis=1, keepdims=True)
    is_scaled = np.asarray(has_depth.any(axis=1))
    sizes, trust = np.where(is_scaled, 1.0, size), np.ones_like(weights)
    across = _across(rays)
    for guess in (_BY_SIZE, _BY_POSE, _BY_POSE) if len(views) > 1 else (_BY_POSE,):
        along = np.where(has_depth, _BY_DEPTH, np.where(is_scaled[:, None], _BY_POSE, guess))
        information = across / _ACROSS**2 + (_IDENTITY - across) / along[..., None, None] ** 2
        information *= (weights * trust)[..., None, None]
        guesses = origins + rays * (ranges * sizes[:, None])[..., None]
        pull = (information @ guesses[..., None]).sum(axis=0)
        joints = np.linalg.solve(information.sum(axis=0), pull)[..., 0]
        reach = ((joints - origins) * rays).sum(axis=-1)
        misses = length(joints - origins - reach[..., None] * rays)
        trust = 1 / (1 + (misses / _OUTLIER) ** 2)
        sizes = np.where(is_scaled, 1.0, (steady * reach / ranges).sum(axis=1))
    agreeing = np.array([view.visibility for view in views]) * (misses < 3 * _OUTLIER)
    return BodyFit(joints, agreeing.max(axis=0), sizes, (steady * misses).sum(axis=1))


def compare(joints: Array, views: Sequence[BodyView]) -> tuple[Array, Array, Array]:
    """Of bodies (n, 17, 3) and one camera's views, three tables (n, views).

    They hold the metres by which the rays miss, the size that the view implies, and whether it
    fits clearly better with left and right exchanged.
    """
    rays = np.array([view.rays for view in views])
    ranges = np.array([view.ranges for view in views])
    steady = np.array([view.weights for view in views]) * STEADINESS
    steady /= steady.sum(axis=1, keepdims=True)
    offsets = (np.array([joints, joints[:, MIRRORED]]) - views[0].origin)[:, :, None]
    reach = np.maximum(np.einsum("fnijk,vjk->fnvj", offsets, rays), 1e-3)
    misses = np.sqrt(np.maximum((offsets**2).sum(axis=-1) - reach**2, 0))
    as_is, exchanged = (misses * steady).sum(axis=-1)
    sizes = (reach[0] / ranges * steady).sum(axis=-1)
    return np.minimum(as_is, exchanged), sizes, exchanged < 0.8 * as_is


def _across(rays: Array) -> Array:
    """The projections (..., 3, 3) that remove what lies along each ray."""
    return np.asarray(_IDENTITY - rays[..., :, None] * rays[..., None, :])


def _with_depth(guessed: Array, sensed: Array, visibility: Array) -> tuple[Array, Array]:
    """The ranges as a depth image corrects them, and which of them it measured."""
    usable = (sensed > 0) & (visibility > 0.5)
    if usable.sum() < 3:
        return guessed, np.zeros(JOINTS, bool)
    sensed = sensed + _UNDER_SKIN
    scaled = guessed * np.median(sensed[usable] / guessed[usable])
    usable &= np.abs(sensed - scaled) < _OTHER_SURFACE
    return np.where(usable, sensed, scaled), usable
