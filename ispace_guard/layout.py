"""How a node is started, written once for `ros2 launch` and for `ispace live`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ispace_guard.parameters import GUARD_PARAMETERS, LAUNCH_PARAMETERS, SANDBOXED, Value
from ispace_guard.params_file import with_params_file

ROBOT_ARGUMENTS = LAUNCH_PARAMETERS | GUARD_PARAMETERS
SANDBOX = "sim"  # the namespace that keeps recordings and the simulator from a real robot
MISTAKE = 2  # the exit code after a user's mistake, which no restart would mend


class OnExit(Enum):
    """What follows when a node's process ends."""

    END_ALL = auto()
    RESTART = auto()
    CARRY_ON = auto()


@dataclass(frozen=True)
class NodeSpec:
    """One process. `parameters` holds only what was given, so that it overrides nothing else."""

    name: str
    namespace: str
    parameters: dict[str, Value]
    remappings: tuple[tuple[str, str], ...] = ()
    on_exit: OnExit = OnExit.END_ALL
    environment: dict[str, str] = field(default_factory=dict)  # the user's own variables win

    @classmethod
    def of(
        cls, name: str, takes: Iterable[str], settings: Mapping[str, Any], on_exit: OnExit
    ) -> "NodeSpec":
        """The node, with those of the checked settings that it takes."""
        keys = (*takes, "use_sim_time", SANDBOXED.name)
        parameters = {key: settings[key] for key in keys if key in settings}
        return cls(name, "/" + settings.get("namespace", ""), parameters, on_exit=on_exit)


def guard_spec(settings: Mapping[str, Any]) -> NodeSpec:
    """The guard. Until it is back after dying, nothing of ours can stop the robot."""
    return NodeSpec.of("guard", GUARD_PARAMETERS, settings, OnExit.RESTART)


def robot_graph(given: Mapping[str, Any]) -> list[NodeSpec]:
    """The node of robot.launch.py."""
    return [guard_spec(with_params_file(given, ROBOT_ARGUMENTS, ["guard"]))]
