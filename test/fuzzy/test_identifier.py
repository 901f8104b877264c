import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.acting import HOME, actor

from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.poses import BUILT_IN, OTHERS
from ispace_fuzzy.numbers import Trapezoids, Triangles, intersection_height
from ispace_hand.errors import InputError
from ispace_hand.points import Hand
from ispace_hand.scene import Hands

ROCK = "postures:\n  rock:\n    straightness: [any, large, small, small, large]\n"


def named(pipeline, name, by=None, lean=0):
    by = by or actor()
    pose = by.pose(name, lean)
    skeleton = by.person.hand(pose.angles, pose.wrist, pose.turn).skeleton
    return pipeline.name(Hands(0, (Hand(1, skeleton),))).postures[0]


def with_postures(folder, text):
    (folder / "postures.yaml").write_text(text)
    return Pipeline(Profile(folder))


@given(
    st.lists(st.floats(0, 1), min_size=3, max_size=3), st.floats(0.01, 0.3), st.floats(0.01, 0.3)
)
def test_the_intersections_height_is_the_maximum_of_the_minimum(places, below, above):
    peak, low, high = places[0], *sorted(places[1:])
    x = np.linspace(-0.5, 1.5, 40_001)
    first = np.interp(x, [peak - below, peak, peak + above], [0, 1, 0])
    second = np.interp(x, [low - 0.175, low, high, high + 0.175], [0, 1, 1, 0])
    height = intersection_height(
        Triangles(*np.array([peak - below, peak, peak + above])), Trapezoids(low, high, 0.175)
    )
    assert max(height, 0) == pytest.approx(np.minimum(first, second).max(), abs=0.01)


@pytest.mark.parametrize("name", BUILT_IN + OTHERS)
def test_simulated_strangers_are_named_or_rejected(pipeline, name):
    rng = np.random.default_rng(7)
    answers = [named(pipeline, name, Actor(Person.random(rng), HOME, rng)).name for _ in range(100)]
    assert answers.count(name if name in BUILT_IN else "none") >= 95


def test_a_thumb_that_points_down_is_not_thumb_up(pipeline):
    posture = named(pipeline, "thumb_up", lean=180)
    assert posture.name == "none"
    assert posture.degree < 0.3


def test_a_near_miss_names_the_limiting_feature(pipeline):
    by = actor()
    pose = by.pose("victory")
    pose.angles[4, 1:] = 35, 40, 20
    skeleton = by.person.hand(pose.angles, pose.wrist, pose.turn).skeleton
    posture = pipeline.name(Hands(0, (Hand(1, skeleton),))).postures[0]
    assert posture.explanation == "not victory: the little finger is too straight"
    assert posture.runner_up_degree <= posture.degree


def test_a_posture_written_in_words_works_with_no_training(tmp_path, pipeline):
    own = with_postures(tmp_path, ROCK)
    assert named(own, "rock").name == "rock"
    assert named(own, "victory").name == "victory"
    assert own.name(Hands(0)).model_id != pipeline.name(Hands(0)).model_id


def test_letter_case_and_short_forms_do_not_matter(tmp_path):
    text = "postures:\n  Rock:\n  - Straightness: [ANY, L, s, Small, medium to large]\n"
    assert named(with_postures(tmp_path, text), "rock").name == "rock"


def test_no_profile_can_weaken_the_open_hand(tmp_path):
    own = with_postures(tmp_path, ROCK.replace("rock", "open_hand"))
    assert named(own, "open_hand").stop_degree > 0.9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROCK.replace("large]", "huge]"), "rock.0.straightness.4: 'huge' is not small"),
        (ROCK.replace("any, ", ""), "rock.0.straightness: .*5 items"),
        (ROCK.replace("straightness", "straitness"), "straitness"),
        (ROCK.replace("rock", "none"), "name of its own"),
        (ROCK.replace("rock", "no"), "Put it in quotes"),
        (ROCK + ROCK[10:], "line 4 repeats 'rock'"),
        ("postures: {blob: {}}", "every hand would fit"),
        ("version: 2", "version"),
        ("postures: [", "not valid YAML"),
        ("a: " + "[" * 5000, "nests more than"),
        ("".join(f"k{i}: &k{i} [{f'*k{i - 1},' * 9 if i else 1}]\n" for i in range(12)), "aliases"),
    ],
    ids=range(11),
)
def test_a_mistake_in_the_postures_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"postures.yaml: .*{cause}"):
        with_postures(tmp_path, text)
