"""Each fault that the doctor names, staged with real publishers and subscribers."""

import subprocess
from itertools import count

import numpy as np
import pytest
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image
from support.cli import COMMAND
from support.ros import Probe, fresh_namespace

from ispace import topics
from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes
from ispace.ros.base import IspaceNode
from ispace.ros.cameras_out import CameraPublishers
from ispace.sim.studio import stereo_rig

RIG = stereo_rig((64, 48))


@pytest.fixture
def probe():
    with Probe(fresh_namespace()) as probe:
        yield probe


def film(probe, names=topics.IMAGES, rig=RIG, late=(0, 0), keep=lambda frame: True):
    node, frames = IspaceNode("cameras", namespace=probe.node.get_namespace()), count()
    probe.executor.add_node(node)
    cameras, rng = CameraPublishers(node, names, rig), np.random.default_rng(0)

    def publish():
        now, wanted = node.get_clock().now(), keep(next(frames))
        for side in (0, 1):
            stamp = (now - Duration(seconds=late[side])).to_msg()
            cameras.outlets[side].publish(
                rng.integers(0, 255, (48, 64, 3), np.uint8) if wanted else None, stamp
            )

    node.every(0.1, publish)


def diagnosis(probe):
    command = [*COMMAND, "doctor", "--namespace", probe.node.get_namespace(), "--seconds", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as doctor:
        probe.wait_for(lambda: doctor.poll() is not None, "the doctor", 90)
        lines = doctor.stdout.read().splitlines()
    problems = [line.removeprefix("PROBLEM ") for line in lines if not line.startswith("ok")]
    assert doctor.returncode == bool(problems)
    return dict(problem.split(": ", 1) for problem in problems)


def running(probe, *names, **settings):
    graph = full_graph({"namespace": probe.node.get_namespace(), **settings})
    processes = Processes([spec for spec in graph if spec.name in names])
    probe.wait_for(lambda: probe.node.count_publishers(topics.GUARD_STATUS), "the guard")
    return processes


def test_a_sound_graph_has_no_problem(probe):
    film(probe)
    probe.collect(TwistStamped, "cmd_vel")
    with running(probe, "vision", "tracker", "modeller", "identifier", "gestures", "guard"):
        probe.wait_for(lambda: probe.node.count_publishers(topics.HANDS), "vision")
        assert any(diagnosis(probe) == {} for _ in range(3))  # a busy machine does drop frames


def test_no_images_no_nodes_no_networks_and_nobody_on_cmd_vel(probe, tmp_path, monkeypatch):
    monkeypatch.setenv("ISPACE_MODELS", str(tmp_path))
    film(probe, ("front/image", "back/image"))
    probe.collect(Twist, "base/cmd_vel")
    found = diagnosis(probe)
    assert "nothing publishes images" in found["images"]
    assert "/front/image" in found["images"]
    assert "ispace live" in found["nodes"]
    assert "ispace fetch-models" in found["networks"]
    assert "nobody listens" in found["robot"]
    assert "/base/cmd_vel" in found["robot"]


def test_a_qos_mismatch_a_silent_camera_and_the_wrong_velocity_type(probe):
    probe.node.create_publisher(Image, topics.IMAGES[0], qos_profile_sensor_data)
    probe.collect(Image, topics.IMAGES[0])
    probe.collect(TwistStamped, "cmd_vel")
    with running(probe, "guard", cmd_vel_type="twist"):
        found = diagnosis(probe)
    assert "Best effort publisher and reliable subscription" in found["QoS"]
    assert "no image comes" in found["images"]
    assert "sends Twist on" in found["robot"]
    assert "takes TwistStamped" in found["robot"]


@pytest.mark.parametrize(
    ("fault", "subject", "cause"),
    [
        ({"late": (0, 30)}, "stamps", "never pair"),
        ({"late": (5, 5)}, "frames", "s in the past"),
        ({"rig": None}, "cameras", "need a stereo calibration"),
        ({"keep": lambda frame: frame % 2}, "frames", "of the frames are dropped"),
    ],
)
def test_a_fault_of_the_cameras(probe, fault, subject, cause):
    film(probe, **fault)
    assert cause in diagnosis(probe)[subject]
