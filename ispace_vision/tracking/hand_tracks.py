"""Hands over time: which one is which, and each one's 3D shape."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ispace_hand.points import SKELETON_LANDMARKS, Array, Hand, length
from ispace_vision.tracking.fusion import HandFit
from ispace_vision.tracking.hand_groups import Group, grouped
from ispace_vision.tracking.hand_views import HandView
from ispace_vision.tracking.outlines import stereo_landmarks

_REMEMBERED = 0.3  # seconds for which a lost hand keeps its id
_SAME_PLACE = 0.25  # metres, within which a sighting without a key continues a track
_CARRY_ON = 0.5  # seconds for which one camera's hand still counts as measured
_AIM_ERROR_OF_ONE_VIEW, _AIM_ERROR_OF_OUTLINES = 0.3, 0.15  # radians


@dataclass(eq=False)
class HandTrack:
    """One hand. Times are in seconds, and points in the first camera's optical frame."""

    id: int
    group: Group
    seen_at: float
    measured_at: float = -np.inf
    keys: dict[int, int] = field(default_factory=dict)  # by camera
    fit: HandFit = field(default_factory=HandFit)
    landmarks: Array = field(default_factory=lambda: np.zeros((21, 3)))
    hand: Hand | None = None

    def update(self, group: Group, t: float) -> None:
        """Fits the hand to this moment's views."""
        self.group, self.seen_at = group, t
        self.keys |= {view.index: view.sighting.key for view in group.views if view.sighting.key}
        if group.match:
            self.measured_at = t
        best = max(group.views[:2], key=lambda view: view.quality)
        inferred = [False] * 15
        if best.sighting.outline:
            self.landmarks, aim_error = _of_outlines(group, best), _AIM_ERROR_OF_OUTLINES
            skeleton = self.landmarks[SKELETON_LANDMARKS]
            inferred = [True] * 15
            inferred[2::3] = (~best.sighting.outline.shown).tolist()
        else:
            self.landmarks, aim_error = self._fused(group)
            skeleton = self.fit.smoothed(t, self.landmarks[SKELETON_LANDMARKS])
        measured = t - self.measured_at <= _CARRY_ON
        self.hand = Hand(self.id, skeleton, measured, aim_error, tuple(inferred))

    def _fused(self, group: Group) -> tuple[Array, float]:
        if group.match:
            points = self.fit.from_two([view.view for view in group.views[:2]], group.match)
            return points, self.fit.aim_error
        return self.fit.from_one(group.views[0].view), _AIM_ERROR_OF_ONE_VIEW


class HandTracks:
    """Every hand that is in view, or was a moment ago."""

    def __init__(self) -> None:
        self._ids = count(1)
        self._tracks: dict[int, HandTrack] = {}

    def __call__(self, t: float, views: list[HandView]) -> list[HandTrack]:
        """The hands in this moment's views."""
        tracks = {
            i: each for i, each in self._tracks.items() if 0 <= t - each.seen_at <= _REMEMBERED
        }
        known = {entry: track.id for track in tracks.values() for entry in track.keys.items()}
        continued: dict[int, list[HandView]] = {}
        new = []
        for view in views:
            if track_id := known.get((view.index, view.sighting.key)):
                continued.setdefault(track_id, []).append(view)
            else:
                new.append(view)
        groups = grouped(continued, new)
        in_view = {(view.index, view.sighting.key) for view in views}
        for track in tracks.values():
            track.keys = dict(track.keys.items() - in_view)
        for group in groups:
            if not group.tracks and not group.views[0].sighting.key:
                group.tracks = _nearest(group, tracks, groups)
        seen = [self._track_of(group, tracks, t) for group in groups]
        self._tracks = tracks
        return sorted(seen, key=lambda track: track.id)

    def _track_of(self, group: Group, tracks: dict[int, HandTrack], t: float) -> HandTrack:
        if group.tracks:
            earlier = [tracks.pop(track_id) for track_id in group.tracks]
            track = min(earlier, key=lambda each: (-each.measured_at, each.id))
        else:
            track = HandTrack(next(self._ids), group, t)
        tracks[track.id] = track
        track.update(group, t)
        return track


def _nearest(group: Group, tracks: dict[int, HandTrack], groups: list[Group]) -> list[int]:
    view = group.views[0]
    centre = group.centre if group.match else view.camera.centre + view.range_for() * view.ray
    taken = {track_id for each in groups for track_id in each.tracks}
    gaps = [
        (float(length(track.hand.centre - centre)), track.id)
        for track in tracks.values()
        if track.hand and track.id not in taken
    ]
    return [track_id for gap, track_id in sorted(gaps)[:1] if gap < _SAME_PLACE]


def _of_outlines(group: Group, best: HandView) -> Array:
    shapes = [view.shape for view in group.views[:2] if view.shape]
    if group.match:
        return stereo_landmarks(shapes, group.views.index(best), group.match)
    return shapes[0].landmarks()
