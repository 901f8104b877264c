"""Tells each camera which views are worth a look."""

from ispace_hand.person import SHOULDERS
from ispace_hand.points import unit
from ispace_vision.geometry.rig import Rig
from ispace_vision.sightings import Attention
from ispace_vision.tracking.hand_track import HandTrack
from ispace_vision.tracking.person_tracks import PersonTrack

_NEAREST = 0.05  # metres before a lens
_HANGING = -0.7  # the sine of 45 degrees below level


def attention_of(
    index: int, rig: Rig, people: list[PersonTrack], hands: list[HandTrack], alert: bool
) -> Attention:
    """The attention for the camera with this index."""
    camera, expected, resting, read_elsewhere = rig.cameras[index], [], set(), {}
    for track in hands:
        own = next((view for view in track.group.views if view.index == index), None)
        if own is None:
            is_in_front = camera.to_own_frame(track.landmarks)[:, 2].min() > _NEAREST
            if is_in_front and _wants_more_views(track, rig):
                expected.append(camera.project(track.landmarks))
        elif track.group.match:
            # Its readers take turns, so two cost no more than one. The other views only follow.
            readers = sorted(track.group.readers, key=lambda view: (view.read_at, view.index))
            if own not in readers[: (len(readers) + 1) // 2]:
                resting.add(own.sighting.key)
            elif len(readers) == 2:
                read_elsewhere[own.sighting.key] = readers[-1].read_at
    bodies = tuple(
        camera.project(person.joints)
        for person in people
        if person.views
        and all(view.index != index for view in person.views)
        and camera.to_own_frame(person.joints)[:, 2].min() > _NEAREST
        and camera.sees(person.joints[SHOULDERS].mean(axis=0))
    )
    return Attention(alert, tuple(expected), bodies, frozenset(resting), read_elsewhere)


def _wants_more_views(track: HandTrack, rig: Rig) -> bool:
    """A hand needs two to be placed; and three, to outvote a misreading, unless it just hangs."""
    views = track.group.views
    hangs = unit(track.landmarks[9] - track.landmarks[0]) @ rig.scene.up < _HANGING
    wanted = (1 if track.owner else 2) if hangs else 3
    return views[0].is_trusted and len(views) < wanted
