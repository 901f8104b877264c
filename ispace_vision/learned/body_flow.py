"""Carries a body between looks by optical flow, and says when its pose may have changed."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from ispace_hand.person import EARS, ELBOWS, HIPS, NOSE, SHOULDERS, WRISTS
from ispace_hand.points import Array, length
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.flow import flow
from ispace_vision.learned.readings import VISIBLE, BodyReading

_SIDE, _METRES = 64, 1.7  # of the patch, which holds all that the arms can reach
_PIXEL = _METRES / _SIDE
_TRUNK, _ARMS = np.array([NOSE, *EARS, *SHOULDERS, *HIPS]), np.array([*ELBOWS, *WRISTS])
_FOLLOWED = np.array([*_TRUNK, *_ARMS])
_MISMATCH = 14.0  # mean grey levels by which a joint's surroundings may differ
_TOO_FAR = 0.3  # metres that the flow can bear
_CHANGE = 16  # grey levels
_STIRRED = 0.008  # square metres that change: half a forearm
_REACHED = 0.08  # metres by which an arm may move from where it was read


class FollowedBody:
    """One camera's reading of a body, kept up to date between looks by the network."""

    def __init__(self, reading: BodyReading, image: Array, t: float) -> None:
        self.reading = self._anchor = reading
        self.looked_at = t
        self.stirred = False  # something moved within the arms' reach since the look
        self.lost = False  # the flow failed, so `reading` is out of date
        self._region = Crop(reading.bust[1], _METRES * reading.scale)
        self._patch = self._cut(image)
        start = self._region.from_image(reading.pixels[_FOLLOWED], _SIDE) - 0.5
        self._start = start.astype(np.float32, order="C")
        self._reached: Array = self._start.copy()
        self._visible = reading.visibility[_FOLLOWED] >= VISIBLE

    def advance(self, image: Array, hands: Sequence[Crop]) -> None:
        """Moves the joints to where they are in this image. The `hands` are watched already."""
        patch = self._cut(image)
        self._reached, found, mismatch = flow(self._patch, patch, self._start, self._reached)
        held = self._visible & found & (mismatch < _MISMATCH)
        moved = self._reached - self._start
        trunk = moved[: len(_TRUNK)][held[: len(_TRUNK)]]
        self.lost = 2 * len(trunk) <= self._visible[: len(_TRUNK)].sum()
        if self.lost:
            return
        shift = np.sort(trunk, axis=0)[len(trunk) // 2]
        self.lost = bool(length(shift) * _PIXEL > _TOO_FAR)
        arms = np.where(held[:, None], moved - shift, 0)[len(_TRUNK) :]
        self.stirred = length(arms).max() * _PIXEL > _REACHED or self._differs(patch, shift, hands)
        self.reading = _moved(self._anchor, shift * _PIXEL, arms * _PIXEL)

    def _differs(self, patch: Array, shift: Array, hands: Sequence[Crop]) -> bool:
        aligned = cv2.getRectSubPix(patch, (_SIDE, _SIDE), ((_SIDE - 1) / 2 + shift).tolist())
        # The background stays where it was, and the body moves by `shift`. An arm does neither.
        difference = cv2.min(cv2.absdiff(aligned, self._patch), cv2.absdiff(patch, self._patch))
        for hand in hands:
            centre = self._region.from_image(hand.centre, _SIDE).astype(int).tolist()
            radius = round(hand.side / 2 * _SIDE / self._region.side)
            cv2.circle(difference, centre, radius, 0, cv2.FILLED)
        return bool(np.count_nonzero(difference > _CHANGE) * _PIXEL**2 > _STIRRED)

    def _cut(self, image: Array) -> Array:
        # Cut finer and then averaged, or fine patterns would flicker with every movement.
        return cv2.pyrDown(cv2.cvtColor(self._region.cut(image, 2 * _SIDE), cv2.COLOR_BGR2GRAY))


def _moved(body: BodyReading, shift: Array, arms: Array) -> BodyReading:
    """The body moved by `shift`, and its elbows and wrists by `arms` too. Both are in metres."""
    pixels, shape = body.pixels + shift * body.scale, body.shape.copy()
    pixels[_ARMS] += arms * body.scale
    shape[_ARMS, :2] += arms
    return replace(
        body,
        pixels=pixels,
        shape=shape,
        knuckles=body.knuckles + pixels[WRISTS] - body.pixels[WRISTS],
        crop=replace(body.crop, centre=body.crop.centre + shift * body.scale),
    )
