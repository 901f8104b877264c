import shutil

import cv2
import numpy as np
import pytest

from ispace.files.calibration import read_calibration
from ispace.files.placement import read_placement, write_placement
from ispace_hand.errors import InputError


@pytest.fixture
def narrow(data, tmp_path):
    return shutil.copytree(
        data / "stereo_narrow/calibration", tmp_path / "rig", copy_function=shutil.copyfile
    )


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def baseline(path):
    return np.linalg.norm(read_calibration(path).rig.cameras[1].centre)


def test_ros_and_opencv_files_give_their_baselines(data):
    assert baseline(data / "stereo_narrow/calibration") == pytest.approx(0.12, abs=1e-3)
    assert baseline(data / "stereo_narrow/calibration/left.yaml") == pytest.approx(0.12, abs=1e-3)
    assert baseline(data / "stereo_desk/calibration") == pytest.approx(0.538, abs=1e-3)
    assert baseline(data / "stereo_desk/calibration/intrinsics.yml") == pytest.approx(
        0.538, abs=1e-3
    )


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
def test_one_file_from_opencv_loads(tmp_path, suffix):
    path = tmp_path / f"stereo.{suffix}"
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    matrix = np.array([[500.0, 0, 320], [0, 500, 240], [0, 0, 1]])
    for side in "12":
        storage.write(f"cameraMatrix{side}", matrix)
        storage.write(f"distCoeffs{side}", np.array([[0.1, 0, 0, 0]]))
    storage.write("R", np.eye(3))
    storage.write("T", np.array([[-0.1], [0], [0]]))
    storage.release()
    right = read_calibration(path).rig.cameras[1]
    assert right.centre == pytest.approx([0.1, 0, 0])
    assert right.distortion.tolist() == [0.1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("-98.77927988", "0", "no baseline"),
        ("-98.77927988", "-98779.27988", "millimetres"),
        ("[822.79041, 0, 318.47345, 0, 822", "[0, 0, 318.47345, 0, 822", "uncalibrated"),
        ("-98.77927988", ".nan", "12 finite numbers"),
        ("-98.77927988", "far", "list of numbers"),
        ("plumb_bob", "omni", "'omni' is not supported"),
        ("[1, 0, 0, 0, 1", "[5, 0, 0, 0, 1", "not a rotation"),
        ("camera_matrix", "other", "no CAMERAMATRIX"),
    ],
)
def test_a_calibration_that_cannot_be_right_is_named(narrow, old, new, cause):
    edit(narrow / "right.yaml", old, new)
    with pytest.raises(InputError, match=cause):
        read_calibration(narrow).rig.for_images([(640, 480)] * 2)


def test_exchanged_files_are_named(narrow):
    for old, new in (("left", "spare"), ("right", "left"), ("spare", "right")):
        (narrow / f"{old}.yaml").rename(narrow / f"{new}.yaml")
    with pytest.raises(InputError, match="swapped"):
        read_calibration(narrow)


def test_a_placement_gives_up_and_the_floor(narrow):
    (narrow / "placement.yaml").write_text("position: [1, 2, 1.5]\nroll_pitch_yaw: [0, 30, 90]")
    scene = read_calibration(narrow).rig.scene
    assert scene.map_frame == "map"
    assert scene.to_map(np.array([0, 0, 3.0])) == pytest.approx([1, 2 + 1.5 * 3**0.5, 0])
    write_placement(narrow / "again.txt", read_calibration(narrow).placement)
    assert read_placement(narrow / "again.txt").camera_to_map == pytest.approx(scene.camera_to_map)


def test_files_as_drivers_ship_them_load(data):
    folder = data / "calibrations"
    assert len(read_calibration(folder / "usb_cam").rig.cameras) == 1
    assert baseline(folder / "oak_d") == pytest.approx(0.291, abs=1e-3)
    odd = read_calibration(folder / "oak_d_14_coefficients").rig
    assert len(odd.cameras[0].distortion) == 8
    assert odd.cameras[0].rays(odd.cameras[0].project(np.array([[0.3, 0.2, 1]])))[
        0
    ] == pytest.approx([0.3, 0.2, 1], abs=1e-3)
