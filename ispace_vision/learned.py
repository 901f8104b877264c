"""The `learned` finder: follows each hand with the landmark network, in every camera."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ispace_hand.points import SKELETON_LANDMARKS, Array, Hand
from ispace_hand.scene import Hands
from ispace_vision.crops import Crop
from ispace_vision.finder import Frame
from ispace_vision.fusion import HandFit, view_of
from ispace_vision.networks import Networks, Sighting
from ispace_vision.search import SearchPlan
from ispace_vision.spotting import every_window, settle, spot
from ispace_vision.stereo import Match

MAX_HANDS = 4
_STILL_THERE = 0.5  # presence
_KEEP_LOST = 0.3  # seconds for which a lost hand is sought where it was, under its old id
_CARRY_ON = 0.5  # seconds for which one camera's hand still counts as measured
_RETRY = 0.095  # seconds between tries at the camera that does not see a hand; it then backs off
_MAX_GAP = 1.0  # seconds between frames, beyond which nothing is where it was


@dataclass(eq=False)
class _Track:
    id: int
    sightings: list[Sighting | None]  # in this frame, per camera
    last: tuple[int, Crop]  # a camera that saw it most recently, and where
    seen_at: float
    matched_at: float = -np.inf
    retry_at: float = -np.inf
    fit: HandFit = field(default_factory=HandFit)


class LearnedFinder:
    """The vision stage. The same frames always give the same hands."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._ids = count(1)
        self._tracks: list[_Track] = []
        self._plan = SearchPlan(1)
        self._previous: Frame | None = None

    def __call__(self, frame: Frame) -> Hands:
        """The hands in the next frame of a stream."""
        previous, self._previous = self._previous, frame
        if (
            previous is None
            or previous.rig is not frame.rig
            or not (0 <= frame.t - previous.t <= _MAX_GAP)
        ):
            self._tracks, self._plan = [], SearchPlan(len(frame.images))
        for track in self._tracks:
            self._follow(track, frame)
        known = [self._crops(side) for side in range(len(frame.images))]
        for side, window in self._plan.windows(frame.t, frame.images, known):
            self._search(frame, side, [window])
        return self._hands(frame)

    def in_photo(self, frame: Frame) -> Hands:
        """The hands in a frame that stands alone."""
        self._tracks, self._previous = [], None
        for side, image in enumerate(frame.images):
            self._search(frame, side, list(every_window(image)))
        return self._hands(frame)

    def _crops(self, side: int, before: _Track | None = None) -> list[Crop]:
        """Where one camera sees hands: all of them, or those older than the track `before`."""
        older = self._tracks[: self._tracks.index(before)] if before else self._tracks
        return [sighting.crop for track in older if (sighting := track.sightings[side])]

    def _follow(self, track: _Track, frame: Frame) -> None:
        for side, image in enumerate(frame.images):
            if (before := track.sightings[side]) is None:
                continue
            now = self._networks.landmarks(image, before.crop)
            # Two crops that slide onto one hand: the older track keeps it.
            taken = any(now.crop.shows_same_hand(crop) for crop in self._crops(side, track))
            track.sightings[side] = now if now.presence >= _STILL_THERE and not taken else None
        if not any(track.sightings):
            side, crop = track.last
            found = self._spot(frame, side, [Crop(crop.centre, 2 * crop.side)])
            nearest = (s for s in found if np.hypot(*(s.crop.centre - crop.centre)) < crop.side / 2)
            track.sightings[side] = next(nearest, None)

    def _spot(self, frame: Frame, side: int, windows: list[Crop]) -> list[Sighting]:
        return spot(self._networks, frame.images[side], windows, self._crops(side))

    def _search(self, frame: Frame, side: int, windows: list[Crop]) -> None:
        for sighting in self._spot(frame, side, windows):
            if self._offer(frame, side, sighting) or len(self._tracks) >= MAX_HANDS:
                continue
            sightings = [sighting if each == side else None for each in range(len(frame.images))]
            self._tracks.append(_Track(next(self._ids), sightings, (side, sighting.crop), frame.t))

    def _offer(self, frame: Frame, side: int, sighting: Sighting) -> bool:
        """Gives the sighting to the hand in the other camera that it fits best, if any."""
        fits = []
        for track in self._tracks:
            if len(frame.images) == 2 and not track.sightings[side] and any(track.sightings):
                pair = [each or sighting for each in track.sightings]
                match = Match.of(*map(view_of, frame.rig.cameras, pair))
                if match.is_hand:
                    fits.append((match.miss, track.id, track))
        if fits:
            min(fits)[2].sightings[side] = sighting
        return bool(fits)

    def _seek_second_view(self, track: _Track, frame: Frame, expected: Array) -> None:
        """Looks where the other camera should see the landmarks `expected`."""
        side = track.sightings.index(None)
        camera, image = frame.rig.cameras[side], frame.images[side]
        track.retry_at = frame.t + (_RETRY if frame.t - track.matched_at < 1 else 3 * _RETRY)
        if camera.to_own_frame(expected)[:, 2].min() < 0.05:
            return
        crop = Crop.around_landmarks(camera.project(expected))
        if (np.abs(crop.centre / camera.size - 0.5) > 0.5 + crop.side / max(image.shape)).any():
            return
        direct = settle(self._networks, image, crop)
        if direct and not any(direct.crop.shows_same_hand(other) for other in self._crops(side)):
            self._offer(frame, side, direct)
        if track.sightings[side] is None:
            self._search(frame, side, [Crop(crop.centre, 2.5 * crop.side)])

    def _hands(self, frame: Frame) -> Hands:
        hands = [hand for track in list(self._tracks) if (hand := self._hand(track, frame))]
        self._tracks = [each for each in self._tracks if frame.t - each.seen_at <= _KEEP_LOST]
        return Hands(frame.t, tuple(hands), frame.rig.scene)

    def _hand(self, track: _Track, frame: Frame) -> Hand | None:
        seen = [(side, each) for side, each in enumerate(track.sightings) if each]
        if not seen:
            return None
        side, best = max(seen, key=lambda entry: entry[1].presence)
        track.last, track.seen_at = (side, best.crop), frame.t
        views = {side: view_of(frame.rig.cameras[side], each) for side, each in seen}
        if len(views) == 2:
            match = Match.of(views[0], views[1])
            if match.is_hand:
                track.matched_at = frame.t
                points = track.fit.from_two([views[0], views[1]], match)
                return Hand(track.id, points[SKELETON_LANDMARKS])
            track.sightings[1 - side] = None
        points = track.fit.from_one(views[side])
        if len(frame.images) == 2 and frame.t >= track.retry_at:
            self._seek_second_view(track, frame, points)
            if all(track.sightings):
                return self._hand(track, frame)
        return Hand(track.id, points[SKELETON_LANDMARKS], frame.t - track.matched_at <= _CARRY_ON)
