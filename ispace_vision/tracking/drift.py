"""Notices, among three or more cameras, one that has turned since it was calibrated."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from ispace_hand.points import Array, length, unit
from ispace_vision.tracking.body_views import STEADINESS, BodyView, fit_body
from ispace_vision.tracking.person_tracks import PersonTrack

# A camera has drifted when it sees people off by this angle, and by this many metres. The body
# network alone is typically off by 2 to 4 cm, which is a wide angle for a camera that is near.
_ANGLE, _METRES = math.radians(1.5), 0.08
_EVERY = 0.25  # seconds between comparisons of one camera
_COMPARISONS, _AGREEING = 10, 8  # of the last so many, so many must say the same
_SOUND = 0.035  # metres by which the other cameras may miss a body that is to be the yardstick
_SAME_POSE = 0.07  # metres by which a view may differ from it, once its offset is taken away
_SIZE_RATIO = 1.35


class DriftWatch:
    """Compares each camera with the people as the others place them."""

    def __init__(self) -> None:
        self.drifted: dict[int, float] = {}  # radians, by the camera's index
        # Each offset is a turn of the camera, in units of what counts as drift; and its angle.
        self._offsets: dict[int, deque[tuple[Array, float]]] = defaultdict(
            lambda: deque(maxlen=_COMPARISONS)
        )
        self._compared_at: dict[int, float] = {}

    def __call__(
        self, t: float, views: Mapping[int, list[BodyView]], people: list[PersonTrack]
    ) -> int | None:
        """Returns the camera that is found to have drifted at this moment, if one is."""
        for index, seen in views.items():
            if abs(t - self._compared_at.get(index, -np.inf)) < _EVERY:
                continue
            self._compared_at[index] = t
            if offset := _least_offset(index, seen, people):
                self._offsets[index].append(offset)
                if self._judge(index):
                    return index
        return None

    def _judge(self, index: int) -> bool:
        if len(self._offsets[index]) < _COMPARISONS:
            return False
        turns = np.array([turn for turn, _ in self._offsets[index]])
        if index in self.drifted:
            if (length(turns) < 0.7).sum() >= _AGREEING:
                del self.drifted[index]
            return False
        if (turns @ unit(np.median(turns, axis=0)) > 1).sum() < _AGREEING:
            return False
        self.drifted[index] = float(np.median([angle for _, angle in self._offsets[index]]))
        for other in self._offsets.keys() - {index}:  # it was part of their yardstick
            self._offsets[other].clear()
        return True


def _least_offset(
    index: int, seen: list[BodyView], people: list[PersonTrack]
) -> tuple[Array, float] | None:
    """The smallest turn that would put one of the camera's views on somebody whom others see."""
    offsets = []
    for person in people if seen else ():
        others = [view for view in person.views if view.index != index]
        if len(others) < 2 or (fit := fit_body(others)).misses.max() > _SOUND:
            continue
        theirs = [view for view in person.views if view.index == index]
        for view in theirs or seen:
            if offset := _offset(view, fit.joints, fit.seen, float(fit.sizes.mean())):
                offsets.append(offset)
        if offsets and length(offsets[-1][0]) < 1:  # one person who fits clears the camera
            break
    return min(offsets, key=lambda offset: float(length(offset[0])), default=None)


def _offset(view: BodyView, joints: Array, seen: Array, size: float) -> tuple[Array, float] | None:
    """None unless the view shows this very pose, at its size."""
    weights = view.weights * seen * STEADINESS + 1e-9
    weights /= weights.sum()
    reach = length(joints - view.origin)
    true_rays = unit(joints - view.origin)
    turn, distance = weights @ np.cross(view.rays, true_rays), float(weights @ reach)
    turned = Rotation.align_vectors(true_rays, view.rays, weights)[0].apply(view.rays)
    ratio = distance / float(weights @ view.ranges) / (1 if view.has_depth.any() else size)
    is_same_pose = weights @ length(turned - true_rays) * distance < _SAME_POSE
    if not is_same_pose or not 1 / _SIZE_RATIO < ratio < _SIZE_RATIO:
        return None
    return turn / max(_ANGLE, _METRES / distance), float(length(turn))
