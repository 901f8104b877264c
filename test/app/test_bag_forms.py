"""One real clip, in each form that cameras and recorders give it."""

import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from support.recordings import desk_frames

from bench.forms import COLOUR_ENCODINGS, GREY_ENCODINGS, encoded
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sources import SourceOptions, moments
from ispace_hand.errors import InputError
from ispace_vision.geometry.camera_info import infos_from_rig

STORE = get_typestore(Stores.ROS2_JAZZY)
NAMES = ("/left/image_raw", "/right/image_raw")


def new(kind, **fields):
    return STORE.types[kind.replace("/", "/msg/")](**fields)


def write(
    path,
    frames,
    encoding="bgr8",
    padding=0,
    names=NAMES,
    storage="MCAP",
    infos=None,
    stamp=lambda side, t: t,
):
    """`stamp` gives each image's stamp, or None to leave it out."""
    with Writer(path, version=8, storage_plugin=StoragePlugin[storage]) as writer:
        connections, recorded = {}, iter(range(10**9))

        def put(topic, message):
            if topic not in connections:
                connections[topic] = writer.add_connection(
                    topic, message.__msgtype__, typestore=STORE
                )
            writer.write(
                connections[topic],
                next(recorded),
                STORE.serialize_cdr(message, message.__msgtype__),
            )

        for frame in frames:
            for side, (image, info) in enumerate(
                zip(frame.images, infos or infos_from_rig(frame.rig), strict=True)
            ):
                if (t := stamp(side, frame.t)) is None:
                    continue
                time = new("builtin_interfaces/Time", sec=int(t), nanosec=int(t % 1 * 1e9))
                header, fields = (
                    new("std_msgs/Header", stamp=time, frame_id=""),
                    vars(encoded(image, encoding, padding)),
                )
                kind, suffix = (
                    ("CompressedImage", "/compressed") if "format" in fields else ("Image", "")
                )
                put(names[side] + suffix, new(f"sensor_msgs/{kind}", header=header, **fields))
                roi = new(
                    "sensor_msgs/RegionOfInterest",
                    x_offset=0,
                    y_offset=0,
                    height=0,
                    width=0,
                    do_rectify=False,
                )
                sizes = {
                    "width": info.size[0],
                    "height": info.size[1],
                    "binning_x": 0,
                    "binning_y": 0,
                }
                matrices = {key: np.array(getattr(info, key)) for key in "kdrp"}
                message = new(
                    "sensor_msgs/CameraInfo",
                    header=header,
                    distortion_model=info.model,
                    roi=roi,
                    **sizes,
                    **matrices,
                )
                put(names[side].rpartition("/")[0] + "/camera_info", message)
    return path


def postures(path, **options):
    """By time, as a list of pairs. The bag is removed, since it is large."""
    pipeline = Pipeline(Profile())
    try:
        named = [
            (round(m.hands.t, 3), pipeline.name(m.hands).raised())
            for m in moments([path], SourceOptions(**options))
        ]
    finally:
        shutil.rmtree(path)
    return [(t, posture and posture.hand.measured and posture.name) for t, posture in named]


@pytest.fixture(scope="module")
def frames(data):
    return desk_frames(data, 140, 260)


@pytest.fixture(scope="module")
def agrees(frames, tmp_path_factory):
    expected = dict(postures(write(tmp_path_factory.mktemp("plain") / "bag", frames)))
    assert {"point", "open_hand", "fist"} <= set(expected.values())

    def check(found, count=None):
        assert len(found) >= (count or len(frames))
        assert np.mean([posture == expected[t] for t, posture in found]) >= 0.95

    return check


@pytest.mark.parametrize("encoding", [*COLOUR_ENCODINGS[1:], *GREY_ENCODINGS[:2], "jpeg", "png"])
def test_each_encoding_with_padded_rows(frames, agrees, tmp_path, encoding):
    agrees(postures(write(tmp_path / "bag", frames, encoding, padding=16)))


def test_other_topic_names(frames, agrees, tmp_path):
    agrees(
        postures(
            write(tmp_path / "bag", frames, names=("/d435/infra1/image", "/d435/infra2/image"))
        )
    )
    names = ("/door/image", "/window/image")
    with pytest.raises(InputError, match=r"several cameras: /door/image, /window/image.*--topic"):
        postures(write(tmp_path / "bag", frames[:1], names=names))
    agrees(postures(write(tmp_path / "bag", frames, names=names), topics=names))


def test_unsynchronised_cameras_at_different_rates(frames, agrees, tmp_path):
    slower = lambda side, t: t if side == 0 else None if round(t * 30) % 6 == 0 else t + 0.011  # noqa: E731
    agrees(postures(write(tmp_path / "bag", frames, stamp=slower)), 95)


def test_a_bag_that_loops(frames, agrees, tmp_path):
    agrees(postures(write(tmp_path / "bag", frames * 2)), 240)


def test_a_calibration_made_at_another_resolution(frames, agrees, tmp_path):
    infos = infos_from_rig(frames[0].rig.for_images([(1080, 1080)] * 2))
    agrees(postures(write(tmp_path / "bag", frames, infos=infos)))


def test_rectified_topics(frames, agrees, tmp_path):
    infos, maps = infos_from_rig(frames[0].rig), []
    for side, (info, camera) in enumerate(zip(infos, frames[0].rig.cameras, strict=True)):
        turn = np.reshape(info.r, (3, 3))
        # These cameras are far apart, so each rectified image is shifted to keep the hand in it.
        matrix = np.diag([700.0, 700, 1])
        matrix[:2, 2] = 360 - 700 * turn[:2, 2] / turn[2, 2]
        shift = np.linalg.solve(np.reshape(info.p, (3, 4))[:, :3], info.p[3::4])
        infos[side] = replace(info, p=tuple((matrix @ np.column_stack([np.eye(3), shift])).flat))
        maps.append(
            cv2.initUndistortRectifyMap(
                camera.matrix, camera.distortion, turn, matrix, (720, 720), cv2.CV_32FC1
            )
        )
    rectified = [
        replace(
            f,
            images=tuple(
                cv2.remap(i, *m, cv2.INTER_LINEAR) for i, m in zip(f.images, maps, strict=True)
            ),
        )
        for f in frames
    ]
    agrees(
        postures(
            write(
                tmp_path / "bag",
                rectified,
                names=("/left/image_rect", "/right/image_rect"),
                infos=infos,
            )
        )
    )


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_bag_cut_off_by_a_crash(frames, agrees, tmp_path, storage):
    bag = write(tmp_path / "bag", frames, storage=storage)
    (bag / "metadata.yaml").unlink()
    for file in bag.glob("*.mcap"):
        with file.open("r+b") as cut:
            cut.truncate(int(0.9 * file.stat().st_size))
    agrees(postures(bag), 105)


def test_a_zero_calibration_and_stamps_that_never_pair_are_named(frames, tmp_path):
    zero = [replace(info, k=(0.0,) * 9) for info in infos_from_rig(frames[0].rig)]
    with pytest.raises(InputError, match="need a stereo calibration"):
        postures(write(tmp_path / "bag", frames[:2], infos=zero))
    with pytest.raises(InputError, match="stamps never pair"):
        postures(write(tmp_path / "bag", frames[:5], stamp=lambda side, t: t + 100 * side))
