import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest
from geometry_msgs.msg import Twist
from rcl_interfaces.srv import GetParameters
from support.ros import Probe, fresh_namespace

from ispace_msgs.msg import GuardStatus, Sightings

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


INCLUDING = """
from ament_index_python import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch_ros.actions import SetParametersFromFile, SetRemap

def generate_launch_description():
    ours = get_package_share_directory("ispace") + "/launch/{name}.launch.py"
    return LaunchDescription([{before}, IncludeLaunchDescription(ours)])
"""


def including(folder, name, before):
    (folder / "outer.launch.py").write_text(INCLUDING.format(name=name, before=before))
    return folder / "outer.launch.py"


@contextmanager
def launched(*arguments):
    with subprocess.Popen(["ros2", "launch", *map(str, arguments)]) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGINT)


@pytest.mark.parametrize("name", ["robot", "full"])
@pytest.mark.parametrize("way", ["params_file", "SetParametersFromFile"])
def test_a_parameter_file_holds_also_for_a_guard_that_was_killed(tmp_path, name, way):
    file, namespace = tmp_path / "limits.yaml", fresh_namespace()
    file.write_text("/**: {ros__parameters: {max_linear: 0.1}}")
    arguments = ["ispace", f"{name}.launch.py", f"params_file:={file}"]
    if way != "params_file":
        arguments = [including(tmp_path, name, f"{way}({str(file)!r})")]
    with Probe(namespace) as probe, launched(*arguments, f"namespace:={namespace}"):
        statuses = probe.collect(GuardStatus, "ispace/guard")
        first = probe.wait_for(lambda: statuses, "the guard")[-1].sender
        os.kill(int(re.findall(r"\d+", first)[0]), signal.SIGKILL)
        probe.wait_for(lambda: statuses[-1].sender != first, "a new guard")
        probe.spin(1)
        answer = probe.call(GetParameters, "guard/get_parameters", names=["max_linear"])
    assert answer.values[0].double_value == 0.1


def test_a_computer_of_a_room_starts_only_its_own_nodes(tmp_path):
    namespace, room = fresh_namespace(), tmp_path / "room.yaml"
    room.write_text("cameras: {north: {source: /dev/video99, computer: shelf}}")
    arguments = [f"namespace:={namespace}", f"room:={room}", "computer:=shelf", "finder:=contour"]
    with Probe(namespace) as probe, launched("ispace", "full.launch.py", *arguments):
        sightings = probe.collect(Sightings, "ispace/sightings")

        def nodes():
            found = probe.node.get_node_names_and_namespaces()
            return {name for name, space in found if space == f"/{namespace}"}

        probe.wait_for(lambda: sightings and "camera_shelf" in nodes(), "the nodes")
        assert nodes() == {"probe", "camera_shelf", "vision_shelf"}
    assert "the north camera sends nothing" in sightings[-1].fault


def test_a_remap_around_the_simulator_does_not_reach_the_real_robot(tmp_path):
    namespace = fresh_namespace()
    outer = including(tmp_path, "full", f"SetRemap('cmd_vel', '/{namespace}/cmd_vel')")
    with Probe(namespace) as probe, launched(outer, "simulator:=true", f"namespace:={namespace}"):
        real, simulated = probe.collect(Twist, "cmd_vel"), probe.collect(Twist, "sim/cmd_vel")
        probe.wait_for(lambda: real or any(each.linear.x for each in simulated), "driving", 120)
    assert not real
