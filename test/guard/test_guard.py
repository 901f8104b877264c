import math
from dataclasses import replace

import pytest
from support.guarded import FAR, Guarded

from ispace.sim.navigator import WAYPOINTS
from ispace_guard.guard import STILL, State
from ispace_guard.link import TICKET_LIFE, Heartbeat
from ispace_guard.topics import NAVIGATE, THROUGH_POSES


@pytest.fixture
def rig():
    return Guarded()


def press_and_release(rig):
    rig.guard.emergency.hear("button", True)
    rig.run(0.1)
    rig.guard.emergency.hear("button", False)


STOPS = {
    "the open hand": Guarded.show_stop,
    "STOP": lambda rig: rig.guard.stop(rig.now),
    "the emergency stop": press_and_release,
}
OTHERS_GOALS = {
    "a pose": Guarded.publish_pose,
    "an action's goal": lambda rig: rig.navigator.start(NAVIGATE, [FAR]),
    "through poses": lambda rig: rig.navigator.start(THROUGH_POSES, [FAR, FAR]),
    "waypoints": lambda rig: rig.navigator.start(WAYPOINTS, [FAR] * 50),
}
each_stop = pytest.mark.parametrize("stop", STOPS.values(), ids=STOPS)
each_goal_of_others = pytest.mark.parametrize("start", OTHERS_GOALS.values(), ids=OTHERS_GOALS)


def test_its_states_have_names(rig):
    states = [rig.guard.state]
    for act in (rig.arm, rig.drive, rig.go, rig.show_stop, lambda: rig.run(2)):
        act()
        rig.run(0.05)
        states.append(rig.guard.state)
    assert states == ["idle", "armed", "driving", "navigating", "stopping", "idle"]


def test_commands_pass_within_the_limits(rig):
    rig.drive(0.1, 0.5)
    assert rig.sent[-1] == (0.1, 0.5)
    rig.drive(-9, 9)
    assert rig.sent[-1] == (-0.22, 2.84)


def test_a_stop_is_a_short_burst_of_zeros_and_then_silence(rig):
    rig.drive()
    rig.wish, rig.sent = replace(rig.wish, linear=0.0), []
    rig.run(0.5)
    assert set(rig.sent) == {STILL}
    rig.sent = []
    rig.run(2)
    assert not rig.sent


@pytest.mark.parametrize(
    "trouble", [None, Heartbeat(linear=math.nan), Heartbeat(goal=(math.inf, 0))], ids=str
)
def test_silence_or_a_bad_number_trips_it_until_a_new_arming(rig, trouble):
    rig.drive()
    driving = rig.wish
    rig.wish = trouble and replace(trouble, arming_id=driving.arming_id)
    rig.run(0.35)
    assert (rig.moves, rig.guard.report.tripped_id) == (False, driving.arming_id)
    for rig.wish in (driving, Heartbeat(), driving):
        assert not rig.run(1)
    rig.drive()
    assert rig.moves


@pytest.mark.parametrize("growth", [0.02, 0.2, 0.6])
def test_over_a_link_whose_delay_grows_a_stop_is_never_late(rig, growth):
    rig.drive()
    while rig.delay < 2:
        rig.delay += growth * 0.1
        rig.run(0.1)
        assert rig.delay < TICKET_LIFE + 0.1 or not rig.moves
    assert "late" in rig.guard.report.reason
    rig.drive()
    assert not rig.run(5)


def test_a_restarted_guard_sends_zeros_and_resumes_nothing(rig):
    rig.drive()
    rig.start_guard()
    assert not rig.run(3)


def test_an_arming_that_was_under_way_at_a_stop_does_not_count(rig):
    rig.delay = 0.2
    rig.drive()
    rig.guard.stop(rig.now)
    assert not rig.run(2)


@pytest.mark.parametrize("role", ["guard", "commander"])
def test_a_second_guard_or_commander_blocks_arming_and_is_named(rig, role):
    rig.drive()
    for _ in range(10):
        if role == "guard":
            rig.guard.guards.hear("ourselves", rig.now)
            rig.guard.guards.hear("the rival", rig.now)
        else:
            rig.guard.hear(Heartbeat(sender="the rival"), rig.now)
        rig.drive()
        assert not rig.moves
    assert f"a second {role}" in rig.guard.hindrance(rig.now)
    assert "the rival" in rig.guard.hindrance(rig.now)
    rig.run(1)
    rig.drive()
    assert rig.moves


def test_a_goal_is_sent_once_and_its_end_is_reported(rig):
    rig.go((0.3, 0))
    rig.run(5)
    assert len(rig.navigator.goals[NAVIGATE]) == 1
    assert (rig.guard.report.ended_goal_id, rig.guard.state) == (rig.wish.goal_id, State.ARMED)


@pytest.mark.parametrize("pickup", [0.1, 2, 8, 100])
@pytest.mark.parametrize("restarts", [False, True])
def test_our_goal_stays_unwanted_however_late_it_is_taken(rig, pickup, restarts):
    rig.navigator.habits.pickup, rig.navigator.habits.rejections = pickup, 3
    rig.go()
    rig.wish = Heartbeat()
    if restarts:
        rig.start_guard()
    rig.run(pickup + 0.3)
    assert rig.navigator.goals[NAVIGATE]
    assert not rig.run(3)


@each_stop
@each_goal_of_others
def test_a_stop_ends_anybodys_goal_and_lets_a_later_one_be(rig, stop, start):
    start(rig)
    assert rig.run(1)
    rig.navigator.habits.rejections = 3
    stop(rig)
    rig.run(0.5)
    assert not rig.run(3)
    start(rig)
    rig.run(3)
    assert rig.moves


@each_stop
def test_a_stop_ends_anothers_pose_that_is_taken_late(rig, stop):
    rig.navigator.habits.pickup = 5
    rig.publish_pose()
    stop(rig)
    rig.run(5.3)
    assert not rig.run(3)


@each_goal_of_others
def test_go_to_is_refused_beside_anothers_goal_which_runs_on(rig, start):
    start(rig)
    rig.run(1)
    rig.go((0, 50))
    rig.run(2)
    assert "somebody else's goal" in rig.guard.report.reason
    assert (rig.moves, rig.robot.y) == (True, 0)


@each_goal_of_others
def test_a_restarted_guard_cancels_only_what_its_predecessor_left(rig, start):
    rig.go()
    rig.run(1)
    rig.start_guard()
    rig.run(0.3)
    assert not rig.run(2)
    start(rig)
    rig.run(1)
    rig.start_guard()
    rig.run(3)
    assert rig.moves


def test_a_navigator_that_restarts_ends_our_goal_and_takes_the_next(rig):
    rig.go()
    rig.run(1)
    rig.restart_navigator()
    rig.run(0.1)
    assert not rig.run(1)
    rig.go()
    assert rig.run(1)


def test_a_navigator_that_dropped_a_goal_does_not_end_go_to_for_good(rig):
    rig.navigator.habits.active = False
    rig.go()
    rig.run(4)
    assert rig.guard.report.reason == "the navigator did not take the goal"
    rig.navigator.habits.active = True
    rig.drive()
    assert rig.moves
    rig.wish = Heartbeat()
    rig.run(30)
    rig.go()
    rig.run(3)
    assert rig.moves


def test_a_held_emergency_stop_outlasts_a_restart_and_stops_every_new_goal(rig):
    rig.guard.emergency.hear("button", True)
    rig.start_guard()
    rig.run(10)
    rig.drive()
    assert not rig.run(1)
    rig.navigator.start(WAYPOINTS, [FAR] * 50)
    rig.run(0.3)
    assert not rig.run(1)
    rig.guard.emergency.hear("button", False)
    assert not rig.run(1)
    rig.drive()
    assert rig.moves
