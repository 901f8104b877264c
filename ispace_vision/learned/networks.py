"""The palm detector and the landmark network, on OpenVINO."""

import os
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.quantising import quantise
from ispace_vision.sightings import HandSighting

PALM_FILE = "palm_detection_full.tflite"
LANDMARK_FILE = "hand_landmark_full.tflite"

_PALM_SIDE, _LANDMARK_SIDE = 192, 224
# Lenient, because the landmark network has the last word; and the detector hardly trusts grey.
_PALM_SCORE, _PALM_SCORE_IN_GREY = 0.4, 0.04
_PALMS_PER_WINDOW = 4
_PALM_WARMTH, _LANDMARK_WARMTH = 0.7, 0.15  # the share of red that is added to dark greys
_DIM = 100  # grey level
_DEPTH_SCALE = 0.4  # the landmark network reports depths at this fraction of the scale of x and y


@dataclass(frozen=True, eq=False)
class HandReading(HandSighting):
    """A sighting, as the landmark network gives it."""

    @cached_property
    def crop(self) -> Crop:
        """Where to look for this hand next."""
        return Crop.around_landmarks(self.pixels)


class Networks:
    """Both networks, on one thread each. Images are BGR."""

    def __init__(self, folder: Path, precision: str = "auto") -> None:
        self._palm = _Network(folder / PALM_FILE, precision, _PALM_WARMTH)
        self._landmarks = _Network(folder / LANDMARK_FILE, precision, _LANDMARK_WARMTH)
        self._anchors = np.concatenate([_grid(24, 2), _grid(12, 6)])

    def palms(self, image: Array, window: Crop) -> list[Crop]:
        """A crop around each likely hand in the window, likeliest first."""
        boxes, logits = self._palm(window, image)
        boxes, logits = boxes.reshape(-1, 9, 2), logits.ravel()
        score = _PALM_SCORE_IN_GREY if self._palm.saw_grey else _PALM_SCORE
        likely = np.flatnonzero(logits > np.log(score / (1 - score)))
        likely = likely[np.argsort(-logits[likely])]
        crops: list[Crop] = []
        while len(likely) and len(crops) < _PALMS_PER_WINDOW:
            # Rows of a box: centre, size, wrist, index, middle, ring and little knuckle, thumb.
            points = boxes[likely] + self._anchors[likely, None]
            size = float(boxes[likely[0], 1].max())
            same = np.linalg.norm(points[:, 0] - points[0, 0], axis=1) <= 0.5 * abs(size)
            centre, wrist, knuckle = window.to_image(points[same].mean(0)[[0, 2, 4]], _PALM_SIDE)
            crops.append(Crop.around_palm(centre, size * window.side / _PALM_SIDE, knuckle - wrist))
            likely = likely[~same]
        return crops

    def landmarks(self, image: Array, crop: Crop) -> HandReading:
        """The hand in the crop, which should hold it upright with a margin."""
        raw, presence, *_ = self._landmarks(crop, image)
        points = raw.reshape(21, 3).astype(float)
        pixels = crop.to_image(points[:, :2], _LANDMARK_SIDE)
        depths = points[:, 2] * crop.side / _LANDMARK_SIDE / _DEPTH_SCALE
        return HandReading(pixels, depths, float(presence[0, 0]))


class _Network:
    """A compiled network whose input buffer crops are written straight into."""

    def __init__(self, path: Path, precision: str, warmth: float) -> None:
        self._sepia = _sepia(warmth)
        self._request = _compile(path, precision).create_infer_request()
        self.saw_grey = False  # in the last crop
        self._input = self._request.get_input_tensor().data[0]
        self._outputs = [tensor.data for tensor in self._request.output_tensors]

    def __call__(self, crop: Crop, image: Array) -> list[Array]:
        rgb = cv2.cvtColor(crop.cut(image, len(self._input)), cv2.COLOR_BGR2RGB)
        # Both networks lose hands in dim light and dark hands before bright walls, so lift those.
        start, step = len(rgb) * 3 // 8, len(rgb) // 32
        middle = rgb[start:-start:step, start:-start:step]
        levels = np.sort(middle.max(axis=2), axis=None)
        level = int(levels[len(levels) // 4]) + 1
        if level < _DIM:
            rgb = cv2.LUT(rgb, _lift(level))
        self.saw_grey = bool((middle[..., 0] == middle[..., 2]).all())
        if self.saw_grey:
            rgb = cv2.LUT(rgb, self._sepia)
        np.multiply(rgb, np.float32(1 / 255), out=self._input)
        self._request.infer(share_outputs=True)
        return self._outputs


def load_openvino() -> Any:
    """The module, imported without its model converter, which would send a telemetry event."""
    sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
    import openvino
    import openvino.opset13

    return openvino


@cache
def _compile(path: Path, precision: str) -> Any:
    openvino = load_openvino()
    core = openvino.Core()
    model = core.read_model(path)
    fast = precision == "auto" and _has_bf16(core)
    if fast and path.name == LANDMARK_FILE:
        quantise(openvino, model)
    settings = {
        "INFERENCE_NUM_THREADS": 1,
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": "bf16" if fast else "f32",
    }
    return core.compile_model(model, "CPU", settings)


def _has_bf16(core: Any) -> bool:
    """Every processor with bf16 also has the int8 instructions that do not saturate."""
    # OpenVINO reports the processor's abilities even when this variable forbids their use.
    is_held_back = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper().startswith(("SSE", "AVX2"))
    return not is_held_back and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")


@cache
def _lift(level: int) -> Array:
    """A tone curve that takes `level` to _DIM, and keeps black and white."""
    gain = min(_DIM * (255 - level) / (level * (255 - _DIM)), 12)
    levels = np.arange(256)
    return np.asarray(np.rint(255 * gain * levels / (255 + (gain - 1) * levels)), np.uint8)


def _sepia(warmth: float) -> Array:
    """An RGB table that gives greys the hue of skin, without which the networks miss many hands.

    Highlights stay neutral: they are mostly walls, and the hand has to differ from something.
    """
    levels = np.arange(256)[:, None, None]
    tint = warmth * (1 - levels / 255) * np.array([1, -1 / 3, -1])
    return np.asarray(np.rint(levels * (1 + tint)), np.uint8)


def _grid(cells: int, anchors_per_cell: int) -> Array:
    steps = (np.arange(cells) + 0.5) * _PALM_SIDE / cells
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2).repeat(anchors_per_cell, 0)
