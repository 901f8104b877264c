"""Gathers the cameras' newest sightings into moments, and leaves out the cameras that fail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Generic, TypeVar

from ispace_vision.input.matching import DEFAULT_MAX_SKEW, Matcher, never_pair

T = TypeVar("T")

SILENT_AFTER = 0.25  # seconds, so that a camera is named before the input is stale at 0.3
_FAULT_LASTS = 0.2  # seconds, so that the disarming does not hang on one message
_PROBATION = 1.0  # seconds for which a spare camera must be sound, lest it disarm over and over
_LONGEST_STEP = 0.1  # seconds that one picture counts for, since a stamp may leap
_OUT_OF_STEP = 0.2  # seconds between a camera's newest stamp and the others'


@dataclass(frozen=True)
class Gathered(Generic[T]):
    """One moment, at the stamp of the first camera in it."""

    t: float
    items: dict[int, T]  # by camera
    fault: str  # why it must not move a robot
    outages: tuple[str, ...]  # each names a camera that is left out, and why


@dataclass
class _Camera:
    name: str
    stamp: float | None = None  # the newest
    has_depth: bool = False
    heard_at: float = 0.0  # on the gatherer's own time, as is `failed_at`
    failed_at: float = 0.0
    complaint: str = ""  # about its newest picture
    is_out_of_step: bool = False
    outage: str = ""  # why it is left out


class Gatherer(Generic[T]):
    """Call `take` after each `add`, or after several that arrive together.

    It reads no clock. Its time goes on with the cameras' stamps, and with `wait`.
    """

    def __init__(self, names: Sequence[str], max_skew: float = DEFAULT_MAX_SKEW) -> None:
        self.why_silent: Callable[[str], str] = "the {} camera sends nothing".format
        self._cameras = [_Camera(name) for name in names]
        self._matcher: Matcher[T] = Matcher(len(names), max_skew)
        self._now = 0.0
        self._matched_at = self._given_at = 0.0
        self._t = 0.0  # of the last moment
        self._newest_outage = ""
        self._fault_until = 0.0
        self._stall_cause = ""  # kept, so that its figures do not change with every picture

    @property
    def unpaired(self) -> str:
        """Why two cameras that both send give no moment, or ""."""
        stamps = [camera.stamp for camera in self._cameras if camera.stamp is not None]
        if len(self._cameras) != 2 or len(stamps) != 2:
            return ""
        return never_pair(abs(stamps[0] - stamps[1]), self._matcher.max_skew)

    def add(
        self, camera: int, t: float, item: T, has_depth: bool = False, complaint: str = ""
    ) -> None:
        """Takes what a camera saw at `t` seconds. A complaint names the camera and its fault."""
        state = self._cameras[camera]
        if state.stamp is not None:
            step = min(max(t - state.stamp, 0), _LONGEST_STEP)
            self._now = max(self._now, state.heard_at + step)
        state.heard_at = self._now
        state.stamp = t
        state.has_depth = has_depth
        state.complaint = complaint
        self._matcher.add(camera, t, item)

    def wait(self, seconds: float) -> None:
        """Tells that nothing has come from any camera for so long."""
        last_heard = max(camera.heard_at for camera in self._cameras)
        self._now = max(self._now, last_heard + seconds)

    def take(self) -> Gathered[T] | None:
        """The next moment, if there is one. A lasting stall gives empty ones that say why."""
        self._examine()
        sound = [index for index, camera in enumerate(self._cameras) if not camera.outage]
        sending = [index for index, camera in enumerate(self._cameras) if self._sends(camera)]
        # Where no camera is sound, a raised hand must still be seen. The fault forbids motion.
        picks = self._matcher.take(sound or sending)
        fault = self._fault()
        if picks:
            self._matched_at = self._now
            self._stall_cause = ""
            self._t = next(iter(picks.values()))[0]
        elif self._now - self._given_at > SILENT_AFTER:
            fault = fault or self._stall()
            self._t += self._now - self._given_at
        else:
            return None
        self._given_at = self._now
        items = {index: item for index, (_, item) in (picks or {}).items()}
        outages = tuple(camera.outage for camera in self._cameras if camera.outage)
        return Gathered(self._t, items, fault, outages)

    def _sends(self, camera: _Camera) -> bool:
        return camera.stamp is not None and self._now - camera.heard_at <= SILENT_AFTER

    def _examine(self) -> None:
        are_enough = self._are_enough()
        for camera in self._cameras:
            if trouble := self._trouble(camera):
                if not camera.outage:
                    self._newest_outage = trouble
                    self._fault_until = self._now + _FAULT_LASTS
                camera.outage = trouble
                camera.failed_at = self._now
            elif camera.outage and (not are_enough or self._now - camera.failed_at > _PROBATION):
                camera.outage = ""
                self._matched_at = self._given_at = self._now  # it needs time to match

    def _trouble(self, camera: _Camera) -> str:
        if self._now - camera.heard_at > SILENT_AFTER:
            return self.why_silent(camera.name)
        if camera.complaint or camera.stamp is None:
            return camera.complaint or camera.outage
        return self._step_trouble(camera, camera.stamp)

    def _step_trouble(self, camera: _Camera, stamp: float) -> str:
        """A camera whose stamps keep the others from matching, if those agree among themselves."""
        if not camera.is_out_of_step and self._now - self._matched_at <= SILENT_AFTER:
            return ""
        stamps = [
            each.stamp
            for each in self._cameras
            if each.stamp is not None and self._sends(each) and not each.complaint
        ]
        usual = median_low(stamps)
        agreeing = sum(abs(each - usual) <= _OUT_OF_STEP for each in stamps)
        camera.is_out_of_step = abs(stamp - usual) > _OUT_OF_STEP and 2 * agreeing > len(stamps)
        if not camera.is_out_of_step:
            return ""
        side = "behind" if stamp < usual else "ahead of"
        return f"the {camera.name} camera's stamps are {side} the others': check its clock"

    def _are_enough(self) -> bool:
        """One plain camera only guesses distances, which a room of several never settles for."""
        sound = [camera for camera in self._cameras if not camera.outage]
        return len(sound) >= min(len(self._cameras), 2) or any(each.has_depth for each in sound)

    def _fault(self) -> str:
        if not self._are_enough():
            return "; ".join(camera.outage for camera in self._cameras if camera.outage)
        return self._newest_outage if self._now < self._fault_until else ""

    def _stall(self) -> str:
        names = ", ".join(camera.name for camera in self._cameras if not camera.outage)
        unmatched = f"the stamps of the cameras {names} never match: check their clocks"
        self._stall_cause = self._stall_cause or self.unpaired or unmatched
        return self._stall_cause
