"""Tells each camera which views are worth a look."""

from ispace_hand.person import SHOULDERS
from ispace_vision.geometry.camera import Camera
from ispace_vision.sightings import Attention
from ispace_vision.tracking.hand_track import HandTrack
from ispace_vision.tracking.person_tracks import PersonTrack

_NEAREST = 0.05  # metres before a lens


def attention_of(
    index: int, camera: Camera, people: list[PersonTrack], hands: list[HandTrack], alert: bool
) -> Attention:
    """The attention for the camera with this index."""
    expected, resting, read_elsewhere = [], set(), {}
    for track in hands:
        views = track.group.views
        own = next((view for view in views if view.index == index), None)
        if own is None:
            is_lone = len(views) == 1 and views[0].is_trusted
            if is_lone and camera.to_own_frame(track.landmarks)[:, 2].min() > _NEAREST:
                expected.append(camera.project(track.landmarks))
        elif len(views) > 1:
            # The two that place the hand take turns, so it costs no more than in one camera.
            due, other = sorted(views[:2], key=lambda view: (view.read_at, view.index))
            if own is due:
                read_elsewhere[own.sighting.key] = other.read_at
            else:
                resting.add(own.sighting.key)
    bodies = tuple(
        camera.project(person.joints)
        for person in people
        if person.views
        and all(view.index != index for view in person.views)
        and camera.to_own_frame(person.joints)[:, 2].min() > _NEAREST
        and camera.sees(person.joints[SHOULDERS].mean(axis=0))
    )
    return Attention(alert, tuple(expected), bodies, frozenset(resting), read_elsewhere)
