import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ispace_gestures.guard import Guard, Heartbeat, Orders

ZERO = (0.0, 0.0)
DRIVING, GOING = Heartbeat(7, 0.1, 0.5), Heartbeat(7, goal_id=7, goal=(1.0, 2.0))


@pytest.fixture
def guard():
    guard = Guard(0.22, 2.84)
    assert guard.hear(Heartbeat(), 0.0) == Orders()
    return guard


def ticks(guard, start, stop):
    return [guard.tick(step / 100) for step in range(round(start * 100), round(stop * 100))]


def test_commands_pass_within_the_limits(guard):
    assert guard.hear(DRIVING, 0.05).velocity == (0.1, 0.5)
    assert guard.hear(Heartbeat(7, -9, 9), 0.1).velocity == (-0.22, 2.84)


def test_a_stop_is_a_short_burst_of_zeros_and_then_silence(guard):
    guard.hear(DRIVING, 0.05)
    sent = [guard.hear(Heartbeat(7), step / 10).velocity for step in range(1, 20)]
    assert sent == [ZERO] * 4 + [None] * 15


def test_silence_trips_it_until_a_new_arming(guard):
    guard.hear(DRIVING, 0.05)
    assert guard.tick(0.3).velocity is None
    assert guard.tick(0.36).velocity == ZERO
    assert (guard.hear(DRIVING, 0.4).velocity, guard.tripped_id) == (ZERO, 7)
    guard.hear(Heartbeat(), 0.45)
    assert guard.hear(DRIVING, 0.5).velocity == ZERO
    guard.hear(Heartbeat(), 0.55)
    assert guard.hear(Heartbeat(8, 0.1), 0.6).velocity == (0.1, 0)


def test_a_restarted_guard_resumes_nothing():
    guard = Guard(0.22, 2.84)
    assert {guard.hear(DRIVING, step / 20).velocity for step in range(20)} == {ZERO, None}


def test_releasing_the_emergency_stop_resumes_nothing(guard):
    guard.hear(DRIVING, 0.05)
    assert guard.emergency_stop(True, 0.06).velocity == ZERO
    guard.emergency_stop(False, 0.07)
    assert guard.hear(DRIVING, 0.1).velocity == ZERO
    assert guard.reason == "the emergency stop"


def test_a_goal_is_sent_once_and_its_cancel_repeats_until_confirmed(guard):
    assert [guard.hear(GOING, t) for t in (0.05, 0.1)] == [Orders(goal=(1, 2)), Orders()]
    guard.navigator_reports(running=True)
    assert sum(orders.cancel for orders in ticks(guard, 0.1, 5)) > 40
    guard.navigator_reports(running=False)
    assert set(ticks(guard, 5, 7)) == {Orders(ZERO), Orders()}


def test_a_cancel_that_overtakes_its_goal_is_repeated(guard):
    guard.hear(GOING, 0.05)
    assert guard.hear(Heartbeat(), 0.06).cancel
    guard.navigator_reports(running=True)
    assert guard.tick(0.2).cancel


def test_a_finished_goal_is_not_sent_again(guard):
    guard.hear(GOING, 0.05)
    guard.navigator_reports(running=False)
    assert (guard.hear(GOING, 0.1), guard.ended_goal_id) == (Orders(), 7)


speeds = st.sampled_from([0.0, 0.1, -5.0, 5.0, 0.2, 0.15, math.nan, math.inf])
beats = st.builds(Heartbeat, st.integers(0, 3), speeds, speeds, st.sampled_from([0, 0, 0, 1]))
events = st.lists(
    st.tuples(st.sampled_from([0.02] * 6 + [0.5]), beats | st.just(Heartbeat()) | st.booleans())
)


@settings(max_examples=300)
@given(events)
def test_it_moves_only_on_a_sound_and_unbroken_arming(events):
    guard, now, heard_at, pressed, last, spoiled = Guard(0.22, 2.84), 0.0, -9.0, False, 0, {0}
    for wait, event in events:
        now += wait
        if isinstance(event, bool):
            pressed, orders = event, guard.emergency_stop(event, now)
            spoiled |= {last} if pressed else set()
        else:
            orders = guard.hear(event, now)
            if pressed or now - heard_at > 0.3 or not math.isfinite(event.linear + event.angular):
                spoiled |= {event.arming_id}
            spoiled |= {last} - {event.arming_id}
            heard_at, last = now, event.arming_id
        if orders.goal or orders.velocity not in (None, ZERO):
            assert last not in spoiled
            assert orders.goal or (
                abs(orders.velocity[0]) <= 0.22 and abs(orders.velocity[1]) <= 2.84
            )


def test_the_guard_node_needs_none_of_the_vision_libraries():
    pytest.importorskip("rclpy")
    check = "import sys, ispace.nodes.main, ispace.nodes.guard; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", check], capture_output=True, text=True, check=True
    )
    assert not {"cv2", "pydantic", "scipy", "rosbags", "click", "platformdirs"} & set(
        loaded.stdout.split()
    )
