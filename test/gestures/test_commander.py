from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from support.acting import (
    ARM,
    GO_TO,
    HOME,
    RIG,
    acted,
    actor,
    decided,
    gestures_of,
    moves,
    pointing_at,
    with_other,
)

from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.performance import Cue
from ispace.sim.poses import BUILT_IN, OTHERS
from ispace.sim.studio import TARGET
from ispace_gestures.commander import Commander
from ispace_hand.scene import Scene

DRIVE = [*ARM, Cue("point", 1.5)]


def test_nothing_moves_before_arming(pipeline):
    assert not moves(decided(pipeline, acted([Cue("point", 2), Cue("three", 2), *GO_TO])))


@pytest.mark.parametrize(
    "cues",
    [
        [Cue("victory", 0.1, 0.1), Cue("thumb_up")],
        [Cue("victory"), Cue("thumb_up", 0.1), Cue("fist")],
        [Cue("victory"), Cue("fist", 1.2), Cue("thumb_up")],
        [Cue("thumb_up"), Cue("victory")],
        [Cue("victory"), Cue(actor().pose("thumb_up", 180))],
    ],
)
def test_a_short_slow_or_wrong_sequence_does_not_arm(pipeline, cues):
    assert not any(decision.armed for decision in decided(pipeline, acted(cues)))


def test_a_hold_never_counts_across_another_posture(pipeline):
    frames, fist = acted([Cue("victory"), Cue("thumb_up", 3)], 60), acted([Cue("fist")])[0].hands
    broken = [
        replace(f, hands=fist) if f.t > 1 and i % 20 == 0 else f for i, f in enumerate(frames)
    ]
    assert not any(decision.armed for decision in decided(pipeline, broken))


@pytest.mark.parametrize(
    ("posture", "lean", "velocity"),
    [
        ("point", 0, (0.2, 0)),
        ("point", 42, (0.15, 0.5)),
        ("point", 90, (0, 1)),
        ("point", -90, (0, -1)),
        ("point", 135, (0, 0)),
        ("three", 0, (-0.08, 0)),
        ("fist", 0, (0, 0)),
    ],
)
def test_each_driving_posture_gives_its_velocity(pipeline, posture, lean, velocity):
    frames = acted([*ARM, Cue(posture), Cue(actor().pose(posture, lean), 1.5)])
    assert decided(pipeline, frames)[-1].velocity == pytest.approx(velocity, abs=0.01)


def test_behaviour_is_the_same_at_10_and_60_hz():
    cues = [*DRIVE, Cue("three", 1), *GO_TO, Cue("open_hand")]
    events = []
    for rate in (10, 60):
        frames = acted(cues, rate)
        decisions = zip(frames, decided(Pipeline(Profile()), frames), strict=True)
        events.append(
            {decision.gesture: frame.t for frame, decision in decisions if decision.gesture}
        )
    assert list(events[0]) == ["arm", "drive", "reverse", "go_to", "stop"]
    assert events[0] == pytest.approx(events[1], abs=0.15)


@pytest.mark.parametrize("seconds", [0.2, 0.6, 1.0])
def test_passing_from_any_posture_to_any_other_commands_nothing_on_the_way(pipeline, seconds):
    effects = {"point": "drive", "three": "reverse", "open_hand": "stop"}
    gestures, armed = Profile().gesturebase(), [pipeline.name(frame) for frame in acted(ARM, 20)]
    for first, second in permutations(BUILT_IN + OTHERS, 2):
        commander, cues = Commander(gestures), [Cue(first, 0.3), Cue(second, 0.2, seconds)]
        passing = [pipeline.name(replace(f, t=f.t + armed[-1].t + 0.05)) for f in acted(cues, 20)]
        decisions = [commander(frame) for frame in armed + passing][len(armed) :]
        assert set(gestures_of(decisions)) <= {effects.get(first), effects.get(second), "stop"}
        assert not moves(decisions) or {first, second} & {"point", "three"}


def test_a_lost_hand_stops_at_once_and_disarms_after_a_second(pipeline):
    frames = acted([*DRIVE, Cue(None, 1.5), Cue("point", 2)])
    decisions = decided(pipeline, frames)
    lost = next(index for index, frame in enumerate(frames) if not frame.hands)
    assert decisions[lost - 1].velocity[0] == 0.2
    assert not moves(decisions[lost:])
    assert decisions[lost + 25].armed
    assert not decisions[lost + 32].armed


def test_an_idle_operator_is_disarmed(pipeline):
    decisions = decided(pipeline, acted([*ARM, Cue("fist", 15.5)], 10))
    assert decisions[-15].armed
    assert decisions[-1].reason == "no command for 15 s"


@pytest.mark.parametrize(("lean", "stops"), [(0, True), (180, False)])
@pytest.mark.parametrize("cues", [[*ARM, Cue("point", 4)], [*ARM, *GO_TO, Cue(None, 2)]])
def test_a_bystander_stops_the_robot_with_a_raised_hand_only(pipeline, cues, lean, stops):
    frames = with_other(acted(cues), [Cue(actor().pose("open_hand", lean), 0.1)], since=5.5)
    decisions = decided(pipeline, frames)
    assert moves([decisions[164]])
    assert moves([decisions[165]]) != stops


def test_the_operators_open_hand_stops_even_hanging(pipeline):
    decisions = decided(pipeline, acted([*DRIVE, Cue(actor().pose("open_hand", 170))]))
    assert decisions[-1].reason == "the operator's open hand"


@pytest.mark.parametrize("swap_ids", [False, True])
@pytest.mark.parametrize("behind", [0.0, 0.1, 0.3])
def test_a_second_hand_never_takes_over_even_crossing(pipeline, behind, swap_ids):
    others = [*ARM, Cue("three", 5)]
    frames = with_other(
        acted([*ARM, Cue("fist", 7)]), others, 2, lambda t: (0.3 * (5.5 - t), 0, behind)
    )
    if swap_ids:  # as a finder may, when one hand passes behind the other
        swap = lambda frame: tuple(replace(hand, id=3 - hand.id) for hand in frame.hands)  # noqa: E731
        frames = [replace(frame, hands=swap(frame)) if frame.t > 5.5 else frame for frame in frames]
    decisions = decided(pipeline, frames)
    assert gestures_of(decisions) == ["arm"]
    assert not moves(decisions)
    assert decisions[-1].armed == (behind == 0.3 and not swap_ids)


def test_a_hand_that_jumps_is_not_the_operator(pipeline):
    far = actor(HOME + np.array([0.5, 0, 0])).pose("point")
    assert not moves(decided(pipeline, acted([*ARM, Cue(None, 0.1), Cue(far, 2)])))


def test_what_only_one_of_two_cameras_sees_cannot_arm(pipeline):
    frames = [replace(f, hands=(replace(f.hands[0], measured=False),)) for f in acted(DRIVE)]
    assert not moves(decided(pipeline, frames))


@pytest.mark.parametrize(("distance", "advances"), [(0.7, False), (1.2, True)])
def test_a_robot_with_the_cameras_on_it_keeps_away(pipeline, distance, advances):
    frames = acted(DRIVE, scene=replace(RIG.scene, on_robot=True), by=actor((0, 0, distance)))
    assert moves(decided(pipeline, frames)) == advances


def test_go_to_sends_one_goal_and_the_hand_may_drop(pipeline):
    decisions = decided(pipeline, acted([*ARM, *GO_TO, Cue(None, 61)], 10))
    assert decisions[100].goal == pytest.approx(TARGET, abs=0.02)
    assert all(decision.velocity == (0, 0) for decision in decisions)
    assert decisions[-1].reason == "the goal was not reached in 60 s"


@pytest.mark.parametrize(
    ("scene", "spot", "cause"),
    [
        (RIG.scene, (0, -9, 2), "beyond the horizon"),
        (RIG.scene, (0, -9, 0), "the limit is 5 m"),
        (RIG.scene, (0, -3.1, 0), "uncertain"),
        (RIG.scene, (2.3, 1.3, 0), "points away"),
        (replace(RIG.scene, cameras=Scene().cameras), TARGET, "one camera"),
        (replace(RIG.scene, map_frame=""), TARGET, "where the floor is"),
        (replace(RIG.scene, on_robot=True), TARGET, "ride on the robot"),
        (RIG.scene, TARGET, "could not be cancelled"),
    ],
)
def test_a_refused_goal_says_why_and_the_finger_must_be_released(pipeline, scene, spot, cause):
    pipeline.commander.goal_refusal = cause if "cancelled" in cause else ""
    cues = [*ARM, Cue("victory"), Cue(pointing_at(*spot), 1.5), Cue("point", 2)]
    frames = acted([*cues, Cue("fist"), Cue("point", 1)], scene=scene)
    decisions = decided(pipeline, frames)
    assert cause in decisions[-1].reason
    assert not moves(decisions[: len(acted(cues))])
    assert moves(decisions[-1:])


@pytest.mark.parametrize(
    ("change", "clock", "cause"),
    [
        ({"t": 0.0}, None, "jumped back"),
        ({"t": 9.0}, None, "stale input"),
        ({"model_id": "other"}, None, "model changed"),
        ({"fault": "a frozen camera"}, None, "a frozen camera"),
        ({"scene": Scene(np.full((1, 3), np.nan))}, None, "not a number"),
        ({}, 1.0, "stamps are old"),
        ({}, -1.0, "in the future"),
    ],
)
def test_any_fault_disarms_until_a_new_arming(pipeline, change, clock, cause):
    frames, commander = (
        [pipeline.name(frame) for frame in acted([*DRIVE, Cue("point", 2)])],
        pipeline.commander,
    )
    assert moves([commander(frame) for frame in frames[:100]][-1:])
    assert (
        cause in commander(replace(frames[100], **change), clock and frames[100].t + clock).reason
    )
    assert not moves([commander(frame) for frame in frames[101:]])


def test_silence_disarms_between_frames(pipeline):
    frames = acted(DRIVE)
    decided(pipeline, frames)
    assert moves([pipeline.commander.tick(frames[-1].t + 0.25)])
    assert not pipeline.commander.tick(frames[-1].t + 0.35).armed
