"""Runs the graph as plain processes, for where there is no `ros2 launch`."""

import importlib.util
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Sequence

from ispace.graph.layout import node_environment
from ispace_guard.layout import MISTAKE, NodeSpec, OnExit
from ispace_guard.signals import PARENT_VARIABLE, interruptions
from ispace_hand.errors import InputError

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
    os.environ.update(node_environment() | dict(os.environ))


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
        self._specs: dict[str, NodeSpec] = {}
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
        environment = spec.environment | dict(os.environ) | {PARENT_VARIABLE: str(os.getpid())}
        self._specs[spec.name] = spec
        # In a group of their own, nodes get one signal from us and none from the terminal.
        self.running[spec.name] = subprocess.Popen(
            command_of(spec), env=environment, stdin=subprocess.DEVNULL, start_new_session=True
        )

    def supervise(self) -> int | None:
        """Restarts the nodes that ask for it. Returns an exit code once the graph has to end."""
        codes = []
        for name, spec in self._specs.items():
            code = self.running[name].poll()
            if code is None or spec.on_exit is OnExit.CARRY_ON:
                continue
            if spec.on_exit is OnExit.RESTART and code != MISTAKE:
                print(f"The {name} ended with code {code}, and is restarted.", file=sys.stderr)
                self.start(spec)
            else:
                codes.append(code if code >= 0 else 1)
        return max(codes, default=None)


def run(specs: Sequence[NodeSpec]) -> int:
    """Runs the nodes until one of them ends or the user interrupts. Returns the exit code."""
    with interruptions() as interrupted, Processes(specs) as processes:
        while (code := processes.supervise()) is None and not interrupted.is_set():
            time.sleep(0.02)
    return code or 0
