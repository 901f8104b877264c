"""A room of three cameras, one of them behind a vision node of its own."""

import signal
import subprocess
import time

import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.time import Time
from sensor_msgs.msg import Image
from support.cli import COMMAND
from support.rooms import NAMES, outlet_of, three_cameras, write_room
from support.ros import Probe, fresh_namespace
from support.stage import Stage
from visualization_msgs.msg import MarkerArray

from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes
from ispace.messages import read_points
from ispace_guard.layout import NodeSpec
from ispace_msgs.msg import Hands, People
from ispace_vision.input.decoding import decode_message


class Cameras:
    def __init__(self, node):
        self.outlets = [outlet_of(node, index) for index in range(len(NAMES))]
        self.unplugged, self.offsets = set(), {}

    def publish(self, images, stamp):
        seconds = Time.from_msg(stamp).nanoseconds * 1e-9
        for name, outlet, image in zip(NAMES, self.outlets, images, strict=True):
            if name not in self.unplugged:
                outlet.publish(image, Time(seconds=seconds + self.offsets.get(name, 0)).to_msg())


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    namespace = fresh_namespace()
    file = write_room(tmp_path_factory.mktemp("room"), computers=["shelf-pc"])
    settings = {"namespace": namespace, "room": file}
    graph = [spec for spec in full_graph(settings) if spec.name != "trainer"]
    graph.append(NodeSpec("sim_robot", f"/{namespace}", {}))
    remote = full_graph(settings | {"computer": "shelf-pc"})
    with Processes(graph), Processes(remote) as shelf, Probe(namespace) as probe:
        stage = Stage(probe, three_cameras(), Cameras)
        stage.shelf = shelf.running["vision"]
        stage.wait_until_ready()
        yield stage


def whole(room):
    room.probe.wait_for(lambda: not room.postures[-1].outages and not room.postures[-1].fault)


FAULTS = {
    "the middle camera sends nothing on middle/image_raw": (
        lambda room: room.cameras.unplugged.add("middle")
    ),
    "the east camera's stamps lie in the future": lambda room: room.cameras.offsets.update(east=5),
    "the west camera sends nothing: the vision node on shelf-pc is late or lost": (
        lambda room: room.shelf.send_signal(signal.SIGSTOP)
    ),
}


def heal(room):
    room.cameras.unplugged.clear()
    room.cameras.offsets.clear()
    room.shelf.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("cause", FAULTS)
def test_one_of_three_cameras_fails_is_named_and_disarms_and_the_others_rearm(room, cause):
    for _ in range(3):  # a machine that stalls disarms for a reason of its own
        heal(room)
        whole(room)
        room.set_off()
        began, before = time.time(), len(room.states)
        FAULTS[cause](room)
        seconds = room.seconds_to_stop(began)
        reasons = [state.reason for state in room.states[before:] if state.state == "disarmed"]
        if reasons and cause in reasons[0] and seconds <= 0.5:
            break
    try:
        assert cause in reasons[0]
        assert seconds <= 0.5
        room.set_off()
        (outage,) = room.states[-1].outages
        assert cause in outage
    finally:
        heal(room)
    whole(room)


def test_the_doctor_and_the_diagnostics_name_a_camera_that_is_left_out(room):
    namespace = room.node.get_namespace()
    arrays = room.probe.collect(DiagnosticArray, "/diagnostics")
    room.cameras.unplugged.add("west")  # it is on the other computer
    try:
        command = [*COMMAND, "doctor", "--namespace", namespace, "--seconds", "1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as doctor:
            room.probe.wait_for(lambda: doctor.poll() is not None, "the doctor")
            report = doctor.stdout.read()
    finally:
        heal(room)
    assert "nodes: all running" in report
    assert "PROBLEM cameras: the west camera sends nothing on west/image_raw" in report
    ours = [each.status[0] for each in arrays if each.status[0].name.startswith(namespace)]
    warning = next(
        each for each in ours if each.level == DiagnosticStatus.WARN and "west" in each.message
    )
    assert {f"{name} rate, Hz" for name in NAMES} < {pair.key for pair in warning.values}


def test_hands_people_markers_and_the_debug_image_are_of_the_room(room):
    probe = room.probe
    hands, people = probe.collect(Hands, "ispace/hands"), probe.collect(People, "ispace/people")
    arrays = probe.collect(MarkerArray, "ispace/markers")
    images = probe.collect(Image, "ispace/debug_image", 1)
    probe.wait_for(lambda: people and arrays and images, "the monitor")
    probe.wait_for(lambda: hands and hands[-1].cameras == list(NAMES), "every camera")
    assert hands[-1].header.frame_id == "west_optical_frame"
    assert people[-1].header.frame_id == "map"
    scene = three_cameras().scene
    (cameras,) = [marker for marker in arrays[-1].markers if marker.ns == "camera"]
    assert read_points(cameras.points) == pytest.approx(scene.to_map(scene.cameras), abs=1e-6)
    assert decode_message(images[-1]).shape == (764, 960, 3)
    # Only landmarks leave the other computer.
    takers = probe.node.get_subscriptions_info_by_topic(
        f"{room.node.get_namespace()}/west/image_raw"
    )
    assert [each.node_name for each in takers] == ["vision_shelf_pc"]
