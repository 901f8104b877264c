"""Makes the landmark network's convolutions run in int8, which is a third faster than bf16."""

from pathlib import Path
from typing import Any

import numpy as np

from ispace_hand.points import Array

# The range of each convolution's input, measured on renders by `tools.landmark_ranges`.
RANGES_FILE = Path(__file__).with_name("landmark_ranges.npz")
_HEADROOM, _LEAST, _RELU_CAP = 1.3, 0.5, 6.0  # real photos drive a channel harder than renders do


def convolutions(model: Any) -> list[Any]:
    """The convolutions of an OpenVINO model, in the order that they run."""
    return [op for op in model.get_ordered_ops() if op.get_type_name().endswith("Convolution")]


def quantise(openvino: Any, model: Any) -> None:
    """Marks the inputs and weights of every convolution for quantisation, in place."""
    layers = convolutions(model)
    unpacked = openvino.Model([layer.input_value(1) for layer in layers], [])
    weights = openvino.Core().compile_model(
        unpacked, "CPU", {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
    )({})
    with np.load(RANGES_FILE) as ranges:
        for index, layer in enumerate(layers):
            low, high = _input_range(
                ranges[str(index)], layer.get_type_name() == "GroupConvolution"
            )
            largest = (
                np.abs(weights[index]).max(axis=tuple(range(1, weights[index].ndim)), keepdims=True)
                + 1e-9
            )
            sources = layer.input_value(0), openvino.opset13.constant(np.array(weights[index]))
            for port, (ends, levels) in enumerate((((low, high), 256), ((-largest, largest), 255))):
                limits = [
                    openvino.opset13.constant(np.asarray(end, np.float32)) for end in ends * 2
                ]
                marked = openvino.opset13.fake_quantize(sources[port], *limits, levels)
                layer.input(port).replace_source_output(marked.output(0))


def _input_range(by_channel: Array, depthwise: bool) -> tuple[Array, Array]:
    low, high = by_channel.astype(float)
    if depthwise:  # its channels never mix, so each may have a range, which halves the error
        high = (_HEADROOM * high).clip(_LEAST, _RELU_CAP).reshape(1, -1, 1, 1)
        return 0 * high, high
    largest = np.array(max(high.max(), -low.min()))
    return (-128 / 127 * largest if low.min() < 0 else 0 * largest), largest
