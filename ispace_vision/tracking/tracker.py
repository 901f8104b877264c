"""The tracker stage: the sightings of one moment in, people and 3D hands out."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ispace_hand.points import Hand
from ispace_hand.scene import Hands
from ispace_vision.geometry.rig import Rig
from ispace_vision.sightings import Attention, Sightings
from ispace_vision.tracking.alignment import Aligner
from ispace_vision.tracking.attention import attention_of
from ispace_vision.tracking.body_views import BodyView
from ispace_vision.tracking.drift import DriftWatch
from ispace_vision.tracking.hand_track import HandTrack
from ispace_vision.tracking.hand_tracks import HandTracks, credible
from ispace_vision.tracking.hand_views import HandView
from ispace_vision.tracking.person_tracks import PersonTrack, PersonTracks
from ispace_vision.tracking.rig_check import RigCheck, contradiction, proves_the_rig
from ispace_vision.tracking.wrists import Wrists


class Tracker:
    """The same sightings always give the same people and hands."""

    def __init__(self) -> None:
        self._aligner = Aligner()
        self._people = PersonTracks()
        self._hands = HandTracks()
        self._rig_check = RigCheck()
        self._drift = DriftWatch()
        self._rig: Rig | None = None
        self.person_tracks: list[PersonTrack] = []
        self.hand_tracks: list[HandTrack] = []

    def __call__(
        self, t: float, rig: Rig, seen: Mapping[int, Sightings], is_photo: bool = False
    ) -> Hands:
        """`seen` holds the newest sightings of the cameras that work, by their index in the rig.

        In a photo, nothing can wait to see whether it lasts.
        """
        self._rig, seen = rig, self._aligner(seen)
        drifted = set(self._drift.drifted)
        bodies = {i: BodyView.all_of(i, rig.cameras[i], each.bodies) for i, each in seen.items()}
        self.person_tracks = self._people(t, {i: bodies[i] for i in bodies if i not in drifted})
        people = [track.person(t) for track in self.person_tracks]
        wrists, views = Wrists(people), []
        for index, sightings in seen.items():
            in_picture = HandView.all_of(index, rig.cameras[index], sightings.hands, sightings.t)
            if index in drifted:  # its hands are placed wrongly, but they can still say stop
                views += [replace(view, is_trusted=False) for view in in_picture]
            else:
                wrists.label(in_picture)
                views += in_picture
        all_tracks = self._hands(t, views, wrists, is_photo)
        self.hand_tracks = credible(all_tracks, len(seen))

        if len(rig.cameras) == 2:
            hands, fault = self._checked_pair(t, all_tracks, is_photo)
        else:
            hands = [track.hand() for track in self.hand_tracks]
            culprit = self._drift(t, bodies, self.person_tracks) if len(seen) > 2 else None
            fault = "" if culprit is None else self._outage(rig, culprit)
        matches = [track.group.match for track in self.hand_tracks if track.group.match]
        gap = min((match.miss * match.palm for match in matches), default=0.0)
        outages = tuple(self._outage(rig, index) for index in sorted(self._drift.drifted))
        return Hands(t, tuple(hands), rig.scene, fault, gap, tuple(people), outages)

    def attention(self, camera: int, alert: bool) -> Attention:
        """What that camera's finder should know for its next picture."""
        if self._rig is None or camera >= len(self._rig.cameras) or camera in self._drift.drifted:
            return Attention(alert)
        return attention_of(camera, self._rig, self.person_tracks, self.hand_tracks, alert)

    def _checked_pair(
        self, t: float, all_tracks: list[HandTrack], is_photo: bool
    ) -> tuple[list[Hand], str]:
        """Of two cameras neither can outvote the other, so a contradiction is a fault of both."""
        has_sound_body = any(map(proves_the_rig, self.person_tracks))
        # A view that was left out as a poor second sight may be just what a wrong rig gives.
        groups = [track.group for track in all_tracks]
        doubted, cause = contradiction(groups, has_sound_body)
        hands = [(track.hand(), track.group in doubted) for track in self.hand_tracks]
        trusted = [hand for hand, is_doubted in hands if hand.measured or not is_doubted]
        proven = has_sound_body or any(track.is_placed for track in self.hand_tracks)
        fault = self._rig_check.fault(t, cause, proven)
        return trusted, cause if is_photo and not proven else fault

    def _outage(self, rig: Rig, index: int) -> str:
        degrees = math.degrees(self._drift.drifted[index])
        return (
            f"the camera {rig.names[index]} sees people {degrees:.0f} degrees from where the "
            "others do, so it has moved. Turn it back, or calibrate it again."
        )
