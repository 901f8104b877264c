import json
import subprocess

import cv2
import numpy as np
import pytest
from support.acting import ARM, HOME, acted, actor, gestures_of, moves
from support.cli import COMMAND, ispace, refusal, replayed
from support.dying import died
from support.recordings import write_odd_dataset, write_track

from bench import teaching, tracks
from bench.photos import photo_hands
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.performance import Cue
from ispace.training.lessons import Lesson
from ispace_hand.errors import InputError

SALUTE = ("fist", "three", "thumb_up")


def stranger(seed):
    rng = np.random.default_rng(seed)
    return Actor(Person.random(rng), HOME, rng)


def showing(posture, seed=0):
    return acted([Cue(posture, 0.2)] * 6, 10, by=stranger(seed))


def share_named(profile, posture, name):
    pipeline = Pipeline(profile)
    return np.mean(
        [pipeline.name(showing(posture, seed)[0]).postures[0].name == name for seed in range(1, 21)]
    )


def sequence(speed=1.0):
    return [Cue(posture, 0.9 / speed, 0.3 / speed) for posture in SALUTE]


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path / "profile")


@pytest.fixture
def rock(tmp_path):
    return write_track(tmp_path / "rock.csv", showing("rock"))


@pytest.mark.slow
def test_five_real_photos_teach_a_posture_that_strangers_show(data):
    *taught, before, after, _ = teaching.taught_accuracy(photo_hands(sets=["hagrid"]), 0)
    assert np.mean(taught) >= 0.9
    assert after >= before - 0.01


def test_a_posture_is_taught_listed_replaced_and_removed(data, profile, rock):
    own, photos = (
        ("--profile", profile.folder),
        sorted((data / "photos/hagrid/none").glob("call_*")),
    )
    ispace("teach", "Sign", *photos[:5], *own)
    assert ispace("identify", photos[9], *own).stdout.split("\t")[1] == "sign"
    assert "straightness: " in ispace("postures", *own).stdout.partition("  sign")[2]
    assert "--replace" in refusal("teach", "sign", rock, *own)
    ispace("teach", "sign", rock, "--replace", *own)
    assert ispace("teach", "--list", *own).stdout.startswith("posture\tsign\t")
    assert share_named(profile, "rock", "sign") >= 0.9
    assert share_named(profile, "call", "none") >= 0.9
    ispace("teach", "sign", "--remove", *own)
    assert share_named(profile, "rock", "none") >= 0.9


def test_boxes_are_rebuilt_when_the_weights_change(profile):
    Lesson("rock").learn(profile, showing("rock"))
    before = profile.modelbase().postures["rock"]
    ispace("weights", "--use", "paper", "--profile", profile.folder)
    assert profile.modelbase().postures["rock"] != before
    assert share_named(profile, "rock", "rock") >= 0.9


@pytest.mark.parametrize(
    ("name", "shown", "cause"),
    [
        ("peace", "victory", "too like 'victory'"),
        ("wave", "open_hand", "too like 'open_hand'"),
        ("horns", "rock", "too like 'rock'"),
        ("open_hand", "call", "built in"),
        ("none", "call", "built in"),
        ("two\nlines", "call", "printable"),
        ("nobody", None, "no hand was seen"),
    ],
)
def test_a_clash_is_refused_by_name(profile, name, shown, cause):
    Lesson("rock").learn(profile, showing("rock"))
    with pytest.raises(InputError, match=cause):
        Lesson(name).learn(profile, showing(shown, 1))
    assert list(profile.taught().postures) == ["rock"]


def test_teaching_never_weakens_stop(profile):
    before = Pipeline(Profile())
    Lesson("four").learn(profile, showing("four"))
    for seed in range(20):
        frame = showing("open_hand", seed)[0]
        assert (
            Pipeline(profile).name(frame).postures[0].stop_degree
            == before.name(frame).postures[0].stop_degree
        )


def test_a_posture_that_differs_only_in_direction_learns_the_direction(profile):
    Lesson("thumb_down").learn(profile, acted([Cue(actor().pose("thumb_up", 180))]))
    assert profile.taught().postures["thumb_down"].direction == {"thumb": "down"}
    assert share_named(profile, "thumb_up", "thumb_up") == 1


def test_a_gesture_shown_once_is_known_at_any_speed_after_a_restart(profile, tmp_path):
    own = ("--profile", profile.folder)
    profile.folder.mkdir()
    profile.gestures_file.write_text("# Mine.\nlimits: {linear: 0.1}  # slow\n")
    ispace(
        "teach", "--gesture", "salute", write_track(tmp_path / "once.csv", acted(sequence())), *own
    )
    assert [step.posture for step in profile.gesturebase().active["salute"].steps] == list(SALUTE)
    assert profile.gestures_file.read_text().startswith("# Mine.\nlimits: {linear: 0.1}  # slow\n")
    for speed in (0.5, 2):
        results = replayed(
            write_track(tmp_path / "again.csv", acted(sequence(speed), by=stranger(3))), *own
        )
        assert [result["gesture"] for result in results if result["gesture"]] == ["salute"]
    ispace("teach", "--gesture", "salute", "--remove", *own)
    assert "salute" not in profile.gesturebase().active


@pytest.mark.slow
def test_a_taught_gesture_does_not_fire_on_real_tracks(data, profile):
    Lesson("salute", gesture=True).learn(profile, acted(sequence()))
    gestures = profile.gesturebase()
    for frames in tracks.named_tracks().values():
        assert "salute" not in gestures_of(
            decision for _, decision in tracks.decided(frames[::3], gestures)
        )


def test_a_posture_inside_a_taught_gesture_does_not_drive(profile):
    Lesson("salute", True, action="velocity", angular=0.4).learn(profile, acted(sequence()))
    pipeline = Pipeline(profile)
    decisions = [pipeline(frame) for frame in acted([*ARM, *sequence(0.7)])]
    assert not moves(decisions[: len(acted([*ARM, *sequence(0.7)[:2]]))])
    assert decisions[-1].velocity == (0, 0.4)


def test_a_gesture_that_would_arm_on_the_way_is_refused(profile):
    with pytest.raises(InputError, match="'arm' and 'long' are ambiguous"):
        Lesson("long", gesture=True).learn(profile, acted([*ARM, Cue("fist")]))
    assert not profile.gestures_file.exists()


@pytest.mark.parametrize(
    "name", ["../../evil", "=cmd|'/c calc'!a1", "no", "12", "a: [b", "$\\frac$"]
)
def test_a_name_stays_a_name(profile, tmp_path, name):
    Lesson(name).learn(profile, showing("rock"))
    Lesson(name, gesture=True).learn(profile, acted([Cue("fist"), Cue("rock")]))
    assert profile.gesturebase().active[name].steps[1].posture == name
    assert {path.name for path in tmp_path.rglob("*")} == {
        "profile",
        "taught.json",
        "gestures.yaml",
        ".lock",
    }
    assert "Remove that gesture first" in refusal(
        "teach", "--remove", "--profile", profile.folder, "--", name
    )


def test_commands_at_once_all_count(profile, tmp_path):
    names = ("rock", "call", "four")
    paths = [write_track(tmp_path / f"{name}.csv", showing(name)) for name in names]
    commands = [[*COMMAND, "teach", path.stem, path, "--profile", profile.folder] for path in paths]
    assert [process.wait() for process in list(map(subprocess.Popen, commands))] == [0] * 3
    assert set(profile.taught().postures) == set(names)


def test_a_kill_at_any_step_leaves_the_profile_whole(profile, rock):
    Lesson("call").learn(profile, showing("call"))
    for step in range(1, 100):
        killed = died(step, "teach", "rock", rock, "--replace", profile=profile.folder)
        assert {"call"} <= set(profile.taught().postures) <= {"call", "rock"}
        if not killed:
            break
    assert "rock" in profile.modelbase().postures


def test_compare_judges_every_learner(tmp_path):
    dataset = write_odd_dataset(tmp_path / "odd.csv")
    rows = json.loads(ispace("compare", dataset, "--json", "--splits", 1, cwd=tmp_path).stdout)[
        "learners"
    ]
    accuracy = {row["learner"]: row["accuracy"] for row in rows}
    assert len(accuracy) == 11
    assert accuracy["CFNN + FIM, as it is"] < accuracy["CFNN + FIM, trained"]
    assert accuracy["RBF"] > 90
    assert all(row["kilobytes"] > 0 and row["false_accepts"] is None for row in rows)
    assert cv2.imread(str(tmp_path / "compare.png")).std() > 10
