"""No output costs the user a file: by its name, on a full disk, or when the command is ended."""

import os
import signal
import subprocess
import time

import cv2
import numpy as np
import pytest
from support.acting import acted
from support.cli import COMMAND, contents, ispace, refusal, room_for
from support.recordings import write_odd_dataset, write_track

from ispace.files.media import writing_video
from ispace.files.tracks import read_track
from ispace.files.weights import read_weights
from ispace.profile import Profile
from ispace.sim.performance import Cue
from ispace.sources import SourceOptions
from ispace.training import versions
from ispace.training.datasets import load_dataset
from ispace_fuzzy.weights import model_id
from ispace_hand.errors import InputError


@pytest.mark.parametrize(
    "command",
    [
        "replay hands_bag --output hands_bag/hands_bag.mcap",
        "replay hands_bag --bag hands_bag/copy",
        "replay hands_bag/metadata.yaml --output hands_bag/hands_bag.mcap",
        "replay hands_bag/hands_bag.mcap --output hands_bag/metadata.yaml",
        "replay lone.mcap --output placement.yaml",
        "replay hands_bag --output hard_link",
        "replay hands_bag --output soft_link/hands_bag.mcap",
        "replay drive.csv --calibration calibration --output calibration/left.yaml",
        "replay drive.csv --calibration calibration/left.yaml --output calibration/right.yaml",
        "replay drive.csv --calibration calibration/left.yaml --output calibration/placement.yaml",
        "replay drive.csv --calibration linked --output calibration/left.yaml",
        "replay drive.csv --output profile/gestures.yaml",
        "replay drive.csv --output profile/weights-history/00001.npz",
        "replay drive.csv --bag out --output out/r.jsonl",
        "replay images_bag --bag out --video out/seen.mp4",
        "replay drive.csv --output out --bag out/bag",
        "train --output profile/weights.npz",
        "train --output profile/recordings/20270104-150351-2a57b9.csv",
        "train set --output set/odd.csv",
        "evaluate set --picture set/picture.png",
        "evaluate set --weights weights.png --picture weights.png",
        "compare set --splits 1 --plot set/picture.png",
        "record point hands_bag --output hands_bag/new.mcap",
    ],
)
def test_an_output_in_or_over_another_path_is_refused(stored, command):
    os.link(stored / "hands_bag/hands_bag.mcap", stored / "hard_link")
    (stored / "soft_link").symlink_to("hands_bag")
    (stored / "lone.mcap").write_bytes((stored / "hard_link").read_bytes())
    (stored / "weights.png").write_bytes((stored / "profile/weights.npz").read_bytes())
    (stored / "linked").mkdir()
    (stored / "linked/left.yaml").symlink_to("../calibration/left.yaml")
    (stored / "set").mkdir()
    write_odd_dataset(stored / "set/odd.csv", each=1)
    before = contents(stored)
    message = refusal(*command.split(), "--profile", "profile", cwd=stored)
    assert "named twice" in message or "lies inside" in message
    assert contents(stored) == before


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("replay drive.csv --output", "earlier.jsonl"),
        ("replay images_bag --video", "earlier.mp4"),
        ("replay images_bag --video", "earlier.avi"),
        ("replay images_bag --output /dev/null --bag", "new/bag"),
        ("replay images_bag --storage sqlite3 --bag", "new/bag"),
        ("evaluate odd.csv --picture", "earlier.png"),
        pytest.param("compare odd.csv --splits 1 --plot", "earlier.png", marks=pytest.mark.slow),
        pytest.param("train odd.csv --distance 1 --output", "earlier.npz", marks=pytest.mark.slow),
        ("weights --use paper --profile", "profile"),
        ("weights --use paper --profile", "new"),
        ("weights --roll-back --profile", "profile"),
        ("teach call call.csv --replace --profile", "profile"),
        ("teach --gesture spin --remove --profile", "profile"),
        ("record point drive.csv --output", "new/point.csv"),
        ("calibrate chessboard --square 0.025 --output", "new"),
    ],
)
def test_a_full_disk_gets_one_message_and_changes_nothing(stored, data, command, output):
    import matplotlib.font_manager  # noqa: F401  (its cache must not be made on the full disk)

    if output.startswith("earlier"):
        (stored / output).write_text("earlier")
    write_odd_dataset(stored / "odd.csv")
    write_track(stored / "call.csv", acted([Cue("call")]))
    (stored / "chessboard").symlink_to(data / "chessboard")
    (stored / "profile/.lock").touch()
    before = contents(stored)
    room = 5000 if command.startswith("replay") else 50
    message = refusal(*command.split(), output, cwd=stored, **room_for(room))
    assert message.startswith(f"Error: {output}")
    assert "cannot be written" in message
    assert contents(stored) == before


@pytest.mark.parametrize("command", ["replay drive.csv --bag bag", "postures", "weights", "--help"])
def test_a_full_standard_output_is_named(stored, command):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        arguments = [*COMMAND, *command.split()]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True, cwd=stored)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: the standard output cannot be written: No space")
    assert done.stderr.count("\n") == 1


def test_output_to_the_standard_output_adds_to_a_log(stored):
    log = stored / "log"
    log.write_text("earlier\n")
    with log.open("a") as file:
        command = [*COMMAND, "replay", "drive.csv", "--output", "/dev/stdout"]
        subprocess.run(command, stdout=file, cwd=stored, check=True)
    assert log.read_text().startswith('earlier\n{"frame": 0')


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "cache").touch()
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "ISPACE_MODELS": ""}
    assert "cannot be written" in ispace("fetch-models", code=2, env=environment).stderr


def test_a_video_with_no_image_leaves_the_earlier_one(tmp_path):
    video = tmp_path / "demo.mp4"
    with writing_video(video, 10) as write:
        write(np.zeros((64, 64, 3), np.uint8))
    with writing_video(video, 10):
        pass
    assert cv2.VideoCapture(str(video)).read()[0]
    assert list(tmp_path.iterdir()) == [video]


@pytest.mark.parametrize("kind", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft(desk, tmp_path, kind):
    (tmp_path / "out.jsonl").write_text("earlier")
    before = contents(tmp_path)
    outputs = ["--output", "out.jsonl", "--video", "seen.mp4", "--bag", "new/bag"]
    with subprocess.Popen(
        [*COMMAND, "replay", *desk, *outputs],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(kind, signal.SIG_DFL),  # the tests may run under nohup
    ) as replay:
        while replay.poll() is None and not any(f.stat().st_size for f in tmp_path.rglob("*.mcap")):
            time.sleep(0.02)
        replay.send_signal(kind)
    assert replay.returncode == -kind
    assert contents(tmp_path) == before


def test_replaced_files_keep_their_mode(stored):
    files = [
        stored / name for name in ("drive.jsonl", "profile/gestures.yaml", "profile/weights.npz")
    ]
    for file in files:
        file.chmod(0o640)
    for command in (
        "replay drive.csv --output drive.jsonl",
        "teach --gesture spin --remove",
        "weights --roll-back",
        "weights --use paper",
    ):
        ispace(*command.split(), "--profile", "profile", cwd=stored)
    files += (stored / "profile/weights-history").iterdir()
    assert {file.stat().st_mode & 0o777 for file in files} == {0o640}


def test_a_roll_back_overwrites_no_kept_weights(stored):
    profile = Profile(stored / "profile")
    kept = profile.weights_history / "undone-2.npz"
    kept.write_text("kept")
    present = model_id(profile.network())
    versions.roll_back(profile)
    assert kept.read_text() == "kept"
    assert model_id(read_weights(kept.with_stem("undone-3"))) == present


def test_a_roll_back_to_damaged_weights_is_refused(stored):
    profile = Profile(stored / "profile")
    (profile.weights_history / "00001.npz").write_text("damaged")
    present = profile.weights_file.read_bytes()
    with pytest.raises(InputError, match=r"00001\.npz is damaged"):
        versions.roll_back(profile)
    assert profile.weights_file.read_bytes() == present


def test_a_recording_on_a_full_disk_keeps_its_whole_rows(stored):
    message = refusal(
        "record", "point", "drive.csv", "--output", "new.csv", cwd=stored, **room_for(3000)
    )
    rows = list(read_track(stored / "new.csv"))
    assert f"The {len(rows)} hands before that are kept" in message
    assert (stored / "new.csv").read_text().endswith(",point,,1\n")


def test_a_recording_that_was_cut_anywhere_blocks_no_dataset(tmp_path):
    frames = acted([Cue("fist")])[:2]
    write_track(tmp_path / "whole.csv", frames, "fist", "zoë")
    cut = write_track(tmp_path / "cut.csv", frames, "fist", "zoë")
    whole = cut.read_bytes()
    for size in range(len(whole)):
        cut.write_bytes(whole[:size])
        hands = load_dataset([tmp_path], SourceOptions(), ["fist"])
        assert len(hands) == 2 + whole[:size].count("zoë,".encode())
        assert set(hands.groups) == {"zoë"}
