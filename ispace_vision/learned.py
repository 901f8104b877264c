"""The `learned` finder: follows each hand with the landmark network, in every camera."""

from itertools import count

import numpy as np

from ispace_hand.scene import Hands
from ispace_vision.crops import Crop
from ispace_vision.finder import Frame
from ispace_vision.flow import Glance
from ispace_vision.matching import doubts, join_views
from ispace_vision.networks import Networks, Sighting
from ispace_vision.rig_check import RigCheck
from ispace_vision.search import SearchPlan
from ispace_vision.spotting import settle, spot
from ispace_vision.stills import hands_in_still
from ispace_vision.tracks import Track

_STILL_THERE = 0.5  # presence
_KEEP_LOST = 0.3  # seconds for which a lost hand is sought where it was, under its old id
_RETRY = 0.095  # seconds between tries at the camera that does not see a hand; it then backs off
_MAX_GAP = 1.0  # seconds between frames, beyond which nothing is where it was


class LearnedFinder:
    """The vision stage. The same frames always give the same hands."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._ids = count(1)
        self._tracks: list[Track] = []
        self._plan, self._rig_check = SearchPlan(1), RigCheck()
        self._previous: Frame | None = None

    def __call__(self, frame: Frame, alert: bool) -> Hands:
        """The hands in the next frame of a stream."""
        last, self._previous = self._previous, frame
        if last is None or last.rig is not frame.rig or not 0 <= frame.t - last.t <= _MAX_GAP:
            self._tracks, self._plan, self._rig_check = (
                [],
                SearchPlan(len(frame.images)),
                RigCheck(),
            )
        for track in list(self._tracks):
            self._follow(track, frame, alert)
        known = [self._crops(side) for side in range(len(frame.images))]
        for side, window in self._plan.windows(frame.t, frame.images, known, alert):
            self._adopt(frame, side, self._spot(frame, side, window))
        return self._hands(frame, patient=True)

    def in_photo(self, frame: Frame) -> Hands:
        """The hands in a frame that stands alone."""
        self._tracks, self._previous = [], None
        for side, image in enumerate(frame.images):
            self._adopt(frame, side, hands_in_still(self._networks, image))
        return self._hands(frame, patient=False)

    def _crops(self, side: int, before: Track | None = None) -> list[Crop]:
        """Where one camera sees hands: all of them, or those older than the track `before`."""
        older = self._tracks[: self._tracks.index(before)] if before else self._tracks
        return [glance.crop for track in older if (glance := track.glances[side])]

    def _follow(self, track: Track, frame: Frame, alert: bool) -> None:
        for glance, image in zip(track.glances, frame.images, strict=True):
            if glance:
                glance.advance(image)
        for side in track.due(frame.t, alert):
            self._look(track, frame, side)
        if not any(track.glances):
            side, crop = track.last
            for found in self._spot(frame, side, Crop(crop.centre, 2 * crop.side)):
                if np.hypot(*(found.crop.centre - crop.centre)) < crop.side / 2:
                    track.glances[side] = Glance(found, frame.images[side], frame.t)
                else:  # too far to be sure that it is the same hand, so it gets a new id
                    self._adopt(frame, side, [found])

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
            glances: list[Glance | None] = [None] * len(frame.images)
            glances[side] = Glance(sighting, frame.images[side], frame.t)
            self._tracks.append(Track(next(self._ids), glances, (side, sighting.crop), frame.t))

    def _seek_second_view(self, track: Track, frame: Frame) -> None:
        """Looks where the other camera should see a hand that only one camera sees."""
        side = track.glances.index(None)
        camera, image = frame.rig.cameras[side], frame.images[side]
        track.retry_at = frame.t + (_RETRY if frame.t - track.matched_at < 1 else 3 * _RETRY)
        expected = track.from_one_view(frame.rig.cameras)
        if camera.to_own_frame(expected)[:, 2].min() < 0.05:
            return
        crop, known = Crop.around_landmarks(camera.project(expected)), self._crops(side)
        if (np.abs(crop.centre / camera.size - 0.5) > 0.5 + crop.side / max(image.shape)).any():
            return
        direct = settle(self._networks, image, crop)
        if direct and not any(direct.crop.shows_same_hand(other) for other in known):
            self._adopt(frame, side, [direct])
        else:
            self._adopt(frame, side, self._spot(frame, side, Crop(crop.centre, 2.5 * crop.side)))

    def _hands(self, frame: Frame, patient: bool) -> Hands:
        cameras = frame.rig.cameras
        join_views(self._tracks, cameras)
        for track in list(self._tracks):
            if any(track.glances) and not all(track.glances) and frame.t >= track.retry_at:
                self._seek_second_view(track, frame)
        join_views(self._tracks, cameras)
        hands = {
            track: track.hand(frame.t, cameras) for track in self._tracks if any(track.glances)
        }
        doubted = doubts(self._tracks, cameras, frame.t)
        trusted = tuple(
            hand for track, hand in hands.items() if hand.measured or track not in doubted.tracks
        )
        proven = any(hand.measured for hand in trusted)
        fault = self._rig_check.fault(frame.t, doubted.cause, proven)
        if not patient and not proven:
            fault = doubted.cause
        self._tracks = [each for each in self._tracks if frame.t - each.seen_at <= _KEEP_LOST]
        gap = min((track.ray_gap for track in hands if track.matched_at == frame.t), default=0.0)
        return Hands(frame.t, trusted, frame.rig.scene, fault, gap)
