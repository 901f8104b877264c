import subprocess

import cv2
import numpy as np
import pytest
from support.cli import COMMAND, ispace, refusal, replayed
from support.recordings import desk_frames
from support.ros import Probe, fresh_namespace

from ispace.files.media import writing_video
from ispace.nodes.conversions import read_postures
from ispace_msgs.msg import Postures


def live_postures(*arguments):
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
    return [read_postures(message).raised() for message in messages]


def test_a_bag_in_the_live_nodes_gives_what_replay_gives(desk, tmp_path):
    bag = tmp_path / "bag"
    offline = replayed(*desk, "--bag", bag)
    live = live_postures("--bag", bag)
    (bag / "bag.mcap").unlink()  # a gigabyte
    assert [each and each.name for each in live] == [result["posture"] for result in offline]
    for posture, result in zip(live, offline, strict=True):
        if posture:
            assert posture.hand.points == pytest.approx(np.array(result["points"]), abs=1e-3)


def test_the_camera_node_plays_videos_with_their_calibration(data, desk, tmp_path):
    frames = desk_frames(data, 60, 150)
    for side in (0, 1):
        with writing_video(tmp_path / f"{side}.mp4", 30) as write:
            for frame in frames:
                write(frame.images[side])
    live = live_postures("--camera", tmp_path / "0.mp4", "--camera", tmp_path / "1.mp4", *desk[2:])
    measured = [posture.name for posture in live if posture and posture.hand.measured]
    assert measured.count("point") > 0.9 * len(measured) > 10


def test_mistakes_get_one_message(tmp_path):
    assert "no such calibration" in refusal("live", "--calibration", tmp_path / "missing")
    arguments = ("--namespace", fresh_namespace(), "--camera", "/dev/video99")
    assert "camera /dev/video99 cannot be opened" in ispace("live", *arguments, code=2).stderr


def test_the_demo_fails_when_the_robot_does_not_do_as_told(tmp_path):
    backward = "{steps: [{posture: point, aim: not_down}], action: velocity, linear: -0.1}"
    (tmp_path / "gestures.yaml").write_text(f"gestures: {{drive: {backward}}}")
    done = ispace("demo", "--profile", tmp_path, cwd=tmp_path, code=1)
    assert "did not do as told" in done.stdout
    assert "moved at -0.10 m/s" in done.stderr
    assert cv2.VideoCapture(str(tmp_path / "demo.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 30
