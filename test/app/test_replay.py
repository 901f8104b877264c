import csv
import json
import shutil

import cv2
import numpy as np
import pytest
import yaml
from support.acting import ARM, acted
from support.cli import ispace, refusal, replayed
from support.recordings import write_track

from ispace.files.bags import Bag
from ispace.sim.performance import Cue

KEYS = "frame t points posture degree gesture movement armed reason linear angular goal".split()  # noqa: SIM905
KEYS += ["people", "hands", "operator", "robot"]


@pytest.fixture(scope="module")
def desk_output(desk):
    return ispace("replay", *desk).stdout


@pytest.fixture
def track(tmp_path):
    cues = [*ARM, Cue("point", 1.2), Cue("open_hand"), Cue(None)]
    return write_track(tmp_path / "track.csv", acted(cues))


def test_the_real_clip_is_named_right_and_never_arms(data, desk_output):
    results = [json.loads(line) for line in desk_output.splitlines()]
    with (data / "stereo_desk/labels.csv").open() as file:
        right = [
            results[frame]["posture"] == row["posture"]
            for row in csv.DictReader(file)
            for frame in range(int(row["first_frame"]), int(row["last_frame"]) + 1)
        ]
    assert [result["frame"] for result in results] == list(range(378))
    assert list(results[0]) == KEYS
    assert sum(result["points"] is not None for result in results) >= 355
    assert np.mean(right) >= 0.97
    assert not any(result["armed"] or result["linear"] or result["angular"] for result in results)


def test_a_second_run_is_identical(desk, desk_output):
    assert ispace("replay", *desk).stdout == desk_output


def test_one_camera_works_with_no_calibration(desk):
    postures = [result["posture"] for result in replayed(desk[0])]
    assert postures[28:211].count("point") > 0.85 * 183


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_written_bag_replays_the_same_and_holds_no_command(short_desk, tmp_path, storage):
    copy, video = tmp_path / "copy", tmp_path / "seen.mp4"
    first = replayed(short_desk, "--bag", copy, "--storage", storage, "--video", video)
    assert replayed(copy) == first
    assert {"point", "open_hand", "fist"} <= {result["posture"] for result in first}
    inputs = {
        f"/{side}/{name}" for side in ("left", "right") for name in ("image_raw", "camera_info")
    }
    with Bag(copy) as bag:
        assert set(bag.types) == inputs | {"/recorded/result", "/recorded/cmd_vel"}
        assert [json.loads(each[2].data) for each in bag.messages(["/recorded/result"])] == first
    metadata = yaml.safe_load((copy / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert (metadata["version"], metadata["storage_identifier"]) == (8, storage)
    assert cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FRAME_COUNT) == 60
    shutil.rmtree(copy)


def test_a_track_arms_drives_and_stops(track, tmp_path):
    results = replayed(track, "--bag", tmp_path / "bag")
    assert [result["gesture"] for result in results if result["gesture"]] == [
        "arm",
        "drive",
        "stop",
    ]
    assert max(result["linear"] for result in results) == 0.2
    assert (results[-1]["posture"], results[-1]["points"], results[-1]["armed"]) == (
        None,
        None,
        False,
    )
    assert replayed(tmp_path / "bag") == results


def test_expect_passes_on_the_same_and_shows_the_first_difference(track, tmp_path):
    expected = tmp_path / "expected.jsonl"
    assert ispace("replay", track, "--output", expected).stdout == ""
    ispace("replay", track, "--expect", expected)

    (tmp_path / "gestures.yaml").write_text("limits: {linear: 0.1}")
    changed = ispace("replay", track, "--expect", expected, "--profile", tmp_path, code=1)
    assert "linear is 0.1, and 0.1333 was expected" in changed.stderr

    lines = expected.read_text().splitlines()
    for text, difference in (
        (
            [*lines[:3], lines[3].replace('"victory"', '"fist"'), *lines[4:]],
            "frame 3 (t = 0.1 s): posture",
        ),
        (lines[:-1], "the expected results end before it"),
        ([*lines, lines[-1]], "more were expected"),
    ):
        expected.write_text("\n".join(text))
        assert difference in ispace("replay", track, "--expect", expected, code=1).stderr


def test_mistakes_get_one_message(desk, data, track, tmp_path):
    (tmp_path / "noise.mp4").write_bytes(b"not a video")
    assert "No such file" in refusal("replay", tmp_path / "missing.mp4")
    assert "not a video" in refusal("replay", tmp_path / "noise.mp4")
    assert "need a stereo calibration" in refusal("replay", *desk[:2])
    assert "one bag or track" in refusal("replay", track, track)
    assert "named twice" in refusal("replay", track, "--output", track)
    assert "exists already" in refusal("replay", track, "--bag", tmp_path)
    assert "line 1 is not a line of `replay`" in refusal("replay", track, "--expect", track)
    for storage in ("mcap", "sqlite3"):
        message = refusal("replay", data / "bags_without_images" / storage / "talker")
        assert "no camera images" in message
        assert "/topic (std_msgs/msg/String)" in message


def test_a_failed_replay_leaves_the_earlier_output(track, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    track.write_text(track.read_text() + "9,oops\n")
    assert "column wrist_x: 'oops'" in refusal("replay", track, "--output", output)
    assert output.read_text() == "earlier"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["out.jsonl", "track.csv"]


def test_identify_answers_for_the_good_photos_beside_a_bad_one(data, tmp_path):
    photo = sorted((data / "photos/hagrid/victory").glob("*.jpg"))[0]
    cv2.imwrite(str(tmp_path / "blank.png"), np.full((90, 90, 3), 200, np.uint8))
    (tmp_path / "broken.jpg").write_bytes(b"broken")
    done = ispace("identify", tmp_path, photo, code=2)
    blank, hand = (line.split("\t") for line in done.stdout.splitlines())
    assert blank == [str(tmp_path / "blank.png"), "none", "0.00"]
    assert hand[:2] == [str(photo), "victory"]
    assert float(hand[2]) > 0.6
    assert "broken.jpg: it is not a picture" in done.stderr
