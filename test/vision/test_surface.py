import numpy as np
import pytest

from ispace_vision.surface import colour_at, colour_gap, distance_at

MIDDLE = np.array([20.0, 20.0])


def test_distance_ignores_holes_the_background_and_a_stray_pixel():
    depth = np.full((40, 40), 1500, np.uint16)
    depth[:, 21:] = 4000
    depth[:17] = 0
    depth[20, 20] = 300
    assert distance_at(depth, MIDDLE, 8) == pytest.approx(1.5)


@pytest.mark.parametrize("depth", [None, np.zeros((40, 40), np.uint16), np.ones((5, 5), np.uint16)])
def test_no_depth_is_zero(depth):
    assert distance_at(depth, MIDDLE, 8) == 0


def test_colour_is_the_median_and_shade_counts_less_than_hue():
    image = np.full((40, 40, 3), (90, 120, 180), np.uint8)
    image[:, 24:] = 255
    colour = colour_at(image, MIDDLE, 8)
    assert colour.tolist() == [90, 120, 180]
    assert colour_gap(colour, 0.7 * colour) < colour_gap(colour, colour[::-1]) / 3
