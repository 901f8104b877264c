"""What one hand has shown lately, and whether that amounts to a hold."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ispace_gestures.gesturebase import AIMS, MAX_HOLD, Step
from ispace_hand.pointing import elevation, pointing_ray
from ispace_hand.points import Array, length, unit
from ispace_hand.postures import UNKNOWN, Posture

# Stamps since 1970 resolve only about a microsecond, and 12 frames at 30 Hz must count as 0.4 s.
TIME_TOLERANCE = 1e-3
FLICKER = 0.25  # seconds for which a posture may go unrecognised without being released
_SHARE_SHOWN = 0.9
_STILL_METRES, _STILL_DEGREES = 0.03, 6.0  # drift between the thirds of a hold


@dataclass(frozen=True, eq=False)
class Sample:
    """One hand in one frame. `name` is None where it was not seen."""

    t: float
    name: str | None = None
    tip: Array | None = None
    direction: Array | None = None
    elevation: float = 0.0
    aim_error: float = 0.0

    @classmethod
    def of(cls, t: float, posture: Posture, up: Array) -> "Sample":
        """The sample of a hand that was seen."""
        tip, direction = pointing_ray(posture.hand.skeleton)
        return cls(
            t, posture.name, tip, direction, elevation(direction, up), posture.hand.aim_error
        )

    def shows(self, step: Step) -> bool:
        """Whether this is the step's posture, aimed as it asks."""
        low, high = AIMS[step.aim]
        return self.name is not None and self.name == step.posture and low <= self.elevation <= high


class History:
    """The samples of the last few seconds."""

    def __init__(self) -> None:
        self._samples: deque[Sample] = deque()

    def add(self, sample: Sample) -> None:
        """Appends the newest sample."""
        self._samples.append(sample)
        while sample.t - self._samples[0].t > MAX_HOLD + 1:
            self._samples.popleft()

    def hold(self, step: Step) -> list[Sample]:
        """The samples that show the step, if it has been held up to now; otherwise none.

        Bridging every short gap lets idle hands arm. So nearly all frames of a hold must show
        the posture, and none may show another named one.
        """
        now, shown = self._samples[-1].t, []
        for frames, sample in enumerate(reversed(self._samples), start=1):
            if sample.shows(step):
                shown.append(sample)
                if (
                    now - sample.t >= step.hold - TIME_TOLERANCE
                    and len(shown) >= _SHARE_SHOWN * frames
                ):
                    return shown if not step.still or _is_still(shown) else []
            elif frames == 1 or sample.name not in (None, UNKNOWN, step.posture):
                break
        return []


def mean_ray(samples: list[Sample]) -> tuple[Array, Array]:
    """The average fingertip and pointing direction."""
    tips = np.array([sample.tip for sample in samples])
    directions = np.array([sample.direction for sample in samples])
    return tips.mean(axis=0), unit(directions.mean(axis=0))


def _is_still(samples: list[Sample]) -> bool:
    """Compares averages, so that the finder's jitter does not count as movement."""
    third = max(len(samples) // 3, 1)
    rays = np.array([mean_ray(part) for part in (samples[:third], samples[-third:], samples)])
    moved, turned = length(rays - np.roll(rays, 1, axis=0)).max(axis=0)
    return bool(moved < _STILL_METRES and np.degrees(turned) < _STILL_DEGREES)
