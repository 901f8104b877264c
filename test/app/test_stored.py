"""What the first release stored opens whole, for good."""

import json

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from support.cli import ispace, replayed

from ispace.files.bags import Bag
from ispace.files.calibration import read_calibration
from ispace.files.tracks import read_track
from ispace.files.weights import read_weights
from ispace.profile import Profile
from ispace.results import read_results
from ispace.sources import SourceOptions, moments
from ispace_fuzzy.weights import model_id
from ispace_hand.scene import LEVEL

FIRST_MESSAGES = {
    "Hand": """uint32 id
        geometry_msgs/Point wrist
        geometry_msgs/Point[15] points
        bool measured
        bool[15] inferred
        float32 aim_error""",
    "Scene": """string map_frame
        float64[16] camera_to_map
        geometry_msgs/Point[] cameras
        bool on_robot""",
    "Hands": """std_msgs/Header header
        Scene scene
        string fault
        Hand[] hands""",
    "Command": """std_msgs/Header header
        uint64 arming_id
        float64 linear
        float64 angular
        uint32 goal_id
        string goal_frame
        float64[2] goal""",
    "GuardStatus": """uint64 tripped_id
        string reason
        bool can_cancel
        uint32 ended_goal_id""",
}


def test_the_profile_opens_whole(stored):
    profile = Profile(stored / "profile")
    gestures = profile.gesturebase()
    assert gestures.limits.linear == 0.12
    assert gestures.active["spin"].angular == 0.5
    assert "reverse" not in gestures.active
    taught = json.loads(profile.taught_file.read_text())["postures"]
    assert {"horns", *taught} <= set(profile.modelbase().postures)
    for name, posture in profile.taught().postures.items():
        assert len(posture.skeletons) == len(taught[name]["hands"])
    (recording,) = profile.recordings.iterdir()
    rows = list(read_track(recording))
    assert len(rows) == recording.read_text().count("\n") - 1
    assert {(row.label, row.person) for row in rows} == {("point", "a")}
    for file in (profile.weights_file, profile.weights_history / "00001.npz"):
        with np.load(file) as arrays:
            assert np.array_equal(read_weights(file).output_centre, arrays["output_centre"])
    earlier = model_id(read_weights(profile.weights_history / "00001.npz"))
    assert earlier in ispace("weights", "--roll-back", "--profile", profile.folder).stdout


def test_the_calibration_and_the_bag_of_images_open_whole(stored):
    with Bag(stored / "images_bag") as bag:
        recorded = list(bag.messages(["/recorded/result"]))
    frames = [moment.frame for moment in moments([stored / "images_bag"], SourceOptions())]
    assert len(frames) == len(recorded) > 0
    for rig in (read_calibration(stored / "calibration").rig, frames[0].rig):
        assert rig.cameras[1].centre == pytest.approx([0.12, 0, 0], abs=1e-3)
        assert rig.scene.map_frame == "map"
        assert rig.scene.to_map(np.zeros(3)) == pytest.approx([-0.6, 1.3, 1.3])
        assert rig.scene.up[2] == pytest.approx(-np.sin(np.radians(5)))


@pytest.mark.parametrize("source", ["drive.csv", "hands_bag"])
def test_the_track_and_its_bag_give_the_stored_results(stored, source):
    assert len(list(read_results(stored / "drive.jsonl"))) == len(replayed(stored / source))
    ispace(
        "replay",
        stored / source,
        "--expect",
        stored / "drive.jsonl",
        "--profile",
        stored / "profile",
    )


@pytest.mark.parametrize(("storage", "cut"), [("MCAP", False), ("MCAP", True), ("SQLITE3", False)])
def test_a_bag_of_the_first_messages_replays(stored, tmp_path, storage, cut):
    store = get_typestore(Stores.ROS2_JAZZY)
    for name, fields in FIRST_MESSAGES.items():
        store.register(get_types_from_msg(fields, f"ispace_msgs/msg/{name}"))

    def new(kind, *fields):
        return store.types[kind.replace("/", "/msg/")](*fields)

    def messages(row):
        stamp = new("builtin_interfaces/Time", *divmod(round(row.t * 1e9), 10**9))
        header = new("std_msgs/Header", stamp, "")
        hands = []
        if row.skeleton is not None:
            wrist, *points = (new("geometry_msgs/Point", *point) for point in row.skeleton)
            hands = [new("ispace_msgs/Hand", 1, wrist, points, False, np.zeros(15, bool), 0.0)]
        cameras = [new("geometry_msgs/Point", 0.0, 0.0, 0.0)]
        scene = new("ispace_msgs/Scene", "", LEVEL.ravel(), cameras, False)
        return {
            "/ispace/hands": new("ispace_msgs/Hands", header, scene, "", hands),
            "/ispace/command": new("ispace_msgs/Command", header, 7, 0.1, 0.0, 0, "", np.zeros(2)),
            "/ispace/guard_status": new("ispace_msgs/GuardStatus", 0, "", True, 0),
        }

    path = tmp_path / "bag"
    connections = {}
    with Writer(path, version=8, storage_plugin=StoragePlugin[storage]) as writer:
        for index, row in enumerate(read_track(stored / "drive.csv")):
            for topic, message in messages(row).items():
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=store)
                writer.write(connections[topic], index, store.serialize_cdr(message, kind))
    if cut:
        (path / "metadata.yaml").unlink()
        (path / "bag.mcap").write_bytes((path / "bag.mcap").read_bytes()[:-40])
    assert replayed(path) == replayed(stored / "drive.csv")
    with Bag(path) as bag:
        assert {each[2].arming_id for each in bag.messages(["/ispace/command"])} == {7}
