"""Says why two cameras' hands do not fit together, when the cause is the rig."""

from itertools import product

from ispace_vision.tracking.hand_groups import Group
from ispace_vision.tracking.hand_views import HandView, is_hand, match_of
from ispace_vision.tracking.person_tracks import PersonTrack

SWAPPED = "the cameras are swapped: hands fit only with left and right exchanged. Exchange them."
KNOCKED = (
    "the two cameras disagree on where the hand is, so one has moved or the calibration is "
    "another rig's. Run `ispace calibrate` again."
)
MIS_SCALED = (
    "the only hand in view measures far from a hand's size. Unless it is a picture, the "
    "calibration's scale is wrong or a camera has turned. Run `ispace calibrate` again."
)
RIG_FAULTS = (SWAPPED, KNOCKED, MIS_SCALED)
_SOUND = 0.03  # metres by which the rays to a body may miss its joints
_PATIENCE = 1.0  # seconds of disagreement, since one view may simply be wrong for a moment


def proves_the_rig(person: PersonTrack) -> bool:
    """Whether both cameras agree closely on this body."""
    return len(person.views) > 1 and person.fit is not None and person.fit.misses.max() < _SOUND


def contradiction(groups: list[Group], has_sound_body: bool) -> tuple[list[Group], str]:
    """Of a pair of cameras: the lone views that the other one contradicts, and the likely cause."""
    doubted: list[Group] = []
    cause = ""
    proven = has_sound_body or any(group.match for group in groups)
    alone = [[g for g in groups if not g.match and g.views[0].index == side] for side in (0, 1)]
    for pair in product(*alone):
        left, right = (group.views[0] for group in pair)
        match = match_of(left, right)
        if is_hand(match, left) or (has_sound_body and (left.owner or right.owner)):
            continue
        if is_hand(match_of(_seen_by(left, right), _seen_by(right, left)), left):
            likely = SWAPPED
        else:
            likely = MIS_SCALED if match.rays_meet and match.palm > 0 else KNOCKED
        # Views whose rays miss may well be two hands, each hidden from one camera.
        is_clear = likely == SWAPPED or (_is_in_view(left, right) and _is_in_view(right, left))
        if match.rays_meet or (is_clear and not proven):
            doubted += pair
            # A silhouette without fingers may be a face, which says nothing of the rig.
            if all(view.shape is None or len(view.shape.peaks) for view in (left, right)):
                cause = likely
    return doubted, cause


def _seen_by(camera_of: HandView, sighting_of: HandView) -> HandView:
    return HandView.all_of(camera_of.index, camera_of.camera, [sighting_of.sighting], 0.0)[0]


def _is_in_view(hand: HandView, of: HandView) -> bool:
    return of.camera.sees(hand.camera.centre + hand.range_for() * hand.ray)


class RigCheck:
    """Turns a disagreement that lasts into a fault. Any hand that fits proves the rig sound."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._t: float | None = None

    def fault(self, t: float, cause: str, proven: bool) -> str:
        """Takes one frame's disagreement, if any, and returns the fault or ""."""
        interval, self._t = 0.0 if self._t is None else t - self._t, t
        self._seconds = (
            0.0 if proven else max(self._seconds + (interval if cause else -interval), 0)
        )
        return cause if self._seconds >= _PATIENCE else ""
