"""Whatever happens, in whatever order."""

from hypothesis import given, settings, target
from hypothesis import strategies as st
from support.guarded import FAR, Guarded

from ispace.sim.navigator import WAYPOINTS
from ispace_guard.link import Heartbeat
from ispace_guard.topics import NAVIGATE, THROUGH_POSES

OURS = (100.0, 100.0)
LATEST_PICKUP = 6.0
# Seconds for which the navigator may drive before a cancel is through. It rejects up to four.
SLIP = 0.5

EVENTS = {
    "drive": Guarded.drive,
    "go_to": lambda rig: rig.go(OURS),
    "disarm": lambda rig: setattr(rig, "wish", Heartbeat()),
    "silence": lambda rig: setattr(rig, "wish", None),
    "a pose": Guarded.publish_pose,
    "waypoints": lambda rig: rig.navigator.start(WAYPOINTS, [FAR] * 20),
    "through poses": lambda rig: rig.navigator.start(THROUGH_POSES, [FAR]),
    "the guard restarts": Guarded.start_guard,
    "the navigator restarts": Guarded.restart_navigator,
    "it is prompt": lambda rig: setattr(rig.navigator.habits, "pickup", 0.05),
    "it is late": lambda rig: setattr(rig.navigator.habits, "pickup", LATEST_PICKUP),
    "it rejects": lambda rig: setattr(rig.navigator.habits, "rejections", 4),
    "STOP": lambda rig: rig.guard.stop(rig.now),
}
STOPS = {
    "the open hand": Guarded.show_stop,
    "STOP": lambda rig: rig.guard.stop(rig.now),
    "the emergency stop": lambda rig: rig.guard.emergency.hear("button", True),
}
MISHAPS = ["the guard restarts", "the navigator restarts", "it rejects"]
pauses = st.sampled_from([0.025, 0.1, 0.6, 3.5])
stories = st.lists(st.tuples(st.sampled_from(list(EVENTS)), pauses), min_size=3, max_size=9)
aftermaths = st.lists(st.tuples(st.sampled_from(MISHAPS), pauses), max_size=3)


def played(rig, story):
    for event, pause in story:
        EVENTS[event](rig)
        rig.run(pause)
    return rig


@settings(max_examples=400)
@given(stories, st.sampled_from(list(STOPS)), aftermaths)
def test_after_a_stop_nothing_moves(story, stop, aftermath):
    rig = played(Guarded(), story)
    target(float(rig.moves))
    STOPS[stop](rig)
    rig.run(0.025)
    poses = len(rig.guard.goals.queue)
    moving = 0.0
    for event, pause in [*aftermath, ("disarm", LATEST_PICKUP + 1)]:
        EVENTS[event](rig)
        moving += sum(0.025 for _ in range(round(pause / 0.025)) if rig.run(0.025))
    assert moving <= SLIP * (1 + poses)
    assert not rig.run(2)


@settings(max_examples=400)
@given(stories, st.sampled_from(["disarm", "silence", "the guard restarts"]))
def test_our_goal_never_outlives_its_arming(story, end):
    rig = played(Guarded(), [*story, (end, LATEST_PICKUP + 1)])
    running = rig.navigator.running(NAVIGATE)
    assert not running or running.places != [OURS]
