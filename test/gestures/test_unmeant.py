"""Motion that nobody meant."""

from dataclasses import replace

import numpy as np
import pytest
from support.acting import ARM, RIG, acted, actor, decided, gestures_of, moves, pointing_at

from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.performance import Cue
from ispace_hand.scene import LEVEL

OWN_STEERING = "gestures: {drive: null, mine: {steps: [{posture: point, aim: %s}], action: steer}}"


def leaning(degrees, hold=1.0):
    return Cue(actor().pose("point", degrees), hold)


@pytest.fixture(params=["built in", "any", "not_down"])
def steered(request, tmp_path):
    """A pipeline that steers by the built-in gesture, or by a user's own with some aim."""
    if request.param != "built in":
        (tmp_path / "gestures.yaml").write_text(OWN_STEERING % request.param)
    return Pipeline(Profile(tmp_path))


@pytest.mark.parametrize("between", ["fist", "rock", None])
@pytest.mark.parametrize("distance", [5, 9, 30])
def test_pointing_at_the_far_floor_again_after_a_refusal_moves_nothing(steered, between, distance):
    far = pointing_at(0, -distance)
    relaxed = between and replace(far, angles=actor().pose(between).angles)
    cues = [*ARM, Cue("victory"), Cue(far, 1.5), Cue(relaxed, 0.3), Cue(far, 3)]
    decisions = decided(steered, acted(cues))
    assert "goal refused" in decisions[-1].reason
    assert not moves(decisions)


def test_a_refused_finger_that_goes_unrecognised_moves_nothing(steered):
    cues = [*ARM, Cue("victory"), Cue(pointing_at(0, -9), 6)]
    frames = [steered.name(frame) for frame in acted(cues)]
    for index in range(150, 162):
        unknown = replace(frames[index].postures[0], name="none")
        frames[index] = replace(frames[index], postures=(unknown,))
    decisions = [steered.commander(frame) for frame in frames]
    assert "goal refused" in decisions[149].reason
    assert not moves(decisions)


@pytest.mark.parametrize("lean", [60, -90])
def test_steering_does_not_begin_from_a_leaning_finger(steered, lean):
    decisions = decided(steered, acted([*ARM, Cue(actor().pose("fist", lean)), leaning(lean, 2)]))
    assert gestures_of(decisions) == ["arm"]
    assert not moves(decisions)


@pytest.mark.parametrize(
    "interruption", [leaning(105, 0.1), Cue(actor().pose("fist", 90), 0.2), Cue(None, 0.2)]
)
def test_after_a_dip_or_a_release_steering_begins_upright_again(steered, interruption):
    steering = [*ARM, leaning(0), leaning(95)]
    interrupted = [*steering, interruption]
    level_again = [*interrupted, leaning(90, 2)]
    decisions = decided(steered, acted([*level_again, leaning(0)]))
    assert decisions[len(acted(steering)) - 1].velocity == (0, 1)
    assert not moves(decisions[len(acted(interrupted)) - 1 : len(acted(level_again))])
    assert decisions[-1].velocity == (0.2, 0)


def test_a_missed_frame_does_not_end_a_turn(pipeline):
    cues = [*ARM, leaning(0), leaning(90), Cue(None, 0.05, 0.05), leaning(90)]
    assert decided(pipeline, acted(cues))[-1].velocity == (0, 1)


@pytest.mark.parametrize("lean", [60, 90, 150, 180])
def test_a_drooping_three_does_not_reverse(pipeline, lean):
    turned = Cue(actor().pose("fist", lean))
    frames = acted([*ARM, turned, Cue(actor().pose("three", lean), 2)])
    assert pipeline.name(frames[-1]).postures[0].name == "three"
    assert not moves(decided(pipeline, frames))


@pytest.mark.parametrize(
    ("yaw", "sideways", "barred"),
    [
        (0, 0, "point"),
        (180, 0, "three"),
        (135, 0, "three"),
        (90, 0.25, "point"),
        (90, -0.25, "three"),
        (-90, 0.25, "three"),
    ],
)
@pytest.mark.parametrize("posture", ["point", "three"])
@pytest.mark.parametrize("distance", [0.6, 1.2])
def test_keep_away_bars_the_way_to_the_operator(pipeline, yaw, sideways, barred, posture, distance):
    cosine, sine = np.cos(np.radians(yaw)), np.sin(np.radians(yaw))
    turn = np.eye(4)
    turn[:2, :2] = [[cosine, -sine], [sine, cosine]]
    scene = replace(RIG.scene, camera_to_map=turn @ LEVEL, on_robot=True)
    frames = acted([*ARM, Cue(posture, 1.5)], scene=scene, by=actor((sideways, 0, distance)))
    linear, _ = decided(pipeline, frames)[-1].velocity
    assert (linear == 0) == (posture == barred and distance < 0.8)
