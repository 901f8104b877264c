import re

import cv2
import numpy as np
import pytest
import yaml
from support.cli import ispace, refusal

from ispace.files.calibration import read_calibration, write_calibration
from ispace.files.media import writing_video
from ispace.files.placement import read_placement
from ispace.sim.figure import turned
from ispace.sim.studio import stereo_rig
from ispace_vision.geometry.chessboard import Board, calibrate

BOARD = Board(9, 6, 0.1)


def test_the_real_pairs_calibrate_into_files_that_ros_reads(data, tmp_path):
    arguments = ("calibrate", data / "chessboard", "--square", 0.025, "--output", tmp_path)
    assert float(re.search(r"stereo error: ([\d.]+) px", ispace(*arguments).stdout)[1]) < 0.5
    assert read_calibration(tmp_path).rig.cameras[1].centre == pytest.approx(
        [0.083, 0, 0], abs=0.003
    )
    right = yaml.safe_load((tmp_path / "right.yaml").read_text())
    assert (right["camera_name"], right["distortion_model"]) == ("right", "plumb_bob")
    assert right["projection_matrix"]["data"][3] == pytest.approx(-0.083 * 535, rel=0.03)
    assert "holds a calibration already" in refusal(*arguments)


def test_videos_calibrate_too(data, tmp_path):
    for side in ("left", "right"):
        with writing_video(tmp_path / f"{side}.mp4", 4) as write:
            for photo in sorted((data / "chessboard").glob(f"{side}*")):
                write(cv2.imread(str(photo)))
                write(cv2.imread(str(photo)))
    ispace("calibrate", "left.mp4", "right.mp4", "--square", 0.025, cwd=tmp_path)
    assert read_calibration(tmp_path / "calibration").rig.cameras[1].centre[0] == pytest.approx(
        0.083, abs=0.003
    )


def test_a_board_numbered_from_the_other_end_by_one_camera_does_no_harm():
    rig, rng, views = stereo_rig(baseline=2, meeting_at=3), np.random.default_rng(0), []
    for index in range(10):
        points = BOARD.points @ turned(*rng.normal(0, 20, 3)).T + rng.normal((0, 0, 3), 0.2)
        left, right = (camera.project(points).astype(np.float32) for camera in rig.cameras)
        views.append([left, right[::-1].copy() if index % 3 else right])
    found, errors = calibrate(BOARD, views, [(640, 480)] * 2)
    assert max(errors) < 0.01
    assert found.cameras[1].centre == pytest.approx(rig.cameras[1].centre, abs=0.01)


def test_a_board_on_the_floor_gives_the_rigs_pose(tmp_path):
    rig = stereo_rig((1280, 960))
    write_calibration(tmp_path, rig)
    (tmp_path / "true.txt").write_text("position: [-1.6, 0.3, 1.5]\nroll_pitch_yaw: [3, 40, -8]")
    true = read_placement(tmp_path / "true.txt").camera_to_map
    image = np.full((960, 1280, 3), 230, np.uint8)
    for column, row in np.argwhere(np.indices((10, 7)).sum(axis=0) % 2):
        square = 0.1 * (
            np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) + np.array([column - 5, row - 3.5])
        )
        seen = np.column_stack([square, np.zeros(4), np.ones(4)]) @ np.linalg.inv(true).T
        pixels = np.rint(16 * rig.cameras[0].project(seen[:, :3])).astype(np.int32)
        cv2.fillConvexPoly(image, pixels, (20, 20, 20), cv2.LINE_AA, 4)
    cv2.imwrite(str(tmp_path / "floor.png"), cv2.GaussianBlur(image, (0, 0), 1.2))
    ispace(
        "calibrate",
        tmp_path / "floor.png",
        "--floor",
        "--square",
        0.1,
        "--at",
        2,
        0,
        0,
        "--output",
        tmp_path,
    )
    true[0, 3] += 2
    assert read_calibration(tmp_path).placement.camera_to_map == pytest.approx(true, abs=0.02)


def test_mistakes_are_named(data, tmp_path):
    photos, output = data / "chessboard", ("--output", tmp_path)
    assert "25 mm is 0.025" in refusal("calibrate", photos, "--square", 25, *output)
    few = sorted(photos.glob("*0[12].jpg"))
    assert "seen in 2 different views" in refusal("calibrate", *few, "--square", 0.025, *output)
    assert "Give pairs" in refusal("calibrate", *few[:3], "--square", 0.025, *output)
