"""Runs the graph as plain processes, for where there is no `ros2 launch`."""

import importlib.util
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event

from ispace.graph.layout import NodeSpec, node_environment
from ispace_hand.errors import InputError

PARENT_VARIABLE = "ISPACE_PARENT"  # a node exits when this process is no longer its parent
_GRACE = 5.0  # seconds for a node to finish


def require_ros() -> None:
    """Says how to get ROS if it is missing."""
    for module in ("rclpy", "ispace_msgs.msg"):
        try:
            found = importlib.util.find_spec(module)
        except ModuleNotFoundError:
            found = None
        if found is None or found.origin is None:
            raise InputError(
                f"this command needs ROS 2, and {module.partition('.')[0]} is not installed. Use "
                "./run in a clone of ispace, which installs it, or build ispace with colcon and "
                "source the workspace."
            )


def isolate() -> None:
    """Puts this process and its children on a private ROS domain that stays on this computer."""
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_LOCALHOST_ONLY", "CYCLONEDDS_URI",
                 "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"):  # fmt: skip
        os.environ.pop(name, None)
    free = [str(n) for n in range(40, 102) if str(n) != os.environ.get("ROS_DOMAIN_ID")]
    os.environ |= {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_DOMAIN_ID": secrets.choice(free),
    }
    os.environ.update(node_environment())


def command_of(spec: NodeSpec) -> list[str]:
    """The command line that starts the node."""
    arguments = ["-r", f"__ns:={spec.namespace}"]
    for name, value in spec.parameters.items():
        arguments += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    for source, target in spec.remappings:
        arguments += ["-r", f"{source}:={target}"]
    # -P: a folder named ispace in the working directory, such as a clone, must not be imported.
    return [sys.executable, "-P", "-m", "ispace.nodes.main", spec.name, "--ros-args", *arguments]


class Processes:
    """The graph's nodes. Leaving the `with` block ends them all."""

    def __init__(self, specs: Sequence[NodeSpec] = ()) -> None:
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self._required: set[str] = set()
        for spec in specs:
            self.start(spec)

    def __enter__(self) -> "Processes":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.running.values():
            process.send_signal(signal.SIGINT)
        deadline = time.monotonic() + _GRACE
        for process in self.running.values():
            try:
                process.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def start(self, spec: NodeSpec) -> None:
        """Starts one more node."""
        environment = node_environment(spec.name) | {PARENT_VARIABLE: str(os.getpid())}
        if spec.required:
            self._required.add(spec.name)
        # In a group of their own, nodes get one signal from us and none from the terminal.
        self.running[spec.name] = subprocess.Popen(
            command_of(spec), env=environment, stdin=subprocess.DEVNULL, start_new_session=True
        )

    def exit_code(self) -> int | None:
        """None while all required nodes run. Otherwise the worst code of those that ended."""
        codes = [self.running[name].poll() for name in self._required]
        return max((code if code >= 0 else 1 for code in codes if code is not None), default=None)


@contextmanager
def interruptions() -> Iterator[Event]:
    """Turns Ctrl-C and its kin into a flag, so that there is always time to stop the robot."""
    asked = Event()
    kinds = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = [signal.signal(kind, lambda *_: asked.set()) for kind in kinds]
    try:
        yield asked
    finally:
        for kind, handler in zip(kinds, before, strict=True):
            signal.signal(kind, handler)


def run(specs: Sequence[NodeSpec]) -> int:
    """Runs the nodes until one of them ends or the user interrupts. Returns the exit code."""
    with interruptions() as interrupted, Processes(specs) as processes:
        while (code := processes.exit_code()) is None and not interrupted.is_set():
            time.sleep(0.05)
    return code or 0
