"""The guard as a real process, before a navigator that is as awkward as Nav2."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from geometry_msgs.msg import PoseStamped, TwistStamped
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Bool, Empty
from support.bridge import FAR, bridged
from support.cli import COMMAND
from support.ros import Probe, fresh_namespace

import ispace_guard
from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes, command_of
from ispace.ros.base import LATCHED
from ispace.sim.navigator import WAYPOINTS, Habits
from ispace_guard.topics import NAVIGATE, THROUGH_POSES
from ispace_msgs.msg import GuardStatus


@pytest.fixture(scope="module")
def shared_bridge():
    with bridged() as bridge:
        bridge.button = bridge.probe.publisher(Bool, "emergency_stop")
        bridge.console = bridge.probe.publisher(Empty, "ispace/stop")
        bridge.rviz = bridge.probe.publisher(PoseStamped, "goal_pose")
        yield bridge


@pytest.fixture
def bridge(shared_bridge):
    yield shared_bridge
    shared_bridge.shown, shared_bridge.delay = None, 0.0
    shared_bridge.navigator.habits = Habits()
    shared_bridge.button.publish(Bool(data=False))
    shared_bridge.console.publish(Empty())
    shared_bridge.probe.spin(0.7)
    shared_bridge.wait_until_ready()


def press_and_release(bridge):
    for pressed in (True, False):
        bridge.button.publish(Bool(data=pressed))


def publish_pose(bridge):
    pose = PoseStamped()
    pose.pose.position.x = FAR[0]
    bridge.rviz.publish(pose)


STOPS = {
    "the open hand": lambda bridge: bridge.hold("open_hand", 0.3),
    "STOP": lambda bridge: bridge.console.publish(Empty()),
    "the emergency stop": press_and_release,
}
OTHERS_GOALS = {
    "RViz": publish_pose,
    "through poses": lambda bridge: bridge.navigator.start(THROUGH_POSES, [FAR]),
    "waypoints": lambda bridge: bridge.navigator.start(WAYPOINTS, [FAR] * 50),
}


@pytest.mark.parametrize(("stop", "start"), list(zip(STOPS, OTHERS_GOALS, strict=True)))
def test_a_stop_ends_anothers_goal_though_cancels_are_rejected(bridge, stop, start):
    OTHERS_GOALS[start](bridge)
    bridge.wait_for_motion()
    bridge.navigator.habits.rejections = 3
    STOPS[stop](bridge)
    assert bridge.comes_to_rest()


def test_a_goal_that_is_taken_late_is_still_cancelled(bridge):
    bridge.navigator.habits = Habits(pickup=4.5, rejections=1)
    before = len(bridge.navigator.goals[NAVIGATE])
    bridge.go()
    STOPS["the open hand"](bridge)
    bridge.probe.wait_for(lambda: len(bridge.navigator.goals[NAVIGATE]) > before, "the goal")
    assert bridge.comes_to_rest()


def test_a_stop_ends_the_waypoint_that_replaced_our_goal(bridge):
    bridge.go()
    bridge.wait_for_motion()
    OTHERS_GOALS["waypoints"](bridge)
    bridge.probe.wait_for(lambda: bridge.state == "disarmed")
    bridge.wait_for_motion()
    STOPS["the open hand"](bridge)
    assert bridge.comes_to_rest()


def test_go_to_is_refused_while_anothers_goal_runs(bridge):
    publish_pose(bridge)
    bridge.wait_for_motion()
    theirs = bridge.navigator.running(NAVIGATE)
    for _ in range(5):
        assert not bridge.asks_for_a_goal()
        if "somebody else's goal" in bridge.reason:
            break
    assert "somebody else's goal" in bridge.reason
    assert bridge.navigator.running(NAVIGATE) is theirs


def test_a_navigator_that_restarts_leaves_no_motion_and_takes_the_next_goal(bridge):
    bridge.go()
    bridge.wait_for_motion()
    bridge.sim.restart_navigator()
    assert bridge.comes_to_rest()
    bridge.go()
    bridge.wait_for_motion()


@pytest.mark.parametrize("motion", ["drive", "go"])
def test_a_killed_guard_is_restarted_and_ends_what_it_left(bridge, motion):
    getattr(bridge, motion)()
    bridge.wait_for_motion()
    bridge.kill_guard()
    assert bridge.comes_to_rest()
    assert bridge.state == "disarmed"


def test_a_guard_that_starts_lets_anothers_goal_be():
    with bridged() as bridge:
        theirs = bridge.navigator.start(NAVIGATE, [FAR])
        bridge.kill_guard()
        bridge.wait_until_ready()
        bridge.probe.spin(1)
        assert theirs.runs


def test_the_emergency_stop_outlasts_a_restart_and_anothers_false(bridge):
    other = bridge.probe.publisher(Bool, "emergency_stop", qos_profile_sensor_data)
    bridge.button.publish(Bool(data=True))
    bridge.probe.wait_for(lambda: "emergency stop" in bridge.reason)
    bridge.kill_guard()
    bridge.probe.wait_for(other.get_subscription_count)
    for _ in range(3):  # past the time in which a new guard takes nobody for gone
        other.publish(Bool(data=False))
        assert not bridge.tries_to_arm()
    assert "emergency stop" in bridge.reason
    bridge.button.publish(Bool(data=False))
    bridge.drive()
    bridge.probe.node.destroy_publisher(other)


@pytest.mark.parametrize("qos", [10, LATCHED], ids=["volatile", "latched"])
def test_one_short_lived_publisher_presses_and_the_next_releases(bridge, qos):
    for pressed, words in ((True, "has left"), (False, "")):
        once = bridge.probe.publisher(Bool, "emergency_stop", qos)
        once.publish(Bool(data=pressed))
        bridge.probe.spin(0.3)
        bridge.probe.node.destroy_publisher(once)
        bridge.probe.wait_for(lambda: words in bridge.statuses[-1].hindrance)  # noqa: B023
    bridge.drive()


def test_commands_over_a_link_whose_delay_grows_are_refused(bridge):
    bridge.drive()
    while bridge.delay < 1:
        bridge.delay += 0.05
        bridge.probe.spin(0.1)
    assert bridge.state == "disarmed"
    assert bridge.comes_to_rest()
    assert not bridge.tries_to_arm()
    assert "late" in bridge.reason


@pytest.mark.parametrize(("node", "role"), [("guard", "guard"), ("gestures", "commander")])
def test_a_second_guard_or_commander_stops_the_robot_and_is_named(bridge, node, role):
    bridge.go()
    with Processes([bridge.specs[node]]) as second:
        bridge.probe.wait_for(lambda: f"a second {role}" in bridge.statuses[-1].hindrance)
        assert bridge.comes_to_rest()
        assert not bridge.tries_to_arm()
        assert f"process {second.running[node].pid} on" in bridge.reason


def test_with_no_guard_nothing_is_armed():
    with bridged() as bridge:
        bridge.arm()
        bridge.processes.running["guard"].kill()
        bridge.probe.wait_for(lambda: bridge.state == "disarmed")
        assert not bridge.tries_to_arm()
        assert "no guard answers" in bridge.reason


def test_a_limit_that_is_mistyped_while_running_disarms_until_it_is_mended(tmp_path):
    with bridged(profile=tmp_path) as bridge:
        bridge.drive()
        (tmp_path / "gestures.yaml").write_text("limits: {lineer: 0.1}")
        bridge.probe.wait_for(lambda: "gestures.yaml" in bridge.reason)
        assert not bridge.tries_to_arm()
        (tmp_path / "gestures.yaml").write_text("limits: {linear: 0.1}")
        bridge.drive()


def test_live_restarts_a_guard_which_greets_the_base_with_unstamped_zeros():
    with Probe(fresh_namespace()) as probe:
        statuses = probe.collect(GuardStatus, "ispace/guard")
        zeros = probe.collect(TwistStamped, "cmd_vel")
        command = [*COMMAND, "live", "--namespace", probe.node.get_namespace()]
        with subprocess.Popen([*command, "--finder", "contour"]) as live:
            try:
                probe.wait_for(lambda: statuses and zeros, "the first zeros")
                first = statuses[-1].sender
                subprocess.run(["kill", "-KILL", re.findall(r"\d+", first)[0]], check=True)
                probe.spin(0.1)
                zeros.clear()
                probe.wait_for(lambda: statuses[-1].sender != first and zeros, "a new guard")
                assert live.poll() is None
            finally:
                live.terminate()
    assert {(m.header.stamp.sec, m.twist.linear.x, m.twist.angular.z) for m in zeros} == {(0, 0, 0)}


@pytest.mark.parametrize("remap", [("cmd_vel", "/cmd_vel"), ("navigate_to_pose", "/navigate")])
def test_a_remap_cannot_lead_out_of_the_sandbox(remap):
    guard = full_graph({"simulator": True, "namespace": fresh_namespace()})[-1]
    command = command_of(replace(guard, remappings=(remap,)))
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert f"to {remap[1]}" in done.stderr


def test_the_guard_runs_from_its_own_folder_with_no_other_part_and_no_opencv(tmp_path):
    shutil.copytree(Path(ispace_guard.__file__).parent, tmp_path / "ispace_guard")
    absent = "ispace ispace_hand ispace_gestures ispace_vision cv2 pydantic scipy click".split()  # noqa: SIM905
    start = f"import sys; sys.modules |= dict.fromkeys({absent}); import ispace_guard.__main__"
    with Probe(fresh_namespace()) as probe:
        statuses = probe.collect(GuardStatus, "ispace/guard")
        place = ["--ros-args", "-r", f"__ns:={probe.node.get_namespace()}"]
        with subprocess.Popen([sys.executable, "-c", start, *place], cwd=tmp_path) as guard:
            try:
                probe.wait_for(lambda: statuses or guard.poll() is not None)
            finally:
                guard.terminate()
    assert (guard.returncode, bool(statuses)) == (0, True)
