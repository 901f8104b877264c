"""Runs one network on a crop, on OpenVINO."""

import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.quantising import quantise

_DIM = 100  # grey level


@dataclass(frozen=True)
class Spec:
    """How a network is fed and read."""

    file: str
    warmth: float  # the share of red that is added to dark greys
    # Its subject is lit well enough if this share of the crop's middle is not dim.
    bright_share: float
    middle: float  # crop sides
    black: float = 0.0  # the input for black; white is 1
    outputs: tuple[str, ...] = ()  # the only ones to compute; by default, all
    quantised: bool = False


class Network:
    """A compiled network, on one thread, whose input buffer crops are written straight into."""

    def __init__(self, folder: Path, spec: Spec, precision: str) -> None:
        self._spec = spec
        self._sepia = _sepia(spec.warmth)
        self._request = _compile(folder / spec.file, precision, spec).create_infer_request()
        self._input = self._request.get_input_tensor().data[0]
        self._outputs = [tensor.data for tensor in self._request.output_tensors]
        self.side = len(self._input)  # pixels
        self.saw_grey = False  # in the last crop
        self.passes = 0

    def __call__(self, crop: Crop, image: Array) -> list[Array]:
        """The outputs for a crop of a BGR image. The next call overwrites them."""
        spec = self._spec
        rgb = cv2.cvtColor(crop.cut(image, self.side), cv2.COLOR_BGR2RGB)
        # The networks lose hands in dim light and dark hands before bright walls, so lift those.
        start, step = int(self.side * (1 - spec.middle) / 2), int(self.side * spec.middle / 8)
        middle = rgb[start:-start:step, start:-start:step]
        levels = np.sort(middle.max(axis=2), axis=None)
        level = int(levels[int(len(levels) * (1 - spec.bright_share))]) + 1
        if level < _DIM:
            rgb = cv2.LUT(rgb, _lift(level))
        self.saw_grey = bool((middle[..., 0] == middle[..., 2]).all())
        if self.saw_grey:
            rgb = cv2.LUT(rgb, self._sepia)
        np.multiply(rgb, np.float32((1 - spec.black) / 255), out=self._input)
        if spec.black:
            self._input += spec.black
        self._request.infer(share_outputs=True)
        self.passes += 1
        return self._outputs


def load_openvino() -> Any:
    """The module, imported without its model converter, which would send a telemetry event."""
    sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
    import openvino
    import openvino.opset13

    return openvino


@cache
def _compile(path: Path, precision: str, spec: Spec) -> Any:
    openvino = load_openvino()
    core = openvino.Core()
    model = core.read_model(path)
    if spec.outputs:
        kept = [model.output(name).get_node().input_value(0) for name in spec.outputs]
        model = openvino.Model(kept, model.get_parameters())
    fast = precision == "auto" and _has_bf16(core)
    if fast and spec.quantised:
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
