import subprocess
from itertools import groupby, islice

import cv2
import numpy as np
import pytest
from support.cli import COMMAND, ispace, refusal, replayed
from support.recordings import desk_frames
from support.ros import Probe, fresh_namespace

from ispace.files.bag_writer import writing_bag
from ispace.files.media import Video, writing_video
from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes
from ispace.results import result_of
from ispace.ros.base import IspaceNode
from ispace.ros.cameras_out import CameraPublishers
from ispace.ros.conversions import read_postures
from ispace.sim.studio import stereo_rig
from ispace.sources import SourceOptions, moments
from ispace_gestures.commander import Decision
from ispace_gestures.engagement import State as Engagement
from ispace_hand.stamps import stamp_of
from ispace_msgs.msg import GuardStatus, Hands, Postures, State


def live_postures(*arguments):
    return [frame.raised() for frame in live_frames(*arguments)]


def live_frames(*arguments):
    namespace = fresh_namespace()
    with Probe(f"{namespace}/sim") as probe:
        messages = probe.collect(Postures, "ispace/postures")
        command = [*COMMAND, "live", "--namespace", namespace, *map(str, arguments)]
        with subprocess.Popen(command) as live:
            try:
                probe.wait_for(lambda: messages, "the first postures")
                topics = {name for name, _ in probe.node.get_topic_names_and_types()}
                probe.wait_for(lambda: live.poll() is not None, "the recording's end", 300)
            finally:
                live.terminate()
        probe.spin(0.2)
    assert live.returncode == 0
    assert f"/{namespace}/sim/cmd_vel" in topics
    assert not topics & {"/cmd_vel", f"/{namespace}/cmd_vel", f"/{namespace}/sim/recorded/cmd_vel"}
    return [read_postures(message) for message in messages]


@pytest.mark.slow
def test_a_bag_in_the_live_nodes_gives_what_replay_gives(desk, tmp_path):
    bag = tmp_path / "bag"
    offline = replayed(*desk, "--bag", bag)
    live = live_postures("--bag", bag)
    (bag / "bag.mcap").unlink()  # a gigabyte
    assert [each and each.name for each in live] == [result["posture"] for result in offline]
    for posture, result in zip(live, offline, strict=True):
        if posture:
            assert posture.hand.points == pytest.approx(np.array(result["points"]), abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["depth_sofa", "four_desk"])
def test_a_rooms_bag_in_the_live_nodes_gives_what_replay_gives(data, tmp_path, name):
    bag = tmp_path / "bag"
    with writing_bag(bag, "mcap") as writer:
        for moment in islice(moments([data / name], SourceOptions(finder="contour")), 20):
            writer.pictures(moment.room, moment.frame.rig, moment.pictures)
    offline, live = replayed(bag), live_frames("--bag", bag)
    (bag / "bag.mcap").unlink()
    assert any(frame.people and frame.postures for frame in live)
    for frame, result in zip(live, offline, strict=True):
        again = result_of(0, 0.0, frame, Decision(Engagement.DISARMED, "", 0))
        assert (again["people"], again["hands"]) == (result["people"], result["hands"])


@pytest.mark.slow
def test_a_room_of_files_plays_with_its_depth(data):
    frames = live_frames("--room", data / "depth_sofa" / "room.yaml")
    assert any(person.measured for frame in frames for person in frame.people)


def test_the_camera_node_plays_videos_with_their_calibration(data, desk, tmp_path):
    frames = desk_frames(data, 60, 150)
    for side in (0, 1):
        with writing_video(tmp_path / f"{side}.mp4", 30) as write:
            for frame in frames:
                write(frame.images[side])
    live = live_postures("--camera", tmp_path / "0.mp4", "--camera", tmp_path / "1.mp4", *desk[2:])
    measured = [posture.name for posture in live if posture and posture.hand.measured]
    assert measured.count("point") > 0.9 * len(measured) > 10


def test_real_video_arms_and_stops_in_the_live_nodes_as_in_replay(data, tmp_path):
    with writing_video(tmp_path / "arm.mp4", 15) as write:
        for name in ("victory", "thumb_up", "open_hand"):
            for _, image in list(Video(data / "webcam" / "a" / f"{name}.mp4"))[:20]:
                write(image)
    offline = replayed(tmp_path / "arm.mp4", "--bag", tmp_path / "bag")
    changes = [next(rows) for _, rows in groupby(offline, lambda row: row["armed"])][1:]
    expected = [(row["armed"], row["reason"], pytest.approx(row["t"], abs=0.07)) for row in changes]
    assert [row["gesture"] for row in changes] == ["arm", "stop"]

    def live_changes():
        namespace = fresh_namespace()
        with Probe(f"{namespace}/sim") as probe:
            states = probe.collect(State, "ispace/state")
            guard = probe.collect(GuardStatus, "ispace/guard")
            command = [*COMMAND, "live", "--namespace", namespace, "--bag", tmp_path / "bag"]
            with subprocess.Popen(command) as live:
                probe.wait_for(lambda: live.poll() is not None, "the recording's end", 300)
        if "armed" not in {status.state for status in guard}:
            return []
        firsts = [next(each) for _, each in groupby(states, lambda state: state.state)][1:]
        return [(each.state == "armed", each.reason, stamp_of(each)) for each in firsts]

    assert any(live_changes() == expected for _ in range(3))  # a machine that stalls disarms


@pytest.mark.parametrize("sign", ["its calibration", "its topic", "the left camera_info"])
def test_a_right_camera_that_never_starts_is_a_fault(data, sign):
    settings = {
        "its calibration": {"calibration": data / "stereo_narrow" / "calibration"},
        "its topic": {"right_image": "second/image_raw"},
    }.get(sign, {})
    namespace = fresh_namespace()
    graph = full_graph({"namespace": namespace, "finder": "contour", **settings})
    with Processes(graph[:2]), Probe(namespace) as probe:
        node = IspaceNode("camera_driver", namespace=namespace)
        rig = None if settings else stereo_rig((64, 48), meeting_at=1)
        camera = CameraPublishers(node, ["left/image_raw"], rig)
        hands = probe.collect(Hands, "ispace/hands")
        rng = np.random.default_rng(0)
        probe.node.create_timer(
            0.05,
            lambda: camera.publish(
                [rng.integers(0, 255, (48, 64, 3), np.uint8)], node.get_clock().now().to_msg()
            ),
        )
        probe.wait_for(lambda: hands and hands[-1].cameras and hands[-1].fault, "a fault")
        node.destroy_node()
    assert "the right camera sends nothing" in hands[-1].fault


def test_mistakes_get_one_message(tmp_path):
    assert "no such calibration" in refusal("live", "--calibration", tmp_path / "missing")
    arguments = ("--namespace", fresh_namespace(), "--camera", "/dev/video99")
    assert "camera /dev/video99 cannot be opened" in ispace("live", *arguments, code=2).stderr


@pytest.mark.slow
def test_the_demo_fails_when_the_robot_does_not_do_as_told(tmp_path):
    backward = "{steps: [{posture: point, aim: not_down}], action: velocity, linear: -0.1}"
    (tmp_path / "gestures.yaml").write_text(f"gestures: {{drive: {backward}}}")
    done = ispace("demo", "--profile", tmp_path, cwd=tmp_path, code=1)
    assert "did not do as told" in done.stdout
    assert "moved at -0.10 m/s" in done.stderr
    assert cv2.VideoCapture(str(tmp_path / "demo.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 30
