"""How well images are arriving and being used, over some seconds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ispace_gestures.faults import MAX_AGE, MAX_LEAD

MOST_DROPPED = 0.1
WORN_CALIBRATION = 0.01  # metres by which a hand's rays typically miss each other


@dataclass
class Health:
    """Lists are of stamps or of seconds. The first two are by camera."""

    images: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    infos: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    frames: list[float] = field(default_factory=list)
    skews: list[float] = field(default_factory=list)
    ages: list[float] = field(default_factory=list)  # of frames when they were done with
    ray_gaps: list[float] = field(default_factory=list)

    def add(self, camera: str, images: Iterable[float], infos: Iterable[float]) -> None:
        """Takes the stamps of what came from a camera."""
        self.images[camera] += images
        self.infos[camera] += infos

    @property
    def dropped(self) -> float:
        """The share of the slowest camera's images that never became frames.

        CameraInfo is small and seldom lost, so it shows the true rate even when images are.
        """
        cameras = [(images, self.infos[name]) for name, images in self.images.items()]
        sent = min((max(_peak_rate(a), rate(b)) for a, b in cameras if len(a) > 0), default=0.0)
        return max(1 - rate(self.frames) / sent, 0.0) if sent and len(self.frames) > 2 else 0.0

    def problem(self) -> str:
        """The cause and the remedy of what is wrong, or ""."""
        age, gap = typical(self.ages), typical(self.ray_gaps)
        if not -MAX_LEAD <= age <= MAX_AGE:
            return (
                f"frames are stamped {abs(age):.2f} s in the {'past' if age > 0 else 'future'}, so "
                "the robot will not arm. Synchronise the clocks, or check use_sim_time."
            )
        if self.dropped > MOST_DROPPED:
            return (
                f"{self.dropped:.0%} of the frames are dropped. Lower the resolution or the rate, "
                "free some CPU, or have the camera publish reliably or compressed."
            )
        if gap > WORN_CALIBRATION:
            return f"the cameras disagree by {1000 * gap:.0f} mm. Run `ispace calibrate` again."
        return ""


def rate(stamps: list[float]) -> float:
    """Per second."""
    return (len(stamps) - 1) / span if stamps and (span := max(stamps) - min(stamps)) else 0.0


def typical(values: list[float]) -> float:
    """The median, or 0 of nothing."""
    return float(np.median(values)) if values else 0.0


def _peak_rate(stamps: list[float]) -> float:
    """The rate with the gaps filled: each interval counts as a whole number of short ones."""
    intervals = np.diff(np.unique(stamps))
    if len(intervals) < 2:
        return 0.0
    return float(
        np.maximum(np.rint(intervals / np.percentile(intervals, 30)), 1).sum() / intervals.sum()
    )
