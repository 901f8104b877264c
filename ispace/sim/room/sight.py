"""What a camera can see of people, from geometry alone and without rendering."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ispace.sim.room import flesh
from ispace.sim.room.flesh import END, END_RADIUS, START, START_RADIUS
from ispace.sim.room.layout import Room, crossing
from ispace.sim.room.pose import EARS, JOINTS, SIDES, Pose
from ispace_hand.points import PALM, SKELETON_LANDMARKS, Array, length
from ispace_vision.geometry.camera import Camera

# Metres of a person's own flesh that may lie before each joint without hiding it.
_COVER = {"nose": 0.02, "eye": 0.025, "ear": 0.03, "shoulder": 0.13, "elbow": 0.09, "wrist": 0.07}
_COVER |= {"hip": 0.19, "knee": 0.12, "ankle": 0.1}
_JOINT_COVER = np.array([_COVER[name.rpartition("_")[2]] for name in JOINTS])
_LANDMARK_COVER = np.full(2 * 21, 0.05)
_SKULL = 0.078  # radius in metres


@dataclass(frozen=True, eq=False)
class Sight:
    """One person from one camera. A point is seen if it is in the image with nothing before it."""

    pixels: Array  # (17, 2) of the JOINTS, hidden ones too; NaN behind the camera
    seen: Array  # (17,) bool
    hand_pixels: dict[str, Array]  # by side, (21, 2)
    hand_seen: dict[str, Array]  # by side, (21,) bool. Hands do not count as hiding anything.

    def sees_hand(self, side: str) -> bool:
        """Whether most of the palm and most of the whole hand are seen."""
        seen = self.hand_seen[side]
        return bool(seen[SKELETON_LANDMARKS[PALM]].mean() > 0.5 and seen.mean() > 0.7)


def sights(room: Room, camera: int, poses: Sequence[Pose], in_mirror: bool = False) -> list[Sight]:
    """A sight of each person, or of their reflection in the room's mirror."""
    if not poses:
        return []
    view = room.cameras[camera]
    points = np.vstack([_points(pose) for pose in poses])
    cover = np.concatenate(
        [[*(pose.body.scale * pose.body.girth * _JOINT_COVER), *_LANDMARK_COVER] for pose in poses]
    )
    solid = np.vstack([_obstacles(pose) for pose in poses])
    eye = np.broadcast_to(view.centre, points.shape)
    if in_mirror:
        if room.mirror is None:
            raise ValueError("this room has no mirror")
        axes, origin = room.mirror.reflection
        images = points @ axes.T + origin
        share = room.mirror.crossing(view.centre, (images - eye).T)
        glass = eye + np.minimum(share, 1)[:, None] * (images - eye)
        clear = (share < 1) & _clear(room, solid, eye, glass, 0.0)
        clear &= _clear(room, solid, glass, points, cover)
        points = images
    else:
        clear = _clear(room, solid, eye, points, cover)
        if room.mirror:
            clear &= room.mirror.crossing(view.centre, (points - eye).T) > 1
    pixels, inside = _project(view, points)
    result = []
    for places, seen in zip(
        np.split(pixels, len(poses)), np.split(clear & inside, len(poses)), strict=True
    ):
        hand_pixels = dict(zip(SIDES, np.split(places[len(JOINTS) :], 2), strict=True))
        hand_seen = dict(zip(SIDES, np.split(seen[len(JOINTS) :], 2), strict=True))
        result.append(Sight(places[: len(JOINTS)], seen[: len(JOINTS)], hand_pixels, hand_seen))
    return result


def _points(pose: Pose) -> Array:
    return np.vstack([pose.joints, *(pose.hands[side].landmarks for side in SIDES)])


def _obstacles(pose: Pose) -> Array:
    """The capsules of trunk and limbs, and one for the head."""
    ears = pose.joints[EARS].mean(axis=0)
    crown = ears + 0.03 * pose.head_axes[:, 2]
    jaw = ears + pose.head_axes @ (0.03, 0, -0.04)
    head = [*crown, _SKULL, *jaw, 0.8 * _SKULL, 0, 0, 0]
    return np.vstack([flesh.trunk_and_limbs(pose), head])


def _project(camera: Camera, points: Array) -> tuple[Array, Array]:
    """Pixels, and whether each is in the image."""
    pixels = camera.project(points)
    own = camera.to_own_frame(points)
    # A distorted lens's formula folds points from far outside back into the image.
    true_to_lens = (
        length(camera.rays(pixels) * own[:, 2:] + camera.centre - points) < 0.1 * own[:, 2]
    )
    pixels[own[:, 2] <= 0] = np.nan
    inside = ((pixels >= 0) & (pixels <= np.subtract(camera.size or 0, 1))).all(axis=1)
    return pixels, inside & true_to_lens


def _clear(room: Room, solid: Array, starts: Array, ends: Array, cover: Array | float) -> Array:
    """Whether nothing lies on each line from a start to within `cover` of its end."""
    rays = ends - starts
    rays *= (1 - cover / (length(rays) + 1e-9))[:, None]
    return np.asarray(~_meets_furniture(room, starts, rays) & ~_meets_solid(solid, starts, rays))


def _meets_furniture(room: Room, starts: Array, rays: Array) -> Array:
    lows, highs = room.corners[:, :, :, None]
    entry, leaving = crossing(lows, highs, starts.T[:, None], rays.T[:, None])
    return np.asarray(((entry < leaving) & (entry < 1) & (leaving > 0)).any(axis=0))


def _meets_solid(solid: Array, starts: Array, rays: Array) -> Array:
    """By the closest approach of each ray (rows) and each capsule's bone (columns)."""
    roots, bones = solid[:, START], solid[:, END] - solid[:, START]
    ray_ray, bone_bone = (rays * rays).sum(axis=1)[:, None], (bones * bones).sum(axis=1) + 1e-9
    ray_bone = rays @ bones.T
    # The gap goes from a bone's root to a ray's start.
    gap_ray = (starts * rays).sum(axis=1)[:, None] - rays @ roots.T
    gap_bone = starts @ bones.T - (roots * bones).sum(axis=1)
    gap_gap = (starts**2).sum(axis=1)[:, None] - 2 * starts @ roots.T + (roots**2).sum(axis=1)
    on_ray = (ray_bone * gap_bone - gap_ray * bone_bone) / (
        ray_ray * bone_bone - ray_bone**2 + 1e-12
    )
    on_bone = ((ray_bone * on_ray.clip(0, 1) + gap_bone) / bone_bone).clip(0, 1)
    on_ray = ((ray_bone * on_bone - gap_ray) / ray_ray).clip(0, 1)
    squared = gap_gap + on_ray * (2 * gap_ray + on_ray * ray_ray - 2 * on_bone * ray_bone)
    squared += on_bone * (on_bone * bone_bone - 2 * gap_bone)
    radii = solid[:, START_RADIUS] + on_bone * (solid[:, END_RADIUS] - solid[:, START_RADIUS])
    return np.asarray((squared < radii**2).any(axis=1))
