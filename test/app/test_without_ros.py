import subprocess
import sys

import pytest
from support.acting import ARM, acted
from support.recordings import write_track

WITHOUT_ROS = (
    "import sys; sys.modules['rclpy'] = sys.modules['ispace_msgs'] = None; import ispace.__main__"
)


def run(*arguments):
    return subprocess.run(
        [sys.executable, "-c", WITHOUT_ROS, *arguments], capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "command", [["demo"], ["live"], ["doctor"], ["record", "fist"], ["teach", "wave"]]
)
def test_a_command_that_needs_ros_says_how_to_get_it(command):
    done = run(*command)
    assert done.returncode == 2
    assert "needs ROS 2" in done.stderr
    assert "./run" in done.stderr


def test_replay_needs_none(tmp_path):
    assert (
        '"armed": true'
        in run(
            "replay", write_track(tmp_path / "arm.csv", acted(ARM)), "--bag", tmp_path / "bag"
        ).stdout
    )


def test_help_loads_no_heavy_library():
    check = "import sys, ispace.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", check], capture_output=True, text=True
    ).stdout.split()
    assert "click" in loaded
    assert not {"numpy", "cv2", "pydantic", "rclpy"} & set(loaded)
