"""What the user wrote takes effect, or is refused by name. Our own edits keep the rest of it."""

import cv2
import numpy as np
import pytest
from support.acting import RIG, acted
from support.cli import contents, ispace, refusal
from support.recordings import write_bag

from ispace.files.calibration import read_calibration, write_calibration
from ispace.files.placement import write_placement
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.performance import Cue
from ispace.sources import SourceOptions, moments
from ispace.training.gesture_teaching import forget_gesture, teach_gesture
from ispace_hand.errors import InputError
from ispace_vision.geometry.camera_info import infos_from_rig, rig_from_infos
from ispace_vision.input.frames import Frame


@pytest.mark.parametrize(
    "command",
    [
        "replay drive.csv",
        "postures",
        "weights",
        "weights --roll-back",
        "train",
        "evaluate profile/recordings",
        "teach --list",
        "teach spin --gesture --remove",
        "teach call drive.csv",
        "record point drive.csv",
        "weights --use paper",
    ],
)
def test_a_mistyped_profile_is_refused(stored, command):
    before = contents(stored)
    assert "no profile porfile" in refusal(*command.split(), "--profile", "porfile", cwd=stored)
    assert contents(stored) == before


def test_a_command_that_stores_starts_a_profile_unless_it_fails(stored):
    for command, name in (("record point drive.csv", "profile2"), ("weights --use paper", "a/b")):
        done = ispace(*command.split(), "--profile", name, cwd=stored)
        assert f"Started a new profile in {name}" in done.stderr
        ispace("postures", "--profile", name, cwd=stored)
    assert "built in" in refusal("teach", "fist", "drive.csv", "--profile", "other", cwd=stored)
    assert not (stored / "other").exists()


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(
            ("gestures.yaml", typed)
            for typed in (
                *("gestures.yml", "Gestures.yaml", "GESTURES.YAML", "gestures", "gesture.yaml"),
                *("gestrues.yaml", "gestures.ymal", "gestures.yaml.txt", "gestures.yaml.yaml"),
                *("gestures.yaml ", ".gestures.yaml", "gestures (1).yaml", "my_gestures.yaml"),
            )
        ),
        ("postures.yaml", "posture.yml"),
        ("taught.json", "Taught.json"),
        ("weights.npz", "weights.npz.npz"),
    ],
)
def test_a_misnamed_file_of_a_profile_is_refused(stored, name, typed):
    profile = Profile(stored / "profile")
    (profile.folder / name).rename(profile.folder / typed)
    with pytest.raises(InputError) as error:
        Pipeline(profile)
    assert f"{typed} would not be read, because the name must be {name}" in str(error.value)


def test_backups_may_lie_beside_a_file_and_a_twin_may_not(stored):
    profile = Profile(stored / "profile")
    for name in (
        *("gestures.yaml.bak", "gestures.yaml~", ".gestures.yaml.swp", "._gestures.yaml"),
        *("gestures_old.yaml", "gestures.png", "weights2.npz", "features.yaml"),
    ):
        (profile.folder / name).touch()
    assert Pipeline(profile) and profile.gesturebase().limits.linear == 0.12
    (profile.folder / "gestures.yml").touch()
    with pytest.raises(InputError, match=r"gestures\.yml"):
        profile.gesturebase()


@pytest.mark.parametrize("name", ["profile/gestures.yaml", "calibration/placement.yaml"])
def test_a_broken_link_is_refused(stored, name):
    (stored / name).unlink()
    (stored / name).symlink_to("moved.yaml")
    with pytest.raises(InputError, match=f"{name}: No such file"):
        Profile(stored / "profile").gesturebase()
        read_calibration(stored / "calibration")


@pytest.mark.parametrize(
    "typed", ["Placement.yaml", "placement.yml", "placment.yaml", "placement.yaml.txt", "rig.yaml"]
)
def test_a_misnamed_placement_is_refused(stored, typed):
    (stored / "calibration/placement.yaml").rename(stored / "calibration" / typed)
    with pytest.raises(InputError, match=typed):
        read_calibration(stored / "calibration")


def test_an_empty_placement_is_refused(stored):
    (stored / "calibration/placement.yaml").write_text("")
    with pytest.raises(InputError, match=r"placement\.yaml is empty"):
        read_calibration(stored / "calibration")


def test_a_heading_with_a_leading_zero_is_decimal(tmp_path):
    (tmp_path / "placement.yaml").write_text("roll_pitch_yaw: [0, 0, 045]")
    ahead = read_calibration(tmp_path).placement.camera_to_map[:3, 2]
    assert ahead == pytest.approx([0.5**0.5, 0.5**0.5, 0])


def test_a_misnamed_placement_beside_a_bag_is_refused(stored):
    (stored / "images_bag/placement.yaml").rename(stored / "images_bag/Placement.yaml")
    assert "Placement.yaml" in refusal("replay", stored / "images_bag")


@pytest.mark.parametrize("named", ["", "left.yaml"])
@pytest.mark.parametrize("side", ["left.yaml", "right.yaml"])
@pytest.mark.parametrize("text", ["", "image_width: 640\n"])
def test_half_a_stereo_calibration_is_refused(stored, named, side, text):
    (stored / "calibration" / side).write_text(text)
    with pytest.raises(InputError, match=f"{side} (is empty|has no projection_matrix)"):
        read_calibration(stored / "calibration" / named)


@pytest.mark.parametrize("typed", ["Right.yaml", "right.yml", "right.yaml.txt", "rigth.yaml"])
def test_a_misnamed_right_camera_is_read_or_refused(stored, typed):
    (stored / "calibration/right.yaml").rename(stored / "calibration" / typed)
    try:
        assert len(read_calibration(stored / "calibration/left.yaml").rig.cameras) == 2
    except InputError as error:
        assert typed in str(error)


@pytest.fixture
def floor(data, stored):
    """The arguments that measure the stored rig's pose from a photo of a board."""
    photo = sorted((data / "chessboard").glob("left*"))[0]
    return ["calibrate", photo, "--floor", "--square", 0.1, "--output", stored / "calibration"]


def test_measuring_the_floor_leaves_a_robots_placement_alone(stored, floor):
    (stored / "calibration/placement.yaml").write_text("mount: robot\nroll_pitch_yaw: [0, 0, 180]")
    before = contents(stored)
    assert "placement.yaml says `mount: robot`" in refusal(*floor)
    assert contents(stored) == before


def test_measuring_the_floor_changes_only_the_pose_and_keeps_the_old_one(stored, floor):
    file = stored / "calibration/placement.yaml"
    text = "# The shelf.\nframe: lab  # of the map\nroll_pitch_yaw: [0, 5, 0]  # guessed\n"
    file.write_text(text)
    assert "placement.yaml.1.bak" in ispace(*floor).stdout
    assert file.with_name("placement.yaml.1.bak").read_text() == text
    assert file.read_text().startswith("# The shelf.\nframe: lab  # of the map\n")
    assert "]  # guessed\n" in file.read_text()
    assert read_calibration(file.parent).placement.map_frame == "lab"


def test_rectifying_moves_no_point_in_the_room(tmp_path):
    write_calibration(tmp_path, RIG)
    write_placement(tmp_path / "placement.yaml", RIG.placement)
    infos = infos_from_rig(RIG)
    point = np.array([0.1, 0.2, 1.5])
    pixels = [
        cv2.undistortPoints(
            camera.project(point[None]),
            camera.matrix,
            camera.distortion,
            R=np.reshape(info.r, (3, 3)),
            P=np.reshape(info.p, (3, 4)),
        )[0]
        for camera, info in zip(RIG.cameras, infos, strict=True)
    ]
    from_topics = rig_from_infos(infos, RIG.placement, rectified=True)
    blank = np.zeros((*infos[0].size[::-1], 3), np.uint8)
    write_bag(tmp_path / "bag", [Frame(0, (blank, blank), from_topics)])
    (moment,) = moments([tmp_path / "bag"], SourceOptions(finder="contour"))
    for rig in (from_topics, read_calibration(tmp_path, rectified=True).rig, moment.frame.rig):
        left, right = (each.rays(at)[0] for each, at in zip(rig.cameras, pixels, strict=True))
        depths = np.linalg.lstsq(np.column_stack([left, -right]), rig.cameras[1].centre, None)[0]
        assert rig.scene.to_map(depths[0] * left) == pytest.approx(
            RIG.scene.to_map(point), abs=1e-3
        )


BLOCK = """\
# 1
gestures:  # 2
    # 3
    Spin:  # 4
        steps:
        # 5
        - {posture: fist, hold: 0.5}  # 6
        - posture: three
        action: event  # 7

    # 8
    'a # b':
        steps: [{movement: v}]  # 9
# 10
limits: {linear: 0.1}  # 11
"""
BRACES = """\
gestures: {  # 1
  spin: {steps: [  # 2
    {posture: fist}]},  # 3
  other: {steps: [{movement: v}]}}  # 4
"""


def comments(text):
    return [
        line.rpartition("# ")[2]
        for line in text.splitlines()
        if line[-1:].isdigit() and "# " in line
    ]


@pytest.mark.parametrize(
    "text",
    [
        BLOCK,
        BLOCK.replace("\n", "\r\n"),
        BRACES,
        "# 1\n# 2",
        "gestures:  # 1\n# 2\nlimits: {linear: 0.1}",
        "gestures: {}  # 1\n",
        '{"limits": {"linear": 0.1}}  # 1',
        "gestures:\n  spin:\n    steps: [{posture: fist}]\n\n# 1\nlimits: {linear: 0.1}\n",
    ],
)
def test_teaching_and_removing_keep_every_comment_and_entry(tmp_path, text):
    profile = Profile(tmp_path)
    profile.gestures_file.write_bytes(text.encode())
    before = profile.gesturebase()
    others = {name: each for name, each in before.active.items() if name != "spin"}
    if "spin" in before.active:
        forget_gesture(profile, "spin")
        assert comments(profile.gestures_file.read_text()) == comments(text)
        profile.gestures_file.write_bytes(text.encode())
    teach_gesture(profile, "spin", acted([Cue("fist"), Cue("thumb_up")]), {}, replace=True)
    assert profile.gesturebase().active["spin"].steps[1].posture == "thumb_up"
    assert comments(profile.gestures_file.read_text()) == comments(text)
    forget_gesture(profile, "spin")
    assert comments(profile.gestures_file.read_text()) == comments(text)
    assert profile.gesturebase().active == others
    assert profile.gesturebase().limits == before.limits


def test_an_entry_that_another_shares_is_not_removed(tmp_path):
    profile = Profile(tmp_path)
    text = "gestures: {a: {steps: [&x {posture: fist}]}, b: {steps: [{movement: v}, *x]}}"
    profile.gestures_file.write_text(text)
    with pytest.raises(InputError, match="by hand"):
        forget_gesture(profile, "a")
    assert profile.gestures_file.read_text() == text
