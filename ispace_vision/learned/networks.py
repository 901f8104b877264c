"""The four networks: a detector and a landmark network, for hands and for bodies."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ispace_hand.person import MIRRORED
from ispace_hand.points import Array, length
from ispace_vision.input.frames import size_of
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.readings import BodyReading, HandReading
from ispace_vision.learned.runtime import Network, Spec

PALM = Spec("palm_detection_full.tflite", warmth=0.7, bright_share=0.75, middle=0.25)
HAND = Spec("hand_landmark_full.tflite", 0.15, bright_share=0.75, middle=0.25, quantised=True)
# Dark clothes are not dim light, so bodies are metered on the brighter part of a wider middle.
PERSON = Spec("pose_detection.tflite", warmth=0.15, bright_share=0.25, middle=0.75, black=-1.0)
BODY = Spec(
    "pose_landmark_full.tflite",
    warmth=0.15,
    bright_share=0.25,
    middle=0.75,
    # Landmarks, presence and metric shape. The mask and the heat map would cost half as much again.
    outputs=("Identity", "Identity_1", "Identity_4"),
)

# Lenient, because the landmark networks have the last word; and the palm detector distrusts grey.
_PALM_SCORE, _PALM_SCORE_IN_GREY, _PERSON_SCORE = 0.4, 0.04, 0.3
_PALMS_PER_WINDOW, _PEOPLE_PER_WINDOW = 4, 10
_DEPTH_SCALE = 0.4  # the landmark network reports depths at this fraction of the scale of x and y
# Rows of the body network's 39 points: our joints; each hand's little and index knuckle; and the
# middle of the hips and a point above the head, which frame the body.
_JOINTS = np.array([0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28])
_KNUCKLES = np.array([[17, 19], [18, 20]])
_FRAMING = np.array([33, 34])


class Networks:
    """Images are BGR."""

    def __init__(self, folder: Path, precision: str = "auto") -> None:
        self._palm = Network(folder, PALM, precision)
        self._hand = Network(folder, HAND, precision)
        self._person = Network(folder, PERSON, precision)
        self._body = Network(folder, BODY, precision)
        self._palm_anchors = _anchors(self._palm.side, {24: 2, 12: 6})
        self._person_anchors = _anchors(self._person.side, {28: 2, 14: 2, 7: 6})

    @property
    def passes(self) -> dict[str, int]:
        """How often each network has run."""
        named = {"palm": self._palm, "hand": self._hand, "person": self._person, "body": self._body}
        return {name: network.passes for name, network in named.items()}

    def palms(self, image: Array, window: Crop) -> list[Crop]:
        """A crop around each likely hand in the window, likeliest first."""
        outputs, side = self._palm(window, image), self._palm.side
        score = _PALM_SCORE_IN_GREY if self._palm.saw_grey else _PALM_SCORE
        crops = []
        # Rows of a box: centre, size, wrist, index, middle, ring and little knuckle, thumb.
        for _, size, points in _detections(outputs, self._palm_anchors, score):
            centre, wrist, knuckle = window.to_image(points[[0, 2, 4]], side)
            crops.append(Crop.around_palm(centre, size * window.side / side, knuckle - wrist))
        return crops[:_PALMS_PER_WINDOW]

    def landmarks(self, image: Array, crop: Crop) -> HandReading:
        """The hand in the crop, which should hold it upright with a margin."""
        raw, presence, handedness, _ = self._hand(crop, image)
        points = raw.reshape(21, 3).astype(float)
        pixels = crop.to_image(points[:, :2], self._hand.side)
        depths = points[:, 2] * crop.side / self._hand.side / _DEPTH_SCALE
        right = float(handedness[0, 0])
        return HandReading(
            pixels, depths, float(presence[0, 0]), right=1 - right if crop.mirrored else right
        )

    def people(self, image: Array, window: Crop) -> list[tuple[float, Crop]]:
        """The score and crop of each likely person in the window, likeliest first."""
        outputs = self._person(window, image)
        # Rows of a box: the face's centre and size, the hips, a point above the head, and two more.
        return [
            (score, Crop.around_body(*window.to_image(points[2:4], self._person.side)))
            for score, _, points in _detections(outputs, self._person_anchors, _PERSON_SCORE)
        ][:_PEOPLE_PER_WINDOW]

    def body(self, image: Array, crop: Crop) -> BodyReading:
        """The body in the crop, which should hold it upright with its hips in the middle."""
        raw, presence, metric = self._body(crop, image)
        points = raw.reshape(-1, 5).astype(float)  # x, y, z, and the logits of unhidden and in crop
        pixels = crop.to_image(points[:, :2], self._body.side)
        joints = _JOINTS[MIRRORED] if crop.mirrored else _JOINTS
        knuckles = _KNUCKLES[::-1] if crop.mirrored else _KNUCKLES
        inside = ((pixels[joints] >= 0) & (pixels[joints] < size_of(image))).all(axis=1)
        shape = metric.reshape(-1, 3)[joints].astype(float)
        shape[:, :2] = shape[:, :2] @ crop.axes.T
        return BodyReading(
            pixels[joints],
            inside * _sigmoid(points[joints, 3:].min(axis=1)),
            shape,
            pixels[knuckles].mean(axis=1),
            float(presence[0, 0]),
            Crop.around_body(*pixels[_FRAMING]),
        )


def _detections(
    outputs: list[Array], anchors: Array, least: float
) -> Iterator[tuple[float, float, Array]]:
    """The score, size and points of each box above `least`, averaged with those it overlaps."""
    boxes, logits = outputs[0].reshape(len(anchors), -1, 2), outputs[1].ravel()
    likely = np.flatnonzero(logits > np.log(least / (1 - least)))
    likely = likely[np.argsort(-logits[likely])]
    while len(likely):
        points = boxes[likely] + anchors[likely, None]
        size = float(boxes[likely[0], 1].max())
        same = length(points[:, 0] - points[0, 0]) <= 0.5 * abs(size)
        yield float(_sigmoid(logits[likely[0]])), size, points[same].mean(axis=0)
        likely = likely[~same]


def _sigmoid(logits: Array) -> Array:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _anchors(side: int, anchors_per_cell: dict[int, int]) -> Array:
    """The pixel of each of a detector's boxes, given its grids by their cells along a side."""
    grids = []
    for cells, repeats in anchors_per_cell.items():
        steps = (np.arange(cells) + 0.5) * side / cells
        grids.append(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2).repeat(repeats, 0))
    return np.concatenate(grids)
