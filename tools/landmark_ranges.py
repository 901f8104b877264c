"""Measures, on renders, the ranges that int8 needs: `python -m tools.landmark_ranges`."""

import numpy as np

from ispace.sim.figure import Person, turned
from ispace.sim.poses import any_angles
from ispace_vision.geometry.camera import Camera
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.network_files import network_folder
from ispace_vision.learned.networks import HAND
from ispace_vision.learned.quantising import RANGES_FILE, convolutions
from ispace_vision.learned.runtime import load_openvino
from tools.renders import photograph

_RENDERS = 200


def main() -> None:
    """Writes the lowest and highest value of each channel that enters each convolution."""
    openvino, rng = load_openvino(), np.random.default_rng(0)
    model = openvino.Core().read_model(network_folder() / HAND.file)
    inputs = openvino.Model(
        [layer.input_value(0) for layer in convolutions(model)], model.get_parameters()
    )
    probe = openvino.Core().compile_model(inputs, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    camera, extremes = Camera(np.array([[600.0, 0, 100], [0, 600, 100], [0, 0, 1]])), []
    for _ in range(_RENDERS):
        turn = turned(*rng.normal(0, (10, 25, 90)))
        figure = Person.random(rng).hand(any_angles(rng), np.array([0, 0.07, 0.8]), turn)
        crop = Crop.around_landmarks(camera.project(figure.landmarks))
        rgb = crop.cut(photograph(camera, [figure], (200, 200), rng), 224)[
            None, ..., ::-1
        ] / np.float32(255)
        extremes.append(
            [(each.min(axis=(0, 2, 3)), each.max(axis=(0, 2, 3))) for each in probe([rgb]).values()]
        )
    layers = (np.array(layer) for layer in zip(*extremes, strict=True))
    ranges = {
        str(i): np.array([layer[:, 0].min(axis=0), layer[:, 1].max(axis=0)], np.float16)
        for i, layer in enumerate(layers)
    }
    np.savez_compressed(RANGES_FILE, **ranges)  # type: ignore[arg-type]


if __name__ == "__main__":
    main()
