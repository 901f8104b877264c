import re

import cv2
from support.cli import ispace


def test_the_demo_drives_the_robot_and_films_it(tmp_path):
    done = ispace("demo", cwd=tmp_path)
    assert set(re.findall(r"recognised (\w+)", done.stderr)) >= {
        "arm",
        "drive",
        "reverse",
        "stop",
        "go_to",
    }
    assert float(re.findall(r"came to rest ([\d.]+) m", done.stderr)[-1]) <= 0.3
    video = cv2.VideoCapture(str(tmp_path / "demo.mp4"))
    assert video.get(cv2.CAP_PROP_FRAME_COUNT) > 100
    assert video.get(cv2.CAP_PROP_FRAME_WIDTH) == 2 * 640 + 480
