"""Tells each camera which views are worth a look."""

from ispace_vision.geometry.camera import Camera
from ispace_vision.sightings import Attention
from ispace_vision.tracking.hand_tracks import HandTrack

_NEAREST = 0.05  # metres before a lens


def attention_of(index: int, camera: Camera, hands: list[HandTrack], alert: bool) -> Attention:
    """The attention for the camera with this index."""
    expected, resting, read_elsewhere = [], set(), {}
    for track in hands:
        views = track.group.views
        own = next((view for view in views if view.index == index), None)
        if own is None:
            if len(views) == 1 and camera.to_own_frame(track.landmarks)[:, 2].min() > _NEAREST:
                expected.append(camera.project(track.landmarks))
        elif len(views) > 1:
            # The two that place the hand take turns, so it costs no more than in one camera.
            due, other = sorted(views[:2], key=lambda view: (view.read_at, view.index))
            if own is due:
                read_elsewhere[own.sighting.key] = other.read_at
            else:
                resting.add(own.sighting.key)
    return Attention(alert, tuple(expected), (), frozenset(resting), read_elsewhere)
