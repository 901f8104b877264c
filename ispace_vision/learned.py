"""The `learned` finder: follows each hand with the landmark network, in every camera."""

from itertools import count

import numpy as np

from ispace_hand.points import SKELETON_LANDMARKS, Array, Hand
from ispace_hand.scene import Hands
from ispace_vision.crops import Crop
from ispace_vision.finder import Frame
from ispace_vision.flow import Glance
from ispace_vision.fusion import view_of
from ispace_vision.networks import Networks, Sighting
from ispace_vision.search import SearchPlan
from ispace_vision.spotting import settle, spot
from ispace_vision.stereo import Match
from ispace_vision.stills import hands_in_still
from ispace_vision.tracks import Track

MAX_HANDS = 4
_STILL_THERE = 0.5  # presence
_KEEP_LOST = 0.3  # seconds for which a lost hand is sought where it was, under its old id
_CARRY_ON = 0.5  # seconds for which one camera's hand still counts as measured
_RETRY = 0.095  # seconds between tries at the camera that does not see a hand; it then backs off
_AIM_ERROR_OF_ONE_VIEW = 0.3  # radians
_MAX_GAP = 1.0  # seconds between frames, beyond which nothing is where it was


class LearnedFinder:
    """The vision stage. The same frames always give the same hands."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._ids = count(1)
        self._tracks: list[Track] = []
        self._plan = SearchPlan(1)
        self._previous: Frame | None = None

    def __call__(self, frame: Frame) -> Hands:
        """The hands in the next frame of a stream."""
        last, self._previous = self._previous, frame
        if last is None or last.rig is not frame.rig or not 0 <= frame.t - last.t <= _MAX_GAP:
            self._tracks, self._plan = [], SearchPlan(len(frame.images))
        for track in self._tracks:
            self._follow(track, frame)
        known = [self._crops(side) for side in range(len(frame.images))]
        for side, window in self._plan.windows(frame.t, frame.images, known):
            self._adopt(frame, side, self._spot(frame, side, window))
        return self._hands(frame)

    def in_photo(self, frame: Frame) -> Hands:
        """The hands in a frame that stands alone."""
        self._tracks, self._previous = [], None
        for side, image in enumerate(frame.images):
            self._adopt(frame, side, hands_in_still(self._networks, image))
        return self._hands(frame)

    def _crops(self, side: int, before: Track | None = None) -> list[Crop]:
        """Where one camera sees hands: all of them, or those older than the track `before`."""
        older = self._tracks[: self._tracks.index(before)] if before else self._tracks
        return [glance.crop for track in older if (glance := track.glances[side])]

    def _follow(self, track: Track, frame: Frame) -> None:
        for glance, image in zip(track.glances, frame.images, strict=True):
            if glance:
                glance.advance(image)
        for side in track.due(frame.t):
            self._look(track, frame, side)
        if not any(track.glances):
            side, crop = track.last
            for found in self._spot(frame, side, Crop(crop.centre, 2 * crop.side)):
                if np.hypot(*(found.crop.centre - crop.centre)) < crop.side / 2:
                    track.glances[side] = Glance(found, frame.images[side], frame.t)

    def _look(self, track: Track, frame: Frame, side: int) -> None:
        glance, image = track.glances[side], frame.images[side]
        assert glance
        found = self._networks.landmarks(image, glance.crop)
        # Two crops that slide onto one hand: the older track keeps it.
        taken = any(found.crop.shows_same_hand(crop) for crop in self._crops(side, track))
        there = found.presence >= _STILL_THERE and not taken
        track.glances[side] = Glance(found, image, frame.t) if there else None

    def _spot(self, frame: Frame, side: int, window: Crop) -> list[Sighting]:
        return spot(self._networks, frame.images[side], window, self._crops(side))

    def _adopt(self, frame: Frame, side: int, found: list[Sighting]) -> None:
        for sighting in found:
            glance = Glance(sighting, frame.images[side], frame.t)
            if not self._offer(frame, side, glance) and len(self._tracks) < MAX_HANDS:
                glances = [glance if each == side else None for each in range(len(frame.images))]
                self._tracks.append(Track(next(self._ids), glances, (side, glance.crop), frame.t))

    def _offer(self, frame: Frame, side: int, glance: Glance) -> bool:
        """Gives the glance to the hand in the other camera that it fits best, if any."""
        fits = []
        for track in self._tracks:
            if len(frame.images) == 2 and not track.glances[side] and any(track.glances):
                pair = [(each or glance).sighting for each in track.glances]
                match = Match.of(*map(view_of, frame.rig.cameras, pair))
                if match.is_hand:
                    fits.append((match.miss, track.id, track))
        if fits:
            min(fits)[2].glances[side] = glance
        return bool(fits)

    def _seek_second_view(self, track: Track, frame: Frame, expected: Array) -> None:
        """Looks where the other camera should see the landmarks `expected`."""
        side = track.glances.index(None)
        camera, image = frame.rig.cameras[side], frame.images[side]
        track.retry_at = frame.t + (_RETRY if frame.t - track.matched_at < 1 else 3 * _RETRY)
        if camera.to_own_frame(expected)[:, 2].min() < 0.05:
            return
        crop = Crop.around_landmarks(camera.project(expected))
        if (np.abs(crop.centre / camera.size - 0.5) > 0.5 + crop.side / max(image.shape)).any():
            return
        direct = settle(self._networks, image, crop)
        if direct and not any(direct.crop.shows_same_hand(other) for other in self._crops(side)):
            self._offer(frame, side, Glance(direct, image, frame.t))
        if track.glances[side] is None:
            self._adopt(frame, side, self._spot(frame, side, Crop(crop.centre, 2.5 * crop.side)))

    def _hands(self, frame: Frame) -> Hands:
        hands = [hand for track in list(self._tracks) if (hand := self._hand(track, frame))]
        self._tracks = [each for each in self._tracks if frame.t - each.seen_at <= _KEEP_LOST]
        return Hands(frame.t, tuple(hands), frame.rig.scene)

    def _hand(self, track: Track, frame: Frame) -> Hand | None:
        seen = [(side, glance) for side, glance in enumerate(track.glances) if glance]
        if not seen:
            return None
        side, best = max(seen, key=lambda entry: (entry[1].looked_at, entry[1].sighting.presence))
        track.last, track.seen_at = (side, best.crop), frame.t
        views = {side: view_of(frame.rig.cameras[side], glance.sighting) for side, glance in seen}
        if len(views) == 2:
            match = Match.of(views[0], views[1])
            if match.is_hand:
                track.matched_at = frame.t
                points = track.fit.from_two([views[0], views[1]], match)
                return Hand(track.id, points[SKELETON_LANDMARKS], True, track.fit.aim_error)
            track.glances[1 - side] = None
        points = track.fit.from_one(views[side])
        if len(frame.images) == 2 and frame.t >= track.retry_at:
            self._seek_second_view(track, frame, points)
            if all(track.glances):
                return self._hand(track, frame)
        measured = frame.t - track.matched_at <= _CARRY_ON
        return Hand(track.id, points[SKELETON_LANDMARKS], measured, _AIM_ERROR_OF_ONE_VIEW)
