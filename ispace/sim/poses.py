"""Joint angles of simulated hands: the named postures, and everything in between."""

import numpy as np

from ispace_hand.points import Array

# (low, high) in degrees for the angles that `ispace_hand.joints` describes.
_THUMBS = {
    "out": ((42, 5, -8, -15), (62, 28, 14, 12)),
    "alongside": ((24, 8, 18, -12), (34, 24, 30, 10)),
    "across": ((-6, 18, 22, 10), (18, 38, 48, 60)),
    "over": ((6, 24, 18, 15), (26, 42, 42, 55)),
    "up": ((38, 10, -5, -25), (58, 35, 15, 5)),
    "any": ((-8, 0, -10, -25), (68, 55, 55, 75)),
}
_BENDS = {
    "straight": ((-10, -4, -3), (18, 14, 10)),
    "folded": ((52, 88, 25), (98, 115, 70)),
    "clenched": ((68, 90, 30), (100, 112, 70)),
    "any": ((-10, 0, 0), (98, 115, 70)),
}
_SPLAYS = {
    "together": ((0, -2, -5, -8), (4, 2, -1, -2)),
    "apart": ((-15, -3, 6, 16), (-6, 3, 13, 30)),
    "vee": ((-15, 5, -4, -8), (-6, 13, 3, 2)),
    "any": ((-20, -8, -6, -10), (6, 14, 16, 38)),
}
# The thumb, the splay, and which of the four fingers are straight. A name may have variants.
_POSTURES = {
    "open_hand": [("out", "apart", "1111"), ("alongside", "together", "1111")],
    "fist": [("over", "together", "0000")],
    "three": [("across", "apart", "1110"), ("out", "vee", "1100")],
    "point": [("over", "together", "1000")],
    "thumb_up": [("up", "together", "0000")],
    "victory": [("across", "vee", "1100")],
    # Postures outside the built-in vocabulary.
    "four": [("across", "apart", "1111")],
    "rock": [("over", "apart", "1001")],
    "call": [("up", "apart", "0001")],
}
BUILT_IN = tuple(_POSTURES)[:6]
OTHERS = tuple(_POSTURES)[6:]
_FOLDED_SPLAY = np.array(
    [0.0, 3.0, 7.0, 12.0]
)  # folded fingertips converge on the ball of the thumb


def posture_angles(name: str, rng: np.random.Generator | None = None) -> Array:
    """Angles (5, 4) of one person's way to show the posture, or of the typical way."""
    variants = _POSTURES[name]
    thumb, splay, straight = variants[rng.integers(len(variants)) if rng else 0]
    return _angles(thumb, splay, ["straight" if s == "1" else "clenched" for s in straight], rng)


def any_angles(rng: np.random.Generator) -> Array:
    """Angles (5, 4) from the whole space of hands, most often with fingers up or down."""
    if rng.random() < 0.3:
        return posture_angles(tuple(_POSTURES)[rng.integers(len(_POSTURES))], rng)
    share_straight = rng.uniform(0.1, 0.9)
    chances = [0.8 * share_straight, *[0.4 * (1 - share_straight)] * 2, 0.2]
    bends = [tuple(_BENDS)[i] for i in rng.choice(4, 4, p=chances)]
    thumb = "any" if rng.random() < 0.25 else tuple(_THUMBS)[rng.integers(5)]
    return _angles(thumb, tuple(_SPLAYS)[rng.integers(4)], bends, rng)


def _angles(thumb: str, splay: str, bends: list[str], rng: np.random.Generator | None) -> Array:
    low, high = limits = np.empty((2, 5, 4))
    limits[:, 0] = _THUMBS[thumb]
    limits[:, 1:, 0] = _SPLAYS[splay]
    limits[:, 1:, 1:] = np.array([_BENDS[bend] for bend in bends]).swapaxes(0, 1)
    shares = np.full((5, 4), 0.5)
    if rng:
        shares = rng.random((5, 4))
        shares[1:, 1:] = 0.5 * shares[1:, 1:] + 0.5 * rng.random(3)  # neighbours share tendons
    angles = low + shares * (high - low)
    folding = np.clip(angles[1:, 1] / 80, 0, 1)
    angles[1:, 0] += folding * (_FOLDED_SPLAY - angles[1:, 0])
    return np.asarray(angles)
