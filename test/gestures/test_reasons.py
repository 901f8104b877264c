"""What a disarmed robot says, and that a fault never hides a stop."""

from dataclasses import replace

import numpy as np
import pytest
from support.acting import ARM, acted, actor, gestures_of

from ispace.sim.performance import Cue
from ispace_hand.scene import Scene


def named(pipeline, cues):
    return [pipeline.name(frame) for frame in acted(cues)]


@pytest.mark.parametrize(
    ("fault", "age", "cause"), [("no guard answers", 0, "no guard"), ("", 0.45, "stamps are old")]
)
def test_a_fault_is_the_reason_for_as_long_as_it_blocks_arming(pipeline, fault, age, cause):
    *faulty, sound = named(pipeline, ARM)
    for frame in faulty:
        decision = pipeline.commander(replace(frame, fault=fault), frame.t + age)
        assert not decision.armed
        assert cause in decision.reason
        assert cause in pipeline.commander.tick(frame.t + 0.01).reason
    assert pipeline.commander(sound, sound.t).reason == "not armed yet"


def test_silence_is_the_reason_until_frames_come_again(pipeline):
    frames = named(pipeline, [Cue("fist", 2)])
    pipeline.commander(frames[0])
    assert "stale input" in pipeline.commander.tick(1.0).reason
    assert [pipeline.commander(frame) for frame in frames[40:]][-1].reason == "not armed yet"


@pytest.mark.parametrize("cues", [[], ARM])
def test_a_stop_from_outside_stays_the_reason_and_outlasts_a_fault(pipeline, cues):
    *before, first, faulty, last = named(pipeline, [*cues, Cue("fist")])
    for frame in before:
        pipeline.commander(frame)
    assert pipeline.commander.disarm("STOP was pressed").reason == "STOP was pressed"
    assert pipeline.commander(first).reason == "STOP was pressed"
    assert pipeline.commander(replace(faulty, fault="frozen")).reason == "frozen"
    assert pipeline.commander(last).reason == "STOP was pressed"


def test_the_fault_that_disarmed_stays_readable(pipeline):
    *before, faulty, sound = named(pipeline, ARM)
    assert [pipeline.commander(frame) for frame in before][-1].armed
    pipeline.commander(replace(faulty, fault="frozen"))
    assert pipeline.commander(sound).reason == "frozen"


def test_each_stop_is_reported_once_during_a_fault(pipeline):
    frames = named(pipeline, [Cue("fist"), Cue("open_hand")] * 2)
    decisions = [pipeline.commander(replace(frame, fault="a second guard")) for frame in frames]
    assert gestures_of(decisions) == ["stop", "stop"]


def test_the_operators_stop_is_reported_on_the_frame_where_a_fault_begins(pipeline):
    cues = [*ARM, Cue(actor().pose("fist", 120)), Cue(actor().pose("open_hand", 120), 0.1, 1e-6)]
    decisions = [
        pipeline.commander(replace(frame, fault="frozen") if frame.t >= 3.15 else frame)
        for frame in named(pipeline, cues)
    ]
    assert gestures_of(decisions) == ["arm", "stop"]


def test_a_frame_that_is_not_finite_shows_no_stop(pipeline):
    frame = named(pipeline, [Cue("open_hand")])[0]
    broken = replace(frame, scene=Scene(np.full((1, 3), np.nan)), fault="frozen")
    assert pipeline.commander(broken).gesture is None
