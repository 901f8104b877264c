import subprocess

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import Image
from support.acting import RIG
from support.ros import Probe, fresh_namespace
from support.stage import Stage
from visualization_msgs.msg import MarkerArray

from ispace.graph.layout import full_graph
from ispace.graph.parameters import NODE_PARAMETERS
from ispace.graph.runner import Processes, command_of
from ispace.messages import read_points
from ispace.sim.studio import SIMULATED_CALIBRATION, TARGET
from ispace_guard.layout import NodeSpec
from ispace_vision.input.decoding import decode_message


@pytest.fixture(scope="module")
def stage():
    namespace = fresh_namespace()
    settings = {"calibration": SIMULATED_CALIBRATION, "console": True, "console_port": 0}
    graph = [
        *full_graph({"namespace": namespace, **settings}),
        NodeSpec("sim_robot", f"/{namespace}", {}),
    ]
    with Processes(graph), Probe(namespace) as probe:
        stage = Stage(probe)
        stage.wait_until_ready()
        yield stage


def test_nobody_watching_means_no_extra_subscriber(stage):
    node = stage.probe.node
    stage.probe.wait_for(lambda: {"console", "monitor"} <= set(node.get_node_names()), "the nodes")
    stage.probe.spin(1)
    for topic, takers in (
        ("left/image_raw", {"vision"}),
        ("ispace/postures", {"gestures", "probe"}),
    ):
        assert {each.node_name for each in node.get_subscriptions_info_by_topic(topic)} == takers
    sent = {
        name.rpartition("/")[2]
        for name, _ in node.get_publisher_names_and_types_by_node("console", node.get_namespace())
    }
    assert sent == {"stop", "rosout", "parameter_events"}


def test_diagnostics_give_rates_and_calibration_health(stage):
    messages = stage.probe.collect(DiagnosticArray, "/diagnostics")

    def figures():
        ours = [
            m.status[0] for m in messages if m.status[0].name.startswith(stage.node.get_namespace())
        ]
        good = [
            {pair.key: float(pair.value) for pair in s.values}
            for s in ours
            if s.level == DiagnosticStatus.OK
        ]
        return next(
            (
                each
                for each in good
                if each["calibration gap, mm"] and 12 < each["frame rate, Hz"] < 18
            ),
            None,
        )

    found = stage.probe.wait_for(figures, "sound diagnostics", 300)
    assert (found["skew, ms"], found["calibration gap, mm"] < 10, found["latency, ms"] > 0) == (
        0,
        True,
        True,
    )


def test_markers_and_the_debug_image_show_the_hand_the_ray_and_the_goal(stage):
    arrays, images = (
        stage.probe.collect(MarkerArray, "ispace/markers"),
        stage.probe.collect(Image, "ispace/debug_image", 1),
    )
    stage.probe.wait_for(lambda: arrays and images, "the monitor")
    stage.set_off(navigating=True)
    latest = lambda: {marker.ns: read_points(marker.points) for marker in arrays[-1].markers}  # noqa: E731
    markers = stage.probe.wait_for(
        lambda: {"ray", "goal"} <= latest().keys() and latest(), "the goal"
    )
    assert markers["hand"][0] == pytest.approx(RIG.scene.to_map(stage.actor.home), abs=0.05)
    assert markers["goal"][0] == pytest.approx([*TARGET, 0], abs=0.3)
    assert markers["ray"][1] == pytest.approx([*TARGET, 0], abs=0.6)
    picture = decode_message(images[-1])
    assert picture.shape == (524, 1280, 3)
    assert np.all(picture == (110, 235, 90), axis=2).sum() > 200  # the bones' green


@pytest.mark.parametrize("name", ["vision", "guard", "console"])
def test_every_parameter_is_described_and_fixed(stage, name):
    names = list(NODE_PARAMETERS[name])
    described = stage.probe.call(
        DescribeParameters, f"{name}/describe_parameters", names=names
    ).descriptors
    assert [each.name for each in described if each.description] == names
    assert any(each.floating_point_range for each in described)
    change = [Parameter(names[0], value="other").to_parameter_msg()]
    assert (
        not stage.probe.call(SetParameters, f"{name}/set_parameters", parameters=change)
        .results[0]
        .successful
    )


def test_a_node_refuses_a_bad_value():
    done = subprocess.run(
        command_of(NodeSpec("guard", "/", {"max_linear": 50})), capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (
        2,
        "Error: max_linear cannot be 50. It takes 0 to 2.\n",
    )
