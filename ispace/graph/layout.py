"""Which nodes run, where, and with what."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ispace import topics
from ispace.files.source_kinds import is_webcam
from ispace.graph.parameters import DEFAULTS, NODE_PARAMETERS, PARAMETERS
from ispace_guard.layout import SANDBOX, NodeSpec, OnExit, guard_spec
from ispace_guard.params_file import with_params_file
from ispace_hand.errors import InputError

CLOCK = "ispace/clock"
SIMULATED_CALIBRATION = Path(__file__).parents[1] / "sim" / "placement.yaml"

_ROBOT_TOPICS = ("cmd_vel", "goal_pose", "navigate_action", "stop_actions", "emergency_stop")
_OPTIONAL = ("trainer", "monitor")
_ENVIRONMENT = {
    # Left alone, glibc maps and unmaps every large image, which costs a third of a core at 720p.
    "MALLOC_MMAP_THRESHOLD_": "33554432",
    "MALLOC_TRIM_THRESHOLD_": "268435456",
    "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}",
}
# Costs each process 32 MB, so the nodes that never see an image go without.
_LARGE_IMAGES = {
    "FASTRTPS_DEFAULT_PROFILES_FILE": str(Path(__file__).with_name("large_images.xml"))
}
_IMAGELESS = ("modeller", "identifier", "gestures", "trainer", "console", "guard", "sim_robot")


def node_environment(node: str = "") -> dict[str, str]:
    """The variables that a node's process gets, unless the user has set them."""
    return _ENVIRONMENT if node in _IMAGELESS else _ENVIRONMENT | _LARGE_IMAGES


def full_graph(given: Mapping[str, Any]) -> list[NodeSpec]:
    """The nodes of full.launch.py, for settings given as values or as text. None is not given."""
    chosen = with_params_file(given, PARAMETERS, NODE_PARAMETERS)
    settings: dict[str, Any] = DEFAULTS | chosen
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
        chosen["namespace"] = f"{settings['namespace']}/{SANDBOX}".strip("/")
        chosen |= {name: DEFAULTS[name] for name in _ROBOT_TOPICS} | {"sandboxed": True}
        names += ["sim_robot"] if settings["simulator"] else []
    if recorded:
        chosen |= dict(zip(played, topics.IMAGES, strict=True))
    if len(cameras) == 1 or played["right_image"] == "none":
        chosen["right_image"] = "none"
    if settings["simulator"]:
        chosen["calibration"] = str(SIMULATED_CALIBRATION)
    names += ["vision", "modeller", "identifier", "gestures", "trainer", "monitor"]
    names += [name for name in ("console", "guard") if settings[name]]
    if settings["bag"]:
        return _around_a_bag(names, chosen, played)
    return [_spec(name, chosen) for name in names]


def _around_a_bag(
    names: list[str], chosen: dict[str, Any], played: dict[str, str]
) -> list[NodeSpec]:
    """The player tells the nodes the bag's time, on a clock that disturbs nobody else."""
    from ispace.files.lookalikes import is_present
    from ispace.files.placement import placement_path

    placement = placement_path(Path(chosen["bag"]))
    if not chosen.get("calibration") and is_present(placement):
        chosen["calibration"] = str(placement)
    special = {"player": _spec("player", chosen | played | {"use_sim_time": False})}
    for name in ("vision", "gestures"):
        special[name] = replace(
            _spec(name, chosen | {"use_sim_time": True}), remappings=(("/clock", CLOCK),)
        )
    return [special.get(name) or _spec(name, chosen) for name in names]


def _spec(name: str, chosen: dict[str, Any]) -> NodeSpec:
    on_exit = OnExit.CARRY_ON if name in _OPTIONAL else OnExit.END_ALL
    spec = NodeSpec.of(name, NODE_PARAMETERS[name], chosen, on_exit)
    return replace(
        guard_spec(chosen) if name == "guard" else spec, environment=node_environment(name)
    )
