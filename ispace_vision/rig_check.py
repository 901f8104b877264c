"""Says why two cameras' hands do not fit together, when the cause is the rig."""

from ispace_vision.stereo import Match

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
_PATIENCE = 1.0  # seconds of disagreement, since one view may simply be wrong for a moment


def disagreement(match: Match, exchanged: Match) -> str:
    """The likely cause, given the failed match and the one with the cameras' images exchanged."""
    if exchanged.is_hand:
        return SWAPPED
    return MIS_SCALED if match.rays_meet and match.palm > 0 else KNOCKED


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
