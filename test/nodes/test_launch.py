import shutil
import subprocess

import pytest
from support.ros import fresh_namespace

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs an installed ROS 2")


def launch(*arguments):
    command = ["ros2", "launch", "ispace", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    return done.stdout + done.stderr


def test_the_launch_file_drives_the_simulated_robot():
    output = launch("full.launch.py", "simulator:=true", f"namespace:={fresh_namespace()}")
    assert "the robot did everything as told" in output
    assert "Traceback" not in output


def test_both_launch_files_list_their_arguments():
    assert "'calibration'" in launch("full.launch.py", "--show-args")
    assert "'cmd_vel_type'" in launch("robot.launch.py", "--show-args")


def test_a_bad_argument_is_refused():
    assert "finder cannot be 'magic'" in launch("full.launch.py", "finder:=magic")
