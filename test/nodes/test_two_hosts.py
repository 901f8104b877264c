"""The pipeline on one host, and the guard and robot on another, in network namespaces."""

import os
import queue
import shlex
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from ispace.graph.layout import full_graph
from ispace.graph.runner import command_of

ADDRESSES = ("10.213.0.1", "10.213.0.2")  # they exist only inside the two namespaces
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


@pytest.fixture
def hosts():
    names = [f"ispace{os.getpid()}{letter}" for letter in "ab"]
    with ExitStack() as stack:
        try:
            for name in names:
                ip("netns", "add", name)
                stack.callback(ip, "netns", "delete", name)
            ip(
                "-n",
                names[0],
                "link",
                "add",
                "wire",
                "type",
                "veth",
                "peer",
                "name",
                "wire",
                "netns",
                names[1],
            )
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("making network namespaces needs iproute2 and root")
        for name, address in zip(names, ADDRESSES, strict=True):
            ip("-n", name, "address", "add", f"{address}/30", "dev", "wire")
            for link in ("lo", "wire"):
                ip("-n", name, "link", "set", link, "up")
        # DDS uses only the links that are running when it starts.
        while not all("state UP" in ip("-n", name, "link", "show", "wire") for name in names):
            time.sleep(0.1)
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
    environment = os.environ | {"ROS_STATIC_PEERS": ADDRESSES[1 - side]}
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


def commands(*names):
    specs = {spec.name: spec for spec in full_graph({"simulator": True, "real_robot": True})}
    specs["sim_robot"] = replace(specs["guard"], name="sim_robot", parameters={})
    return [command_of(specs[name]) for name in names]


def until(lines, condition):
    deadline = time.time() + 90
    while not condition(line := lines.get(timeout=max(deadline - time.time(), 0))):
        assert time.time() < deadline
    return line


def speed(line):
    return float(line.split()[1]) if line[0].isdigit() else None


def test_driving_works_across_hosts_and_cutting_the_link_stops_the_robot(hosts):
    pipeline = commands("sim_operator", "vision", "modeller", "identifier", "gestures")
    robot = [*commands("guard", "sim_robot"), [sys.executable, "-c", WATCH]]
    with running(hosts, 1, robot) as lines, running(hosts, 0, pipeline):
        until(lines, lambda line: speed(line) == 0.2)
        ip("-n", hosts[0], "link", "set", "wire", "down")
        until(lines, lambda line: "stopped: " in line)
        until(lines, lambda line: speed(line) == 0)
        ip("-n", hosts[0], "link", "set", "wire", "up")
        assert {speed(until(lines, lambda line: speed(line) is not None)) for _ in range(60)} == {0}


def test_the_guard_warns_when_the_base_is_on_another_host(hosts):
    with running(hosts, 1, commands("sim_robot")), running(hosts, 0, commands("guard")) as lines:
        assert "robot.launch.py" in until(lines, lambda line: "another computer" in line)
