"""Decides by geometry which hand in one camera is which in the other."""

from dataclasses import dataclass, field
from itertools import product

from ispace_vision.camera import Camera
from ispace_vision.fusion import view_of
from ispace_vision.networks import Sighting
from ispace_vision.rig_check import SWAPPED, disagreement
from ispace_vision.stereo import Match
from ispace_vision.tracks import Track


@dataclass
class Doubts:
    """Tracks that the other camera contradicts, and the likely cause."""

    tracks: list[Track] = field(default_factory=list)
    cause: str = ""


def join_views(tracks: list[Track], cameras: tuple[Camera, ...]) -> None:
    """Makes one track of any two that see the same hand, each from one camera."""
    pairs = [(fit, (a, b)) for a, b, fit, _ in _candidates(tracks, cameras) if fit.is_hand]
    for _, pair in sorted(pairs, key=lambda entry: entry[0].miss):
        if all(track in tracks and not all(track.glances) for track in pair):
            kept, merged = sorted(pair, key=lambda track: (-track.matched_at, track.id))
            kept.glances = [pair[0].glances[0], pair[1].glances[1]]
            tracks.remove(merged)


def doubts(tracks: list[Track], cameras: tuple[Camera, ...], t: float) -> Doubts:
    """Sorts out the sightings that found no partner."""
    found = Doubts()
    proven = any(track.matched_at == t for track in tracks)
    for left, right, match, sightings in _candidates(tracks, cameras):
        if match.is_hand:
            continue
        cause = disagreement(match, _match(cameras, sightings[::-1]))
        # Sightings whose rays miss may well be two hands, each hidden from one camera.
        each_in_view = all(
            cameras[1 - side].sees(track.from_one_view(cameras)[9])
            for side, track in enumerate((left, right))
        )
        if match.rays_meet or (not proven and (each_in_view or cause == SWAPPED)):
            found.tracks += [left, right]
            found.cause = cause
    return found


def _candidates(
    tracks: list[Track], cameras: tuple[Camera, ...]
) -> list[tuple[Track, Track, Match, list[Sighting]]]:
    if len(cameras) < 2:
        return []
    alone = [
        [
            (track, glance.sighting)
            for track in tracks
            if (glance := track.glances[side]) and not all(track.glances)
        ]
        for side in (0, 1)
    ]
    return [
        (left, right, _match(cameras, [first, second]), [first, second])
        for (left, first), (right, second) in product(*alone)
    ]


def _match(cameras: tuple[Camera, ...], sightings: list[Sighting]) -> Match:
    return Match.of(*map(view_of, cameras, sightings))
