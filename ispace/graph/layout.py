"""Which nodes run, where, and with what."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ispace import topics
from ispace.graph.parameters import NODE_PARAMETERS, PARAMETERS, Value
from ispace_hand.errors import InputError

SANDBOX = "sim"  # the namespace that keeps recordings and the simulator from a real robot
CLOCK = "ispace/clock"
SIMULATED_CALIBRATION = Path(__file__).parents[1] / "sim" / "placement.yaml"

_TOPIC_SETTINGS = (
    "left_image",
    "right_image",
    "cmd_vel",
    "goal_pose",
    "navigate_action",
    "emergency_stop",
)
_OPTIONAL = ("trainer", "monitor")
_ROS_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
_ENVIRONMENT = {
    # Left alone, glibc maps and unmaps every large image, which costs a third of a core at 720p.
    "MALLOC_MMAP_THRESHOLD_": "33554432",
    "MALLOC_TRIM_THRESHOLD_": "268435456",
    "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}",
}
# Costs each process 32 MB, so the nodes that never see an image go without.
_LARGE_IMAGES = (
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    str(Path(__file__).with_name("large_images.xml")),
)
_IMAGELESS = ("modeller", "identifier", "gestures", "trainer", "console", "guard", "sim_robot")


@dataclass(frozen=True)
class NodeSpec:
    """One process."""

    name: str
    namespace: str
    parameters: dict[str, Value]
    remappings: tuple[tuple[str, str], ...] = ()

    @property
    def required(self) -> bool:
        """Whether the whole graph ends when this node does."""
        return self.name not in _OPTIONAL


def node_environment(node: str = "") -> dict[str, str]:
    """All the variables of a node's process. The user's own settings win."""
    environment = _ENVIRONMENT | dict([_LARGE_IMAGES]) | dict(os.environ)
    if node in _IMAGELESS:
        return dict(entry for entry in environment.items() if entry != _LARGE_IMAGES)
    return environment


def is_webcam(source: str) -> bool:
    """Whether a camera setting names a device rather than a recording."""
    return source.isdigit() or source.startswith("/dev/video") or Path(source).is_char_device()


def full_graph(given: Mapping[str, Any]) -> list[NodeSpec]:
    """The nodes of full.launch.py, for settings given as values or as text."""
    settings = checked_settings(given)
    sources = {"camera": "left_camera", "player": "bag", "sim_operator": "simulator"}
    names = [node for node, setting in sources.items() if settings[setting]]
    if len(names) > 1:
        raise InputError("cameras, a bag and the simulator cannot run together. Choose one.")
    if settings["right_camera"] and not settings["left_camera"]:
        raise InputError("right_camera needs a left_camera. A single camera is the left one.")
    cameras = [settings[side] for side in ("left_camera", "right_camera") if settings[side]]
    recorded = settings["bag"] or settings["simulator"] or not all(map(is_webcam, cameras))
    played = {name: settings[name] for name in ("left_image", "right_image")}
    if recorded and not settings["real_robot"]:
        # Renaming cmd_vel is not enough: a guard or a whole graph that runs elsewhere would
        # act on our commands or our images. So every topic moves, absolute ones included.
        settings["namespace"] = f"{settings['namespace']}/{SANDBOX}"
        settings |= {name: PARAMETERS[name].default for name in _TOPIC_SETTINGS[2:]}
        names += ["sim_robot"] if settings["simulator"] else []
    if recorded:
        settings |= dict(zip(played, topics.IMAGES, strict=True))
    if len(cameras) == 1 or played["right_image"] == "none":
        settings["right_image"] = "none"
    if settings["simulator"]:
        settings["calibration"] = str(SIMULATED_CALIBRATION)
    names += ["vision", "modeller", "identifier", "gestures", "trainer", "monitor"]
    names += [name for name in ("console", "guard") if settings[name]]
    if settings["bag"]:
        return _around_a_bag(names, settings, played)
    return [_spec(name, settings) for name in names]


def robot_graph(given: Mapping[str, Any]) -> list[NodeSpec]:
    """The node of robot.launch.py."""
    return [_spec("guard", checked_settings(given))]


def _around_a_bag(
    names: list[str], settings: dict[str, Any], played: dict[str, str]
) -> list[NodeSpec]:
    """The player tells the nodes the bag's time, on a clock that disturbs nobody else."""
    bag = Path(settings["bag"])
    placement = (bag if bag.is_dir() else bag.parent) / "placement.yaml"
    if not settings["calibration"] and placement.is_file():
        settings["calibration"] = str(placement)
    special = {"player": _spec("player", settings | played | {"use_sim_time": False})}
    for name in ("vision", "gestures"):
        special[name] = replace(
            _spec(name, settings | {"use_sim_time": True}), remappings=(("/clock", CLOCK),)
        )
    return [special.get(name) or _spec(name, settings) for name in names]


def checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting, parsed and checked, with defaults for those that are not given."""
    settings: dict[str, Any] = {
        name: parameter.default if given.get(name) is None else parameter.parse(given[name])
        for name, parameter in PARAMETERS.items()
    }
    settings["namespace"] = checked_namespace(settings["namespace"])
    for name in _TOPIC_SETTINGS:
        _check_name(name, settings[name])
    for name, parameter in PARAMETERS.items():
        if parameter.is_path and settings[name]:
            settings[name] = str(Path(settings[name]).expanduser().absolute())
    return settings


def checked_namespace(namespace: str) -> str:
    """The namespace without outer slashes, if ROS allows it."""
    if namespace := namespace.strip("/"):
        _check_name("namespace", namespace)
    return namespace


def _check_name(setting: str, name: str) -> None:
    if not _ROS_NAME.fullmatch(name):
        raise InputError(f"{setting} cannot be {name!r}. ROS names use letters, digits, _ and /.")


def _spec(name: str, settings: dict[str, Any]) -> NodeSpec:
    parameters = {key: settings[key] for key in (*NODE_PARAMETERS[name], "use_sim_time")}
    return NodeSpec(name, "/" + settings["namespace"].strip("/"), parameters)
