"""The 14 features of the fuzzy hand posture model, and their exact values on a perfect hand.

The exact values are training targets only. On a seen hand, the CFNNs estimate them.
"""

import numpy as np

from ispace_fuzzy.numbers import TERMS
from ispace_hand.frame import finger_reach, in_hand_frame
from ispace_hand.points import BASES, FINGERS, INDEX_BASE, MIDS, THUMB_TIP, TIPS, Array

GROUPS = {"spread": slice(0, 4), "knuckle": slice(4, 9), "straightness": slice(9, 14)}
FEATURE_COUNT = 14

# What Small, Medium and Large measure. Values between them are interpolated.
_SCALES = np.array(
    [
        (-0.3, 0.08, 0.5),  # palm lengths from the index knuckle, outward
        *[(0.2, 0.45, 0.7)] * 3,  # palm lengths across the palm
        (10, 30, 50),  # degrees from the palm's plane
        *[(15, 40, 65)] * 4,
        (1.25, 1.5, 1.72),  # wrist to tip, over wrist to base
        *[(1.0, 1.35, 1.7)] * 3,
        (1.0, 1.3, 1.6),
    ]
)
# The subject of each feature, and the words for too little and too much of it.
_WORDS = (
    ("the thumb is", "far across the palm", "far out"),
    *[
        (f"the {FINGERS[i]} and {FINGERS[i + 1]} fingers are", "close", "far apart")
        for i in (1, 2, 3)
    ],
    ("the thumb is", "flat against the palm", "far in front of the palm"),
    *[(f"the {finger} knuckle is", "flat", "bent") for finger in FINGERS[1:]],
    ("the thumb is", "bent", "straight"),
    *[(f"the {finger} finger is", "bent", "straight") for finger in FINGERS[1:]],
)


def exact_features(skeletons: Array) -> Array:
    """The features (..., 14) of skeletons (..., 16, 3), from Small (0.25) to Large (0.75)."""
    local = in_hand_frame(skeletons)
    bases, tips = local[..., BASES, :], local[..., TIPS, :]
    spread = np.diff(tips[..., 0], axis=-1)
    # Signed, or a thumb across the palm would read like one held out.
    spread[..., 0] = local[..., INDEX_BASE, 0] - local[..., THUMB_TIP, 0]
    x, y, z = np.moveaxis(local[..., MIDS, :] - bases, -1, 0)
    in_plane = np.hypot(x, y)
    in_plane[..., 1:] *= np.sign(y[..., 1:])  # a knuckle can bend past a right angle
    knuckle = np.degrees(np.arctan2(z, in_plane))
    measures = np.concatenate([spread, knuckle, finger_reach(local)], axis=-1)
    terms = list(TERMS.values())
    return np.stack(
        [np.interp(measures[..., i], scale, terms) for i, scale in enumerate(_SCALES)], axis=-1
    )


def complaint(feature: int, too_large: bool) -> str:
    """What is wrong with a feature, such as "the ring finger is too straight"."""
    subject, *extremes = _WORDS[feature]
    return f"{subject} too {extremes[too_large]}"
