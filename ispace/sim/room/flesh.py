"""People and the robot as coloured capsules.

A *solid* is an array (n, 11) of capsules: x, y, z and radius at one end, the same at the other,
and BGR.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ispace.sim.render import ENDS, RADII, flesh_points
from ispace.sim.robot import Robot
from ispace.sim.room.body import Body, Colour
from ispace.sim.room.kinematics import facing
from ispace.sim.room.pose import EARS, JOINTS, SIDES, Pose
from ispace_hand.points import Array, unit

START, START_RADIUS, END, END_RADIUS, COLOUR = slice(0, 3), 3, slice(4, 7), 7, slice(8, 11)

# Metres from midway between the ears: forward, left and up. The nose, the eyes and the ears.
FACE_JOINTS = np.array(
    [
        [0.11, 0, -0.02],
        [0.085, 0.032, 0.016],
        [0.085, -0.032, 0.016],
        [0, 0.077, 0],
        [0, -0.077, 0],
    ]
)
Row = tuple[float, ...]  # a capsule without its colour
# One half of the head, in the same frame.
_HEAD: dict[str, list[Row]] = {
    "skin": [
        (-0.018, 0, 0.03, 0.073, 0.02, 0, 0.032, 0.072),  # skull
        (0.022, 0, 0.0, 0.068, 0.048, 0, -0.066, 0.043),  # face
        (0.012, 0.028, -0.035, 0.037, 0.066, 0.006, -0.09, 0.022),  # jaw
        (0.086, 0, 0.014, 0.007, 0.1, 0, -0.02, 0.011),  # nose
        (0.092, 0.012, -0.025, 0.008, 0.098, 0, -0.023, 0.008),
        (-0.006, 0.075, 0.01, 0.013, 0.001, 0.07, -0.018, 0.009),  # ear
    ],
    "white": [(0.0825, 0.023, 0.015, 0.0062, 0.0745, 0.04, 0.015, 0.0062)],
    "dark": [
        (0.0822, 0.0315, 0.0155, 0.0062, 0.0822, 0.0315, 0.0155, 0.0062),  # iris
        (0.0865, 0.02, 0.021, 0.0024, 0.0765, 0.044, 0.021, 0.0024),  # lashes
        (0.0945, 0, -0.0565, 0.0025, 0.086, 0.024, -0.055, 0.0018),  # between the lips
    ],
    "lips": [
        (0.0905, 0, -0.052, 0.006, 0.084, 0.022, -0.054, 0.0035),
        (0.089, 0, -0.062, 0.007, 0.084, 0.02, -0.058, 0.0035),
    ],
    "brows": [(0.0895, 0.015, 0.034, 0.0042, 0.0735, 0.049, 0.035, 0.0036)],
}
_CAP: list[Row] = [
    (-0.028, 0, 0.038, 0.078, 0.014, 0, 0.054, 0.072),
    (-0.03, 0, 0.03, 0.075, -0.042, 0, -0.015, 0.055),
]
_HAIR: dict[str, list[Row]] = {
    "bald": [],
    "short": _CAP,
    "long": [*_CAP, (-0.025, 0.028, 0.03, 0.062, -0.05, 0.04, -0.14, 0.045)],
}
_HAND_PARTS = ENDS.max(axis=1) < 23  # later points are the loose hand's forearm
_PALM_BONES = np.flatnonzero(np.isin(ENDS[:, 0], (21, 0, 22)) & (ENDS[:, 1] > 1) & _HAND_PARTS)
_TIPS = np.array([4, 8, 12, 16, 20])
_CREASES = np.array([6, 7, 10, 11, 14, 15, 18, 19])


def trunk_and_limbs(pose: Pose) -> Array:
    """Everything but the head and hands."""
    shares, shifts, solid = _tailored(pose.body)
    solid = solid.copy()
    ends = (shares @ pose.joints + shifts @ pose.trunk_axes.T).reshape(-1, 2, 3)
    solid[:, START] = ends[:, 0]
    solid[:, END] = ends[:, 1]
    return solid


def head(pose: Pose) -> Array:
    """The head, with its face and hair."""
    return moved(_head(pose.body), pose.head_axes, pose.joints[EARS].sum(axis=0) / 2)


def hand(pose: Pose, side: str) -> Array:
    """A hand as far as the wrist."""
    figure, body = pose.hands[side], pose.body
    size = body.hand.palm * body.hand.plumpness
    points = flesh_points(figure)
    colour = np.array(body.gloves or body.hand.skin, float)
    ends, radii = points[ENDS[_HAND_PARTS]], size * RADII[_HAND_PARTS]
    # Without flesh between its bones, the back of a fist is ribbed and reads as straight fingers.
    ends = np.vstack([ends, (ends[_PALM_BONES[:-1]] + ends[_PALM_BONES[1:]]) / 2])
    radii = np.vstack([radii, radii[_PALM_BONES[:-1]]])
    if body.gloves:
        return _capsules(ends, radii + 0.001, colour)
    # Fingers bend about the axis across the palm, so this takes a bone to its palm side.
    to_pad = np.outer(figure.axes[:, 1], figure.axes[:, 2])
    to_pad = to_pad - to_pad.T
    bones = unit(points[_TIPS] - points[_TIPS - 1])
    nails = points[_TIPS] - 0.045 * size * bones @ to_pad
    nails = np.stack([nails, nails - 0.06 * size * bones], axis=1)
    pads = (
        points[_CREASES] + 0.1 * size * unit(points[_CREASES + 1] - points[_CREASES - 1]) @ to_pad
    )
    creases = pads[:, None] + np.outer([-0.05, 0.05], size * figure.axes[:, 0])
    return np.vstack(
        [
            _capsules(ends, radii, colour),
            _capsules(nails, 0.06 * size, np.minimum(1.17 * colour, 255)),
            _capsules(creases, 0.02 * size, 0.8 * colour),
        ]
    )


def robot_solid(robot: Robot) -> Array:
    """A round base 0.36 m across with a mast, and a light at its front."""
    angles = np.linspace(0, 2 * np.pi, 9)
    rim = 0.11 * np.column_stack([np.cos(angles), np.sin(angles), np.full(9, 0.7)])
    parts: list[ArrayLike] = [
        _capsules(np.stack([rim[:-1], rim[1:]], axis=1), 0.07, np.array([52, 50, 48])),
        [0, 0, 0.1, 0.1, 0, 0, 0.1, 0.1, 150, 150, 150],
        [-0.03, 0, 0.2, 0.03, -0.03, 0, 0.33, 0.045, 40, 40, 40],
        [0.15, -0.04, 0.13, 0.022, 0.15, 0.04, 0.13, 0.022, 40, 190, 250],
    ]
    axes = facing(float(np.degrees(robot.heading)))
    return moved(np.vstack(parts), axes, np.array([robot.x, robot.y, 0]))


def moved(solid: Array, axes: Array, origin: Array) -> Array:
    """The solid with each point x at `axes @ x + origin`."""
    solid = solid.copy()
    solid[:, START] = solid[:, START] @ axes.T + origin
    solid[:, END] = solid[:, END] @ axes.T + origin
    return solid


def _capsules(ends: Array, radii: Array | float, colour: Array) -> Array:
    solid = np.empty((len(ends), 11))
    solid[:, START] = ends[:, 0]
    solid[:, END] = ends[:, 1]
    solid[:, START_RADIUS : END_RADIUS + 1 : 4] = radii
    solid[:, COLOUR] = colour
    return solid


@lru_cache(maxsize=64)
def _head(body: Body) -> Array:
    skin = np.array(body.hand.skin, float)
    colours: dict[str, Array | Colour] = {
        "skin": skin,
        "white": 0.25 * skin + 165,
        "dark": (28, 26, 32),
        "lips": skin * (0.66, 0.62, 0.86),
        "brows": 0.55 * np.minimum(body.hair, skin),
        "hair": body.hair,
    }
    parts = {**_HEAD, "hair": _HAIR[body.hair_style]}
    half = np.array([(*row, *colours[name]) for name, rows in parts.items() for row in rows])
    half[:, :8] *= body.scale**0.5  # heads differ less than heights
    off_centre = half[half[:, [1, 5]].any(axis=1)]
    return np.vstack([half, moved(off_centre, np.diag([1, -1, 1]), np.zeros(3))])


@lru_cache(maxsize=64)
def _tailored(body: Body) -> tuple[Array, Array, Array]:
    """Each capsule's ends as a mixture of joints plus a shift in the trunk's frame; and the solid,
    with only its radii and colours filled in."""
    shares: list[Array] = []
    shifts: list[Array] = []
    rows: list[tuple[float, ...]] = []

    def add(start: Array, first: float, end: Array, last: float, colour: Colour) -> None:
        for place in (start, end):
            shares.append(place[: len(JOINTS)])
            shifts.append(body.scale * place[len(JOINTS) :])
        size = body.scale * body.girth
        rows.append((0, 0, 0, size * first, 0, 0, 0, size * last, *colour))

    # Places are sums of these symbols: the joints, and a metre along each axis of the trunk.
    *symbols, forward, left, up = np.eye(len(JOINTS) + 3)
    joint = dict(zip(JOINTS, symbols, strict=True))
    chest, pelvis, ears = (
        (joint[f"left_{name}"] + joint[f"right_{name}"]) / 2 for name in ("shoulder", "hip", "ear")
    )
    skin = body.hand.skin
    add(chest + 0.02 * up, 0.052, ears - 0.05 * up - 0.005 * forward, 0.046, skin)
    add(chest - 0.085 * up, 0.112, pelvis + 0.16 * up, 0.106, body.shirt)
    if body.undershirt:
        front = 0.066 * body.girth * forward
        add(chest - 0.07 * up + front, 0.056, pelvis + 0.14 * up + front, 0.05, body.undershirt)
    for side, outward in zip(SIDES, (left, -left), strict=True):
        shoulder, elbow, wrist, hip, knee, ankle = (
            joint[f"{side}_{name}"]
            for name in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        )
        wide = body.girth * outward
        add(
            chest - 0.09 * up + 0.065 * wide,
            0.1,
            pelvis + 0.13 * up + 0.05 * wide,
            0.098,
            body.shirt,
        )
        add(chest + 0.03 * up - 0.015 * forward, 0.05, shoulder, 0.05, body.shirt)
        add(pelvis + 0.03 * up + 0.055 * wide, 0.1, hip - 0.02 * outward, 0.095, body.trousers)
        if body.long_sleeves:
            add(shoulder, 0.052, elbow, 0.044, body.shirt)
            add(elbow, 0.044, 0.22 * elbow + 0.78 * wrist, 0.033, body.shirt)
        else:
            add(shoulder, 0.053, (shoulder + elbow) / 2, 0.05, body.shirt)
            add((shoulder + elbow) / 2, 0.043, elbow, 0.037, skin)
        add(elbow, 0.038, wrist, 0.023 / body.girth, skin)
        add(hip, 0.086, knee, 0.06, body.trousers)
        add(knee, 0.056, ankle + 0.03 * up, 0.04, skin if body.shorts else body.trousers)
        toe = ankle - 0.042 * up + 0.15 * forward + 0.02 * outward
        add(ankle - 0.03 * up - 0.02 * forward, 0.043, toe, 0.032, body.shoes)
    return np.array(shares), np.array(shifts), np.array(rows, float)
