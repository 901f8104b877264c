"""The operator is a person, and nobody else can inherit that."""

from dataclasses import replace

import numpy as np
import pytest
from support.acting import ARM, HOME, RIG, acted, actor, moves

from bench import room, takeovers
from bench.scenes import arms, cast_of, play
from ispace.sim.performance import Cue
from ispace.sim.room import Character
from ispace_hand.points import Hand

MONO = replace(RIG.scene, cameras=RIG.scene.cameras[:1])


def decided(cast, seconds, where=room.ROOM):
    return [moment.decision for moment in play(where, cast_of(*cast), seconds, 0, pixels=False)]


def armed_operator():
    operator = Character(3, 2.5, 180, seed=1)
    return operator, arms(operator, 0.2, np.random.default_rng(0))


@pytest.mark.parametrize("where", [room.ROOM, takeovers.WEBCAM_ROOM], ids=["room", "webcam"])
@pytest.mark.parametrize("away", ["hide", "lower"])
def test_the_operator_may_put_their_hand_away_and_carry_on(where, away):
    operator, t = armed_operator()
    end = operator.show("point", getattr(operator, away)(t) + 2) + 1
    decisions = decided([operator], end, where)
    assert [each.gesture for each in decisions if each.gesture] == ["arm", "drive"]
    assert moves(decisions[-1:])
    assert {each.operator for each in decisions if each.armed} == {1}


def test_the_operators_other_hand_does_not_command():
    operator, t = armed_operator()
    other = "left" if operator.body.dominant == "right" else "right"
    operator.lower(t)
    decisions = decided([operator], operator.show("point", t + 0.7, other) + 1.5)
    assert decisions[-1].armed
    assert not moves(decisions)


def test_an_operator_who_leaves_is_disarmed():
    operator, t = armed_operator()
    operator.lower(t)
    end = operator.walk_to(3, 4.6, t) + 2.5
    assert "lost" in decided([operator], end, takeovers.WEBCAM_ROOM)[-1].reason


@pytest.mark.parametrize("seed", range(4))
def test_the_operator_stays_so_while_crossing_the_room_among_three_others(seed):
    assert room.crossing(seed, pixels=False) == "stayed the operator, and drove"


@pytest.mark.parametrize(("pose", "stops"), [("arms_up", True), ("arms_out", False)])
def test_anybodys_hands_above_the_head_stop_though_no_hand_can_be_read(pipeline, pose, stops):
    visitor = Character(2, 2, seed=4)
    getattr(visitor, pose)(0.5)
    frames = [m.postures for m in play(room.ROOM, cast_of(visitor), 1.5, 0, pixels=False)]
    decisions = [pipeline.commander(replace(frame, postures=())) for frame in frames]
    assert [each.gesture for each in decisions if each.gesture] == ["stop"] * stops


def with_hands(frames, hands_of):
    return [replace(frame, hands=hands_of(frame.t, frame.hands[0])) for frame in frames]


@pytest.mark.parametrize("same_id", [True, False])
def test_before_one_camera_a_hand_behind_the_operators_does_not_inherit(pipeline, same_id):
    behind = actor(HOME * 4 / 3)
    pointing = behind.skeleton_of(behind.pose("point"))
    frames = with_hands(
        acted([*ARM, Cue("fist", 3)], scene=MONO),
        lambda t, hand: (hand if t < 3 else Hand(1 if same_id else 2, pointing, measured=False),),
    )
    decisions = [pipeline(frame) for frame in frames]
    assert any(each.armed for each in decisions)
    assert not moves(decisions)
    assert not decisions[-1].armed


@pytest.mark.parametrize(("glass", "arms"), [(0.6, True), (0.3, False)])
@pytest.mark.parametrize("image_first", [False, True])
def test_a_reflection_never_becomes_the_operator(pipeline, glass, arms, image_first):
    def both(_, hand):
        image = Hand(2, hand.skeleton * (-1, 1, 1) + (2 * glass, 0, 0), measured=False)
        return (image, hand) if image_first else (hand, image)

    cues = [*ARM, Cue("point"), Cue(actor().pose("point", 45))]
    last = [pipeline(frame) for frame in with_hands(acted(cues, scene=MONO), both)][-1]
    assert (last.armed, last.velocity[1] > 0) == (arms, arms)
    assert arms or "mirror" in last.reason


@pytest.mark.parametrize("seed", range(2))
def test_from_pixels_a_hand_that_is_hidden_for_half_a_second_stays_the_operators(seed):
    assert takeovers.hand_hidden(seed) == takeovers.KEPT


@pytest.mark.slow
@pytest.mark.parametrize("scene", list(takeovers.SCENES)[:6])
def test_from_pixels_nobody_takes_over(scene):
    assert takeovers.TAKEN not in takeovers.counted(takeovers.SCENES[scene], range(2))
