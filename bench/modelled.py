"""Sightings of simulated people without pixels: the truth, with errors like the networks' own."""

import numpy as np

from ispace.sim.figure import MONK_TONES
from ispace.sim.room import SIDES, sights
from ispace_hand.person import HIPS, MIRRORED, SHOULDERS
from ispace_vision.sightings import BodySighting, HandSighting, Sightings

JOINT_ERROR, HIDDEN_JOINT_ERROR, SHAPE_ERROR = 0.015, 0.06, 0.03  # metres
LANDMARK_ERROR = 0.002  # metres
MISSED, EXCHANGED = 0.02, 0.03  # shares of the bodies: not found; left and right exchanged
FLATTENED = 0.8  # the share of a hand's depth that the network reports


def modelled_sightings(room, index, poses, t, rng):
    camera, bodies, hands = room.cameras[index], [], []
    views = [(False, pair) for pair in enumerate(sights(room, index, poses))]
    if room.mirror:
        views += [(True, pair) for pair in enumerate(sights(room, index, poses, in_mirror=True))]
    for in_mirror, (who, sight) in views:
        pose, key = poses[who], 10 * (who + 1) + 5 * in_mirror
        axes, origin = room.mirror.reflection if in_mirror else (np.eye(3), np.zeros(3))
        if sight.seen.mean() > 0.35 and sight.seen[SHOULDERS].any() and rng.random() > MISSED:
            rows = MIRRORED if in_mirror != (rng.random() < EXCHANGED) else slice(None)
            joints = (pose.joints @ axes.T + origin)[rows]
            bodies.append(_body(camera, joints, sight.seen[rows], pose.body.scale, key, rng))
        colour = np.array(list(MONK_TONES[pose.body.hand.tone - 1].to_bytes(3, "little")), float)
        for row, side in enumerate(SIDES):
            if sight.sees_hand(side):
                points = pose.hands[side].landmarks @ axes.T + origin
                points = points + rng.normal(0, LANDMARK_ERROR, points.shape)
                depths = camera.to_own_frame(points)[:, 2]
                behind = FLATTENED * (depths / depths[0] - 1) * camera.focal
                known = {"key": key + row + 1, "right": float(row != in_mirror), "colour": colour}
                hands.append(HandSighting(camera.project(points), behind, 0.95, **known))
    return Sightings(t, tuple(bodies), tuple(hands))


def _body(camera, joints, seen, scale, key, rng):
    errors = np.where(seen, JOINT_ERROR, HIDDEN_JOINT_ERROR)[:, None]
    pixels = camera.project(joints + errors * rng.normal(size=joints.shape))
    shape = (joints - joints[HIPS].mean(axis=0)) @ camera.rotation.T / scale
    shape += rng.normal(0, SHAPE_ERROR, shape.shape)
    return BodySighting(pixels, np.where(seen, 0.95, 0.3), shape, np.zeros(len(joints)), key)
