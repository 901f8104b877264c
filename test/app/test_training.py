import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.acting import acted, actor
from support.cli import ispace, refusal
from support.dying import died
from support.recordings import write_odd_dataset, write_track

from ispace.cli.learning import OPTIMISER_NAMES
from ispace.files.tracks import read_track
from ispace.files.weights import read_weights
from ispace.profile import SHIPPED_WEIGHTS, Profile
from ispace.sim.figure import turned
from ispace.sim.performance import Cue
from ispace.sources import SourceOptions
from ispace.training import trainer, versions
from ispace.training.datasets import Dataset, load_dataset
from ispace.training.evaluation import Scores
from ispace.training.examples import simulated_strangers
from ispace_fuzzy.cfnn import RINGS, Cfnn
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.optimisers import DEFAULT_OPTIMISER, OPTIMISERS
from ispace_fuzzy.weights import model_id
from ispace_hand.points import Hand
from ispace_hand.scene import LEVEL, Hands, Scene


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    return write_odd_dataset(tmp_path_factory.mktemp("odd") / "odd.csv")


def evaluated(*arguments):
    return json.loads(ispace("evaluate", "--json", *arguments).stdout)


def test_training_learns_odd_hands_and_still_rejects_others(odd, tmp_path):
    output = tmp_path / "trained.npz"
    assert "whole people" in ispace("train", odd, "--output", output).stdout
    assert evaluated(odd)["accuracy"] < 0.9 < 0.97 < evaluated(odd, "--weights", output)["accuracy"]
    fim = Fim(Profile().modelbase())
    strangers = Scores.of(
        read_weights(output), fim, simulated_strangers((), np.random.default_rng(5))
    )
    assert strangers.confusion().miss_rate("none") <= 0.03
    assert strangers.stops_seen() >= 0.99
    assert not Profile().weights_file.exists()


def test_hands_labelled_none_become_rejected(odd):
    hands, profile = load_dataset([odd], SourceOptions()), Profile()
    rng, fim = np.random.default_rng(0), Fim(profile.modelbase())
    by = actor()
    pose = by.pose("point")
    pose.angles[0] = 60, 10, 0, 0  # the thumb held out
    unwanted = by.person.hand(pose.angles, pose.wrist, pose.turn).skeleton
    unwanted = unwanted + rng.normal(0, 0.001, (40, 16, 3))
    extra = Dataset(unwanted, np.array(["none"] * 40), np.arange(40).astype(str))
    both = Dataset(
        *(
            np.concatenate([vars(hands)[key], vars(extra)[key]])
            for key in ("skeletons", "labels", "groups")
        )
    )
    assert set(Scores.of(profile.network(), fim, extra).answers()) == {"point"}
    outcome = trainer.train(profile.network(), fim, both, distance=0.3)
    assert not outcome.shortfall
    assert set(Scores.of(outcome.network, fim, extra).answers()) == {"none"}


def test_weights_that_would_weaken_stop_are_not_kept(tmp_path):
    mislabelled = write_track(tmp_path / "wrong.csv", acted([Cue("open_hand", 3)]), "victory")
    done = ispace("train", mislabelled, "--profile", tmp_path, "--distance", 0.5, code=1)
    assert "not kept: they are worse at seeing `stop`" in done.stdout
    assert not Profile(tmp_path).weights_file.exists()


def test_the_command_offers_every_optimiser_with_the_default_first():
    assert set(OPTIMISER_NAMES) == set(OPTIMISERS)
    assert OPTIMISER_NAMES[0] == DEFAULT_OPTIMISER


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("pqrstu")), min_size=1, max_size=60)
)
def test_a_split_loses_nothing_and_leaves_every_label_to_learn(rows):
    labels, groups = np.array(rows).T
    learned, held = Dataset(np.arange(len(rows)), labels, groups).split()
    assert sorted([*learned.skeletons, *held.skeletons]) == list(range(len(rows)))
    assert set(learned.labels) == set(labels)


def test_a_split_holds_back_whole_people(odd):
    learned, held = load_dataset([odd], SourceOptions()).split()
    assert len(set(held.groups)) == 1
    assert not set(held.groups) & set(learned.groups)


def test_evaluate_counts_and_costs_each_kind_of_mistake(tmp_path):
    shown = {"fist": "Fist", "point": "none", "rock": "none", "victory": "open hand"}
    tracks = [
        write_track(tmp_path / f"{posture}.csv", acted([Cue(posture, 0.75)], 10), label)
        for posture, label in shown.items()
    ]
    report = evaluated(*tracks, "--picture", tmp_path / "confusion.png")
    index = report["labels"].index
    assert report["confusion"][index("none")][index("point")] == 10
    assert (report["error"], report["false_accept_rate"], report["stops_seen"]) == (0.5, 0.5, 0)
    assert report["error_interval"] == pytest.approx([0.352, 0.648], abs=1e-3)
    assert report["bayes_risk"] == (10 * 10 + 10 * 10) / 40
    assert cv2.imread(str(tmp_path / "confusion.png")).std() > 10
    assert "50.0% (95% interval 35.2% to 64.8%)" in ispace("evaluate", tmp_path).stdout


def test_a_dataset_that_cannot_be_used_is_named(data, tmp_path):
    typo = write_track(tmp_path / "typo.csv", acted([Cue("fist")]), "fsit")
    assert "the label 'fsit' is not a posture" in refusal("evaluate", typo)
    assert "no labelled hand" in refusal("train", data / "tracks/sample.csv")
    assert "no recordings" in refusal("train", "--profile", tmp_path)
    assert "No such file" in refusal("evaluate", tmp_path / "missing")


def test_record_stores_a_bags_hands_and_overwrites_nothing(short_desk, tmp_path):
    output = tmp_path / "out.csv"
    ispace("record", "Point", short_desk, "--person", "a", "--seconds", 0.3, "--output", output)
    rows = list(read_track(output))
    assert {(row.label, row.person) for row in rows} == {("point", "a")}
    assert evaluated(output)["accuracy"] >= 0.8
    assert "exists already" in refusal("record", "fist", short_desk, "--output", output)
    assert len(list(read_track(output))) == len(rows)


def test_a_labelled_bag_is_a_dataset(odd, tmp_path):
    ispace("replay", odd, "--bag", tmp_path / "bag")
    assert evaluated(tmp_path / "bag") == evaluated(odd)


@pytest.mark.parametrize("angles", [(0, 0, 0), (20, 50, 10), (180, 0, 0)])
def test_a_tilted_rig_records_hands_as_a_level_one_would(angles):
    turn, skeleton = turned(*angles), acted([Cue("thumb_up")])[0].hands[0].skeleton
    pose = LEVEL.copy()
    pose[:3, :3] = LEVEL[:3, :3] @ turn.T
    levelled = Hands(
        0, (Hand(1, skeleton @ turn.T),), Scene(camera_to_map=pose)
    ).raised_and_levelled()
    assert levelled[:, 1] == pytest.approx(skeleton[:, 1])
    assert np.linalg.norm(levelled, axis=1) == pytest.approx(np.linalg.norm(skeleton, axis=1))


def test_weights_roll_back_one_version_at_a_time(tmp_path):
    def in_use(*arguments):
        return ispace("weights", *arguments, "--profile", tmp_path).stdout.split("\t")[1]

    shipped, paper = in_use(), in_use("--use", "paper")
    assert in_use("--use", "wide") == shipped != paper
    (tmp_path / "cut.npz").write_bytes(SHIPPED_WEIGHTS.read_bytes()[:-100])
    assert "cut short" in refusal("weights", "--use", tmp_path / "cut.npz", "--profile", tmp_path)
    assert [in_use("--roll-back"), in_use("--roll-back")] == [paper, shipped]
    assert "nothing to roll back" in refusal("weights", "--roll-back", "--profile", tmp_path)


@pytest.mark.parametrize("change", [["--use", "paper"], ["--roll-back"]])
def test_a_kill_at_any_step_leaves_weights_that_load(tmp_path, change):
    first, second = (Cfnn.random(RINGS["paper"], seed) for seed in (1, 2))
    after = first if "--roll-back" in change else read_weights(SHIPPED_WEIGHTS.with_stem("paper"))
    for step in range(1, 100):
        profile = Profile(tmp_path / str(step))
        versions.install(profile, first)
        versions.install(profile, second)
        killed = died(step, "weights", *change, profile=profile.folder)
        assert model_id(profile.network()) in (model_id(second), model_id(after))
        if not killed:
            break
    assert model_id(profile.network()) == model_id(after)
    assert step > 5
