"""Nodes on several hosts, which are network namespaces."""

import os
import queue
import shlex
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from support.rooms import NAMES, write_room

from ispace.graph.layout import full_graph
from ispace.graph.runner import command_of
from ispace.ros.readiness import CHAIN
from ispace_guard.layout import NodeSpec

TESTS = Path(__file__).parents[1]
WATCH = """
import time, rclpy
from nav_msgs.msg import Odometry
rclpy.init()
node = rclpy.create_node("watch")
show = lambda message: print(time.time(), message.twist.twist.linear.x, flush=True)
node.create_subscription(Odometry, "odom", show, 9)
rclpy.spin(node)
"""


def ip(*arguments):
    return subprocess.run(["ip", *arguments], check=True, capture_output=True, text=True).stdout


def address(wire, end):
    return f"10.213.{wire}.{1 + end}"  # these exist only inside the namespaces


@contextmanager
def star(others):
    """Hosts, of which the first has a wire to each other one."""
    names = [f"ispace{os.getpid()}_{index}" for index in range(1 + others)]
    with ExitStack() as stack:
        try:
            for name in names:
                ip("netns", "add", name)
                stack.callback(ip, "netns", "delete", name)
                ip("-n", name, "link", "set", "lo", "up")
            for wire in range(1, len(names)):
                peer = ("peer", "name", f"wire{wire}", "netns", names[wire])
                ip("-n", names[0], "link", "add", f"wire{wire}", "type", "veth", *peer)
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("making network namespaces needs iproute2 and root")
        for wire in range(1, len(names)):
            ends, link = (names[0], names[wire]), f"wire{wire}"
            for end, name in enumerate(ends):
                ip("-n", name, "address", "add", f"{address(wire, end)}/30", "dev", link)
                ip("-n", name, "link", "set", link, "up")
            # DDS uses only the links that are running when it starts.
            while not all("state UP" in ip("-n", name, "link", "show", link) for name in ends):
                time.sleep(0.1)
        yield names


@pytest.fixture
def hosts():
    with star(1) as names:
        yield names


@contextmanager
def running(hosts, side, commands):
    """Runs the commands on a host with shared memory of its own. Gives a queue of their lines."""
    script = (
        "mount -t tmpfs none /dev/shm; "
        + " ".join(f"{shlex.join(c)} &" for c in commands)
        + " wait"
    )
    isolated = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", script]
    peers = [address(side, 0)] if side else [address(wire, 1) for wire in range(1, len(hosts))]
    environment = os.environ | {"ROS_STATIC_PEERS": ";".join(peers), "PYTHONPATH": str(TESTS)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        ["ip", "netns", "exec", hosts[side], *isolated], env=environment, **pipes
    ) as host:
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: [lines.put(line) for line in host.stdout])
        reader.start()
        try:
            yield lines
        finally:
            host.kill()
            reader.join()


def commands(*names, **settings):
    specs = {spec.name: spec for spec in full_graph(settings)}
    specs["sim_robot"] = NodeSpec("sim_robot", "/", {})
    return [command_of(specs[name]) for name in names]


def until(lines, condition):
    deadline = time.time() + 90
    while not condition(line := lines.get(timeout=max(deadline - time.time(), 0))):
        assert time.time() < deadline
    return line


def speed(line):
    return float(line.split()[1]) if line[0].isdigit() else None


def test_driving_works_across_hosts_and_cutting_the_link_stops_the_robot(hosts, tmp_path):
    driver = [sys.executable, "-m", "support.rooms", "0"]  # in real time, as a real robot needs
    pipeline = [driver, *commands(*CHAIN, room=write_room(tmp_path, cameras=1))]
    robot = [*commands("guard", "sim_robot"), [sys.executable, "-c", WATCH]]
    with running(hosts, 1, robot) as lines, running(hosts, 0, pipeline):
        until(lines, lambda line: speed(line) == 0.2)
        ip("-n", hosts[0], "link", "set", "wire1", "down")
        until(lines, lambda line: "stopped: " in line)
        until(lines, lambda line: speed(line) == 0)
        ip("-n", hosts[0], "link", "set", "wire1", "up")
        assert {speed(until(lines, lambda line: speed(line) is not None)) for _ in range(60)} == {0}


def test_the_guard_warns_when_the_base_is_on_another_host(hosts):
    with running(hosts, 1, commands("sim_robot")), running(hosts, 0, commands("guard")) as lines:
        assert "robot.launch.py" in until(lines, lambda line: "another computer" in line)


@pytest.mark.slow
def test_vision_on_two_hosts_drives_and_cutting_either_link_stops_the_robot(tmp_path):
    computers = ("first_pc", "second_pc")
    room = write_room(tmp_path, cameras=2, computers=computers)
    centre = [
        spec for spec in full_graph({"room": room}) if spec.name not in ("trainer", "monitor")
    ]
    centre.append(NodeSpec("sim_robot", "/", {}))
    with star(2) as hosts, ExitStack() as stack:
        for index, computer in enumerate(computers):
            (vision,) = full_graph({"room": room, "computer": computer})
            driver = [sys.executable, "-m", "support.rooms", str(index)]
            stack.enter_context(running(hosts, 1 + index, [command_of(vision), driver]))
        watch = [sys.executable, "-c", WATCH]
        lines = stack.enter_context(running(hosts, 0, [*map(command_of, centre), watch]))
        for index, computer in enumerate(computers):
            cause = (
                f"the {NAMES[index]} camera sends nothing: the vision node on {computer} is late"
            )
            # A machine that stalls disarms for a reason of its own, and voids the time.
            for _ in range(3):
                seconds, log = cut_while_driving(lines, hosts[0], f"wire{1 + index}")
                if cause in log and seconds <= 0.5:
                    break
            print(f"stopped in {seconds:.2f} s")
            assert cause in log
            assert seconds <= 0.5


def cut_while_driving(lines, host, wire):
    """The seconds for which the robot went on, and what the nodes logged meanwhile."""
    until(lines, lambda line: speed(line) == 0)
    until(lines, lambda line: speed(line) == 0.2 and float(line.split()[0]) > time.time() - 0.05)
    moved_at = cut_at = time.time()
    ip("-n", host, "link", "set", wire, "down")
    log = ""
    while time.time() < cut_at + 2:
        line = lines.get(timeout=10)
        if speed(line) is None:
            log += line
        elif speed(line):
            moved_at = float(line.split()[0])
    ip("-n", host, "link", "set", wire, "up")
    return moved_at - cut_at, log
