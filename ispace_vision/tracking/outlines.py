"""A hand as one camera's silhouette shows it, and two of those as a 3D hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ispace_hand.points import AVERAGE_PALM_LENGTH, Array, length
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.stereo import Match, triangulate
from ispace_vision.sightings import HandSighting

LONGEST_PALM = 0.125  # metres. A face's silhouette is a fist's, but larger than this.
_EPIPOLAR = 0.2  # palm lengths by which the rays of one extremum may miss each other
_DEEPEST = 0.9  # palm lengths that an extremum may lie from the palm's depth
_FLATNESS = 0.15  # palm lengths²: how firmly a hand is taken to face the camera


@dataclass(frozen=True, eq=False)
class Shape:
    """Rays have unit depth in their own camera."""

    camera: Camera
    depths: Array  # (21,) of the landmarks, in pixels behind the palm
    rays: Array  # (21, 3), of the fitted landmarks
    centre: Array  # the ray of the palm's centre
    peaks: Array  # (n, 3)
    valleys: Array  # (n, 3)
    palm: float  # its length at unit depth

    @classmethod
    def of(cls, sighting: HandSighting, camera: Camera) -> "Shape":
        """The shape of a sighting that has an outline."""
        outline = sighting.outline
        assert outline
        pixels = np.concatenate([sighting.pixels, [outline.centre], outline.peaks, outline.valleys])
        rays, (centre,), peaks, valleys = np.split(
            camera.rays(pixels), [21, 22, 22 + len(outline.peaks)]
        )
        palm = float(length(rays[9] - rays[0]))
        return cls(camera, sighting.depths, rays, centre, peaks, valleys, palm)

    def landmarks(self, depth: float | None = None, slope: Array | None = None) -> Array:
        """(21, 3) with the palm's centre at `depth`, which is guessed from its size if unknown.

        `slope` is the change of relative depth across the rays, for a palm that is tilted.
        """
        relative = 1 + self.depths / self.camera.focal
        if slope is not None:
            relative = relative + (self.rays - self.centre) @ slope
        depth = depth or AVERAGE_PALM_LENGTH / self.palm
        return np.asarray(self.camera.centre + self.rays * (depth * relative)[:, None])


def match_palms(left: Shape, right: Shape) -> Match:
    """Triangulates the palms' centres."""
    origins = np.array([left.camera.centre, right.camera.centre])
    (point,), gaps = triangulate(origins, np.array([[left.centre], [right.centre]]))
    first, second = (float(shape.camera.to_own_frame(point)[2]) for shape in (left, right))
    small, large = sorted([first * left.palm, second * right.palm], key=abs)
    return Match((first, second), (small + large) / 2, large / (small or 1e-9), gaps)


def stereo_landmarks(shapes: Sequence[Shape], side: int, match: Match) -> Array:
    """The hand of the clearer `side`, set on the plane of the extrema that both views show."""
    best, other, depth = shapes[side], shapes[1 - side], match.depths[side]
    rays, depths = _triangulated(best, other, depth, match.palm)
    across, deeper = (rays - best.centre) / best.palm, (depths - depth) / match.palm
    slope = np.linalg.solve(across.T @ across + _FLATNESS * np.eye(3), across.T @ deeper)
    return best.landmarks(depth, slope * match.palm / (depth * best.palm))


def _triangulated(first: Shape, second: Shape, depth: float, palm: float) -> tuple[Array, Array]:
    """Pairs peaks with peaks and valleys with valleys, one to one, along their epipolar lines.

    Returns the rays in the first view that found a partner, and their depths.
    """
    ours, theirs = (np.concatenate([shape.peaks, shape.valleys]) for shape in (first, second))
    is_peak = np.arange(len(ours)) < len(first.peaks), np.arange(len(theirs)) < len(second.peaks)
    rows, columns = np.nonzero(is_peak[0][:, None] == is_peak[1])
    origins = np.array([first.camera.centre, second.camera.centre])
    points, gaps = triangulate(origins, np.array([ours[rows], theirs[columns]]))
    depths = first.camera.to_own_frame(points)[:, 2]
    # Fingertips in a row share an epipolar line; of those, the pair nearest the palm's depth wins.
    costs = (gaps / (_EPIPOLAR * palm)) ** 2 + ((depths - depth) / (_DEEPEST * palm)) ** 2
    chosen: list[int] = []
    for pair in np.argsort(costs)[: np.count_nonzero(costs < 1)].tolist():
        if all(rows[pair] != rows[each] and columns[pair] != columns[each] for each in chosen):
            chosen.append(pair)
    return ours[rows[chosen]], depths[chosen]
