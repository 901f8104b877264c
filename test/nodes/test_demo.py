import re

import cv2
import pytest
from support.cli import ispace, refusal


@pytest.mark.slow
def test_the_demo_drives_the_robot_and_films_it(tmp_path):
    done = ispace("demo", cwd=tmp_path)
    assert set(re.findall(r"recognised (\w+)", done.stderr)) >= {"arm", "drive", "reverse", "stop"}
    assert "the robot did everything as told" in done.stderr
    video = cv2.VideoCapture(str(tmp_path / "demo.mp4"))
    assert video.get(cv2.CAP_PROP_FRAME_COUNT) > 200
    assert video.get(cv2.CAP_PROP_FRAME_WIDTH) == 2 * 640


def test_the_demo_refuses_the_contour_finder(tmp_path):
    assert "plain wall" in refusal("demo", "--finder", "contour", cwd=tmp_path)
    assert not list(tmp_path.iterdir())
