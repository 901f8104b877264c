from dataclasses import replace

import numpy as np
import pytest
from support.acting import ARM, acted, gestures_of, moves

from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.performance import Cue
from ispace_hand.errors import InputError

TURN = np.exp(2j * np.pi * np.linspace(0, 1, 40))
# The fingertip's path as the operator sees it: x to their right, y up.
PATHS = {
    "circle_ccw": ("point", 1.2, 0.13 * (TURN - 1)),
    "circle_cw": ("point", 1.2, 0.13 * (TURN.conj() - 1)),
    "v": ("point", 0.8, [0, 0.1 - 0.25j, 0.2]),
    "cross": ("point", 1.2, [0, 0.25 - 0.25j, -0.25j, 0.25]),
    "swipe_left": ("open_hand", 0.3, [0, -0.45]),
    "swipe_right": ("open_hand", 0.3, [0, 0.45]),
}


def with_gestures(folder, text):
    (folder / "gestures.yaml").write_text(f"gestures:\n  {text}")
    return Pipeline(Profile(folder))


def drawn(name, rate=30, before=()):
    posture, seconds, path = PATHS[name]
    frames, start = acted([*before, Cue(posture, 2.5)], rate), 1.05 * len(before) + 0.4
    for frame in frames:
        place = np.interp(
            frame.t - start, np.linspace(0, seconds, len(path)), np.array(path, complex)
        )
        hand = frame.hands[0]
        yield replace(
            frame, hands=(replace(hand, skeleton=hand.skeleton - [place.real, place.imag, 0]),)
        )


@pytest.mark.parametrize("rate", [10, 60])
@pytest.mark.parametrize("name", PATHS)
def test_a_movement_is_published_once_and_commands_nothing(pipeline, name, rate):
    decisions = [pipeline(frame) for frame in drawn(name, rate)]
    assert [decision.movement for decision in decisions if decision.movement] == [name]
    assert not moves(decisions)


def test_a_gesture_may_mix_postures_and_movements(tmp_path):
    pipeline = with_gestures(tmp_path, "wave: {steps: [{posture: fist}, {movement: circle_cw}]}")
    assert gestures_of(pipeline(frame) for frame in drawn("circle_cw", before=[Cue("fist")])) == [
        "wave"
    ]


def test_a_profile_adds_and_removes_gestures(tmp_path):
    text = (
        "reverse: null\n  Spin: {steps: [{posture: FIST, hold: 1}], action: Velocity, angular: 0.5}"
    )
    pipeline = with_gestures(tmp_path, text)
    decisions = [pipeline(frame) for frame in acted([*ARM, Cue("three", 1.5), Cue("fist", 2)])]
    assert gestures_of(decisions) == ["arm", "spin"]
    assert decisions[-1].velocity == (0, 0.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stop: null", "`stop` is built in"),
        ("arm: null", "no gesture has `action: arm`"),
        ("go: {steps: [{posture: fsit}]}", "'go' uses the unknown posture 'fsit'"),
        ("go: {steps: [{movement: zigzag}]}", "go.steps.0: 'zigzag' is not one of"),
        ("go: {steps: [{posture: fist, hold: .nan}]}", "go.steps.0.hold"),
        ("go: {steps: [{posture: fist, holt: 1}]}", "go.steps.0.holt"),
        ("go: {steps: [{posture: fist}], action: velocity}", "go: .*go together"),
        ("go: {steps: [{posture: fist}], action: velocity, linear: 1}", "'go' is faster"),
        ("go: {steps: [{posture: fist, hold: 0.1}], action: steer}", "go: .*passing hand"),
        ("go: {steps: [{movement: v}], action: steer}", "go: .*held posture"),
        ("go: {steps: [{posture: fist}], action: arm}", "go: .*by accident"),
        ("go: {steps: [{posture: open_hand}], action: steer}", "'go' uses open_hand"),
        ("go: {steps: [{posture: three, hold: 2}]}", "'reverse' and 'go' are ambiguous"),
        ("go: {steps: [{posture: point}, {posture: fist}]}", "'drive' and 'go' are ambiguous"),
        ("go: {steps: [{posture: victory}], action: steer}", "'go' and 'arm' are ambiguous"),
    ],
)
def test_a_mistake_or_an_ambiguity_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"gestures.yaml: .*{cause}"):
        with_gestures(tmp_path, text)
