"""Room files, and rooms as recordings."""

import shutil
from itertools import islice

import cv2
import numpy as np
import pytest
import yaml
from support.cli import ispace, refusal, replayed
from support.recordings import desk_frames

from ispace.files.bag_writer import writing_bag
from ispace.files.bags import Bag
from ispace.files.media import Video, writing_video
from ispace.files.rooms import pair_room, read_room
from ispace.graph.layout import full_graph
from ispace.sources import SourceOptions, moments
from ispace_hand.errors import InputError
from ispace_vision.input.room import Medium

POSE = "position: [0, {}, 2], orientation: [0.5, -0.5, 0.5, -0.5]"
A, B = f"a: {{source: /a/image, {POSE.format(0)}}}", f"b: {{source: /b/image, {POSE.format(1)}}}"
QUICK = ("--finder", "contour")


def room_file(folder, text):
    (folder / "room.yaml").write_text(text)
    return folder / "room.yaml"


def shortened(source, folder, frames, scale=0.5):
    """A copy of a room of videos, with so many frames of each camera."""
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.mp4"))
    folder.chmod(0o755)
    for name, count in frames.items():
        video = Video(source / f"{name}.mp4")
        with writing_video(folder / f"{name}.mp4", 30) as write:
            for _, image in islice(video, count):
                write(cv2.resize(image, None, fx=scale, fy=scale))
    return folder / "room.yaml"


@pytest.fixture(scope="module")
def sofa(data, tmp_path_factory):
    """The first frames of the real depth camera, numbered so that 10 sorts before 8 as text."""
    folder = tmp_path_factory.mktemp("sofa")
    for kind in ("colour", "depth"):
        (folder / kind).mkdir()
        for number, file in enumerate(sorted((data / "depth_sofa" / kind).iterdir())[:4], start=8):
            shutil.copyfile(file, folder / kind / f"{number}{file.suffix}")
    for name in ("camera.yaml", "room.yaml"):
        shutil.copyfile(data / "depth_sofa" / name, folder / name)
    return folder


def test_poses_are_those_of_the_file(data):
    file = data / "four_hall" / "room.yaml"
    given = yaml.safe_load(file.read_text())["cameras"]
    rig = next(moments([file], SourceOptions(finder="contour"))).frame.rig
    assert rig.names == tuple(given)
    for camera, entry in zip(rig.cameras, given.values(), strict=True):
        assert rig.scene.to_map(camera.centre) == pytest.approx(entry["position"])
        x, y, z, w = entry["orientation"]
        ahead = [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)]
        assert rig.scene.camera_to_map[:3, :3] @ camera.rotation[2] == pytest.approx(
            ahead, abs=1e-4
        )


def test_a_folder_of_pictures_comes_in_order_with_its_depth(data, sofa):
    found = list(moments([sofa], SourceOptions(finder="contour")))
    assert [moment.hands.t for moment in found] == [0, 0.1, 0.2, 0.3]
    for moment, file in zip(found, sorted((data / "depth_sofa/depth").iterdir()), strict=False):
        assert np.array_equal(moment.frame.depths[0], cv2.imread(str(file), cv2.IMREAD_UNCHANGED))


def test_a_room_with_depth_gives_people_and_its_bag_the_same(sofa, tmp_path):
    bag, expected = tmp_path / "bag", tmp_path / "expected.jsonl"
    ispace("replay", sofa / "room.yaml", "--bag", bag, "--output", expected)
    last = replayed(bag, "--expect", expected)[-1]
    assert [set(person) for person in last["people"]] == [{"id", "position", "heading"}] * 2
    assert {hand["person"] for hand in last["hands"]} & {person["id"] for person in last["people"]}
    assert any(hand["measured"] for hand in last["hands"])
    with Bag(bag) as opened:
        assert {"/front/image_raw", "/front/depth/image_raw", "/front/camera_info"} < set(
            opened.types
        )

    metadata = bag / "metadata.yaml"
    assert "ispace_format: '2'" in metadata.read_text()
    metadata.write_text(metadata.read_text().replace("ispace_format: '2'", "ispace_format: '3'"))
    assert "newer format" in refusal("replay", bag)


def test_a_camera_that_ends_is_named_and_the_bag_keeps_that(data, tmp_path):
    room = shortened(data / "four_desk", tmp_path / "room", {"a": 3, "b": 20, "c": 20, "d": 20})
    outputs = ("--bag", tmp_path / "bag", "--video", tmp_path / "seen.mp4")
    done = ispace("replay", room, *QUICK, *outputs, "--output", tmp_path / "first.jsonl")
    assert "the a camera sends nothing" in done.stderr
    assert cv2.VideoCapture(str(tmp_path / "seen.mp4")).read()[1].shape == (764, 1280, 3)
    again = replayed(tmp_path / "bag", *QUICK, "--expect", tmp_path / "first.jsonl")
    assert again[-1]["t"] == pytest.approx(19 / 30, abs=1e-3)

    own = shutil.move(tmp_path / "bag" / "room.yaml", tmp_path / "mine.yaml")
    assert "several cameras" in refusal("replay", tmp_path / "bag")
    assert replayed(tmp_path / "bag", *QUICK, "--room", own) == again
    assert "lose data" in refusal("replay", room, "--video", room.with_name("b.mp4"))


def test_the_halves_of_one_video_are_two_cameras(data, tmp_path):
    folder = data / "four_desk"
    left, right = (next(iter(Video(folder / f"{name}.mp4")))[1] for name in "ab")
    (tmp_path / "both").mkdir()
    cv2.imwrite(str(tmp_path / "both" / "0.png"), np.hstack([left, right]))
    cameras = yaml.safe_load((folder / "room.yaml").read_text())["cameras"]
    halves = {
        name: cameras[name]
        | {"source": "both", "rate": 5, "half": half, "calibration": str(folder / f"{name}.yaml")}
        for name, half in (("a", "left"), ("b", "right"))
    }
    file = room_file(tmp_path, yaml.safe_dump({"cameras": halves}))
    (moment,) = moments([file], SourceOptions(finder="contour"))
    assert np.array_equal(moment.frame.images, [left, right])


def test_a_calibration_without_a_placement_keeps_the_bags_own(stored, tmp_path):
    def position():
        options = SourceOptions(stored / "calibration", "contour")
        return next(moments([stored / "images_bag"], options)).hands.scene.to_map(np.zeros(3))

    (stored / "calibration" / "placement.yaml").write_text("position: [1, 2, 3]")
    assert position() == pytest.approx([1, 2, 3])
    (stored / "calibration" / "placement.yaml").unlink()
    assert position() == pytest.approx([-0.6, 1.3, 1.3])


def test_results_of_the_first_release_still_fit_a_pair_whose_one_camera_runs_on(data, tmp_path):
    shortened(data / "stereo_desk", tmp_path / "desk", {"left": 20, "right": 4}, scale=1)
    desk = [*(tmp_path / "desk" / f"{side}.mp4" for side in ("left", "right")), *QUICK]
    desk += ["--calibration", tmp_path / "desk" / "calibration"]
    expected = tmp_path / "expected.jsonl"
    expected.write_text("".join(f'{{"frame": {n}, "t": {n / 30}}}\n' for n in range(4)))
    assert "the right camera sends nothing" in replayed(*desk, "--expect", expected)[-1]["reason"]


@pytest.mark.parametrize("late", [0, 1])
def test_a_pair_whose_one_camera_starts_late_keeps_its_calibration_in_a_bag(data, tmp_path, late):
    frames = desk_frames(data, 0, 14)
    room = pair_room(["left", "right"], Medium.TOPIC, None)
    with writing_bag(tmp_path / "first", "mcap") as bag:
        for index, frame in enumerate(frames):
            sent = [each for each in frame.pictures.items() if each[0] != late or index > 10]
            bag.pictures(room, frame.rig, sent)
    first = replayed(tmp_path / "first", *QUICK, "--bag", tmp_path / "second")
    assert "camera sends nothing" in first[0]["reason"]
    again = list(moments([tmp_path / "second"], SourceOptions(finder="contour")))
    assert len(again) == len(first)
    for moment in again:
        assert moment.hands.scene.cameras == pytest.approx(frames[0].rig.scene.cameras)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cameras: Field required"),
        ("cameras: {}", "1 to 16 cameras"),
        ("cameras: {" + ", ".join(f"c{n}: {{source: x}}" for n in range(17)) + "}", "this has 17"),
        (f"version: 2\ncameras: {{{A}}}", "newer format"),
        (f"cameras: {{{A}, b: {{source: /b/image}}}}", "b has no position.*TF"),
        (f"cameras: {{{A}}}\nzones: {{command: [[1, 1], [5, 1], [5, 4]]}}", "zones: command would"),
        (f"cameras: {{{A}}}\nzones: {{command: [[1, 1]]}}", "zones.command: .*at least 3"),
        (f"cameras: {{{A}}}\nzone: {{}}", "zone: "),
        (f"cameras: {{{A}}}\nrobots: {{tb4: {{namespace: /tb4}}}}", "robots: tb4 would"),
        (f"cameras: {{{A}}}\nplaces: {{dock: {{position: [1, 1]}}}}", "places: dock would"),
        (f"cameras: {{{A}, {B.replace('/b/', '/a/')}}}", "a and b have one source"),
        (f"cameras: {{{A}, {B.replace('0, 1, 2', '0, 0, 2')}}}", "0.000 m apart"),
        (f"cameras: {{{A}, {B.replace('0, 1, 2', '0, 1000, 2')}}}", "in metres"),
        (f"cameras: {{{A}, {B.replace('/b/image', '2')}}}", "cameras.b: .*needs a `calibration`"),
        (f"cameras: {{{A.replace('-0.5]', '90]')}}}", "quaternion"),
        (f"cameras: {{{A.replace('2]', '.nan]')}}}", "finite"),
        ("cameras: {a: {source: x, position: [0, 0, 1]}}", "needs an `orientation`"),
        ("cameras: {a: {source: clip.mp4}}", "there is no .*clip.mp4"),
        ("cameras: {a: {source: .}}", "needs a `rate`"),
        ("cameras: {a: {source: 0, rate: 30}}", "only a folder"),
        ("cameras: {a: {source: 0, depth: /depth}}", "`depth` is a second topic"),
        ("cameras: {a: {source: x, calibration: }}", "calibration: it has no value"),
        ("cameras: {a: {source: x, calibration: a.yaml}}", "a.yaml: No such file"),
        ("cameras: {a: {source: 'rtsp://camera'}}", "neither a file nor a topic"),
    ],
)
def test_a_room_that_would_not_work_as_written_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"room.yaml: .*{cause}"):
        read_room(room_file(tmp_path, text))


def test_each_computer_runs_its_own_vision_and_webcams(data, tmp_path):
    lens = data / "four_desk" / "a.yaml"
    webcam = B.replace("/b/image", f"0, calibration: {lens}, computer: shelf")
    room = room_file(tmp_path, f"cameras: {{{A}, {webcam}}}")
    centre = [spec.name for spec in full_graph({"room": room})]
    assert (centre[:2], "camera" in centre) == (["vision", "tracker"], False)
    shelf = full_graph({"room": room, "computer": "shelf"})
    assert [dict(spec.remappings)["__node"] for spec in shelf] == ["camera_shelf", "vision_shelf"]
    for settings, cause in (
        ({"room": room, "computer": "desk"}, "Its computers are: shelf"),
        ({"computer": "shelf"}, "Give room"),
        ({"room": room, "calibration": lens}, "Leave out calibration"),
    ):
        with pytest.raises(InputError, match=cause):
            full_graph(settings)


def test_a_room_of_files_is_sandboxed(sofa):
    graph = full_graph({"room": sofa / "room.yaml", "cmd_vel": "/cmd_vel"})
    assert {spec.namespace for spec in graph} == {"/sim"}
    assert (graph[0].name, graph[-1].parameters["cmd_vel"]) == ("camera", "cmd_vel")
