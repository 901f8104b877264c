"""Whatever the hands do, and whatever goes wrong."""

from functools import cache

import numpy as np
from hypothesis import given, settings, target
from hypothesis import strategies as st
from support.acting import RIG, actor, pointing_at

from ispace.profile import Profile
from ispace.sim.studio import TARGET
from ispace_gestures.commander import Commander
from ispace_gestures.engagement import State
from ispace_hand.points import Hand
from ispace_hand.postures import Posture, Postures

GESTURES = Profile().gesturebase()
POSES = {
    name: (name, actor().pose(name))
    for name in ("victory", "thumb_up", "point", "three", "open_hand")
}
POSES |= {
    "left": ("point", actor().pose("point", 50)),
    "right": ("point", actor().pose("point", -90)),
    "floor": ("point", pointing_at(*TARGET)),
    "unknown": ("none", actor().pose("rock")),
}

shown = st.sampled_from([*POSES, None])
other = st.sampled_from([None] * 12 + list(POSES))
trouble = st.sampled_from([""] * 15 + ["gap", "back", "fault", "model", "outside"])
stretch = st.tuples(shown, other, st.floats(0.05, 1.6), trouble)
arming = st.just([("victory", None, 0.6, ""), ("thumb_up", None, 0.6, "")])
stories = st.lists(arming | st.lists(stretch, min_size=1, max_size=4), max_size=8)


@cache
def posture(key, hand):
    name, pose = POSES[key]
    skeleton = (
        actor()
        .person.hand(pose.angles, pose.wrist + np.array([0.5 * hand, 0, 0]), pose.turn)
        .skeleton
    )
    return Posture(Hand(hand, skeleton), name, 1.0, float(name == "open_hand"))


@settings(max_examples=200)
@given(stories, st.sampled_from([10, 30]))
def test_no_motion_unless_armed_limits_hold_and_stop_always_wins(story, rate):
    commander, limits, t, model, moved = Commander(GESTURES), GESTURES.limits, 0.0, 0, 0
    before = commander(Postures(t, model_id="0"))
    for first, second, seconds, event in (each for part in story for each in part):
        postures = tuple(posture(key, hand) for hand, key in enumerate((first, second)) if key)
        t, model = t + {"gap": 0.5, "back": -5}.get(event, 0), model + (event == "model")
        if event == "outside":
            before = commander.disarm("outside")
        for frame in range(max(round(seconds * rate), 1)):
            t += 1 / rate
            now = commander(
                Postures(t, postures, RIG.scene, str(model), "broken" * (event == "fault"))
            )
            if "open_hand" in (first, second) or (event and frame == 0):
                assert not now.armed
            assert now.armed <= (before.armed or now.gesture == "arm")
            assert (now.goal is not None) == (now.state is State.NAVIGATING)
            if now.velocity != (0, 0):
                moved += 1
                assert now.state is State.ARMED
                assert now.subject.name in ("point", "three")
            most = (
                (limits.linear, limits.angular),
                (limits.linear_acceleration, limits.angular_acceleration),
            )
            for new, old, speed, acceleration in zip(
                now.velocity, before.velocity, *most, strict=True
            ):
                assert (
                    abs(new) <= min(speed, abs(old) * (new * old > 0) + acceleration / rate) + 1e-9
                )
            before = now
    target(moved)
