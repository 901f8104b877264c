"""Hands over time: which one is which, and whose. In doubt, a hand gets a new id."""

from itertools import count

import numpy as np

from ispace_hand.points import length
from ispace_vision.tracking.hand_groups import Group, grouped
from ispace_vision.tracking.hand_track import HandTrack, Looks
from ispace_vision.tracking.hand_views import HandView, Owner
from ispace_vision.tracking.wrists import Wrists

_REMEMBERED = 1.0  # seconds for which a hidden hand keeps its id
_SAME_PLACE = 0.12  # metres from where it was hidden, within which a hand may come back
# Metres and seconds, for a hand that was lost as it moved. That is allowed where its arm vouches
# for it, and for the contour finder, which follows nothing from picture to picture.
_MOVED, _A_MOMENT = 0.25, 0.3
_CLAIM = 0.1  # seconds for which a hand must sit on a wrist to be that person's
_MISREAD_ARM = 0.15  # metres from the nearest wrist
_STILL_THEIRS, _KEPT_APART = 0.35, 0.5  # metres from their wrist; seconds further than that


class HandTracks:
    """Every hand that is in view, or was a moment ago."""

    def __init__(self) -> None:
        self._ids = count(1)
        self._tracks: dict[int, HandTrack] = {}
        self._looks: dict[Owner, Looks] = {}  # of the hand that each wrist has carried

    def __call__(
        self, t: float, views: list[HandView], wrists: Wrists, is_photo: bool = False
    ) -> list[HandTrack]:
        """The hands in this moment's views."""
        self._tracks = {
            track.id: track
            for track in self._tracks.values()
            if 0 <= t - track.seen_at <= _REMEMBERED
        }
        groups = grouped(*self._by_key(views))
        self._revive(groups, t)
        seen = sorted((self._track_of(group, t) for group in groups), key=lambda track: track.id)
        for track in seen:
            track.update(wrists.place(track.owner) if track.owner else None)
        self._give_to_people(seen, wrists, t, patience=0.0 if is_photo else _CLAIM)
        return seen

    def _by_key(self, views: list[HandView]) -> tuple[dict[int, list[HandView]], list[HandView]]:
        """The views that each track's cameras have followed, and the rest."""
        known = {entry: track for track in self._tracks.values() for entry in track.keys.items()}
        continued: dict[int, list[HandView]] = {}
        new = []
        for view in views:
            track = known.get((view.index, view.sighting.key))
            if track:
                del track.keys[view.index]  # until it is confirmed
            if track and track.could_be(view):
                continued.setdefault(track.id, []).append(view)
            else:
                new.append(view)
        return continued, new

    def _revive(self, groups: list[Group], t: float) -> None:
        """Gives a new hand the id of a hidden one, if it is in its place and looks like it."""
        hidden = set(self._tracks) - {track_id for group in groups for track_id in group.tracks}
        found = []
        for group in (group for group in groups if not group.tracks):
            for track in (self._tracks[track_id] for track_id in sorted(hidden)):
                is_free = not group.views[0].sighting.key or (track.is_surrounded and track.owner)
                is_recent = t - track.seen_at <= _A_MOMENT
                reach = _MOVED if is_free and is_recent else _SAME_PLACE
                gap = track.gap(group)
                if gap < reach and all(map(track.could_be, group.views)):
                    found.append((gap, track.id, group))
        for _, track_id, group in sorted(found, key=lambda entry: entry[:2]):
            if track_id in hidden and not group.tracks:
                hidden.remove(track_id)
                group.tracks = [track_id]

    def _track_of(self, group: Group, t: float) -> HandTrack:
        if group.tracks:
            earlier = [self._tracks.pop(track_id) for track_id in group.tracks]
            track = min(earlier, key=lambda each: (-each.measured_at, each.id))
            track.group, track.seen_at = group, t
        else:
            track = HandTrack(next(self._ids), group, t)
        self._tracks[track.id] = track
        return track

    def _give_to_people(
        self, seen: list[HandTrack], wrists: Wrists, t: float, patience: float
    ) -> None:
        self._looks = {key: looks for key, looks in self._looks.items() if key in wrists.owners}
        for track in seen:
            if track.owner not in wrists.owners:
                track.owner = None
        if not seen or not wrists.owners:
            return
        gaps = np.array(
            [wrists.gaps(each.landmarks[0], each.seen_from, each.is_placed) for each in seen]
        )
        for track, row, owner in zip(seen, gaps, wrists.sure_owners(gaps), strict=True):
            if owner is None and track.is_surrounded and row.min() > _MISREAD_ARM:
                owner = wrists.within_reach(track.landmarks[0], track.side)
            gap = row[wrists.owners.index(track.owner)] if track.owner else np.inf
            if gap < _STILL_THEIRS or (owner and owner == track.owner):
                track.owned_at = t
            elif t - track.owned_at > _KEPT_APART:
                track.owner = None
            if owner != track.claim:
                track.claim, track.claimed_at = owner, t
            has_waited = t - track.claimed_at >= patience * (3 if track.owner else 1) - 1e-3
            if owner and owner != track.owner and has_waited and self._resembles(track, owner):
                track.owner, track.owned_at = owner, t
        for owner in {track.owner for track in seen if track.owner}:
            rivals = [row for row, track in enumerate(seen) if track.owner == owner]
            nearest = min(rivals, key=lambda row: gaps[row, wrists.owners.index(owner)])
            for row in rivals:
                seen[row].owner = owner if row == nearest else None
            self._looks[owner] = seen[nearest].looks

    def _resembles(self, track: HandTrack, owner: Owner) -> bool:
        looks = self._looks.get(owner)
        return (
            looks is None or track.is_surrounded or any(map(looks.fit_in_colour, track.group.views))
        )


def credible(tracks: list[HandTrack], cameras: int) -> list[HandTrack]:
    """Leaves out the lone views that are a poor sight of a known hand, or of no hand at all."""
    known = [track for track in tracks if track.is_placed or track.owner or track.is_measured]
    kept = []
    for track in tracks:
        # A faint hand that no body and none of the other cameras bears out is clutter.
        is_borne_out = cameras == 1 or track.measured_at > -np.inf or track.owner or track.was_clear
        if track in known or (is_borne_out and not any(_is_echo(track, each) for each in known)):
            kept.append(track)
    return kept


def _is_echo(track: HandTrack, of: HandTrack) -> bool:
    view = track.group.views[0]
    if not view.is_trusted or any(view.index == each.index for each in of.group.views):
        return False
    ratio = view.range_for() / float(length(of.centre - view.camera.centre))
    miss = view.miss(of.centre)
    # A blurred hand's size may be read twice too large, so a near miss is allowed more of that.
    size_limit = 3 if miss < _SAME_PLACE / 2 else 2
    return miss < 2 * _SAME_PLACE and 1 / size_limit < ratio < size_limit
