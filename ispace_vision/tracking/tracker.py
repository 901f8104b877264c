"""The tracker stage: the sightings of one moment in, people and 3D hands out."""

from collections.abc import Mapping

from ispace_hand.scene import Hands
from ispace_vision.geometry.rig import Rig
from ispace_vision.sightings import Attention, Sightings
from ispace_vision.tracking.attention import attention_of
from ispace_vision.tracking.hand_tracks import HandTrack, HandTracks
from ispace_vision.tracking.hand_views import HandView
from ispace_vision.tracking.rig_check import RigCheck, contradiction


class Tracker:
    """The same sightings always give the same people and hands."""

    def __init__(self) -> None:
        self._hands = HandTracks()
        self._rig_check = RigCheck()
        self._rig: Rig | None = None
        self._seen: list[HandTrack] = []

    def __call__(
        self, t: float, rig: Rig, seen: Mapping[int, Sightings], is_photo: bool = False
    ) -> Hands:
        """`seen` holds the newest sightings of the cameras that work, by their index in the rig.

        In a photo, a contradiction cannot wait to see whether it lasts.
        """
        self._rig = rig
        views = [
            view
            for index, sightings in seen.items()
            for view in HandView.all_of(index, rig.cameras[index], sightings.hands, sightings.t)
        ]
        self._seen = self._hands(t, views)
        groups = [track.group for track in self._seen]
        doubted, cause = contradiction(groups) if len(rig.cameras) == 2 else ([], "")
        hands = tuple(
            track.hand
            for track in self._seen
            if track.hand and (track.hand.measured or track.group not in doubted)
        )
        proven = any(hand.measured for hand in hands)
        fault = self._rig_check.fault(t, cause, proven)
        if is_photo and not proven:
            fault = cause
        gaps = [group.match.miss * group.match.palm for group in groups if group.match]
        return Hands(t, hands, rig.scene, fault, min(gaps, default=0.0))

    def attention(self, camera: int, alert: bool) -> Attention:
        """What that camera's finder should know for its next picture."""
        if self._rig is None or camera >= len(self._rig.cameras):
            return Attention(alert)
        return attention_of(camera, self._rig.cameras[camera], self._seen, alert)
