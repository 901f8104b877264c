"""Which nodes run, where, and with what."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ispace import topics
from ispace.files.source_kinds import bags_room, is_webcam, room_file
from ispace.graph.parameters import DEFAULTS, NODE_PARAMETERS, PARAMETERS
from ispace_guard.layout import SANDBOX, NodeSpec, OnExit, guard_spec
from ispace_guard.params_file import with_params_file
from ispace_hand.errors import InputError

if TYPE_CHECKING:  # it loads OpenCV, which a graph without a room file need not wait for
    from ispace_vision.input.room import Room

SIMULATED_ROOM = Path(__file__).parents[1] / "sim" / "room" / "room.yaml"

_ROBOT_TOPICS = ("cmd_vel", "goal_pose", "navigate_action", "stop_actions", "emergency_stop")
_PAIR_SETTINGS = ("calibration", "left_image", "right_image", "left_camera", "right_camera")
_ON_THE_SOURCES_CLOCK = ("vision", "tracker", "gestures", "sim_robot")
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
_IMAGELESS = (
    "tracker",
    "modeller",
    "identifier",
    "gestures",
    "trainer",
    "console",
    "guard",
    "sim_robot",
)


def node_environment(node: str = "") -> dict[str, str]:
    """The variables that a node's process gets, unless the user has set them."""
    return _ENVIRONMENT if node in _IMAGELESS else _ENVIRONMENT | _LARGE_IMAGES


def full_graph(given: Mapping[str, Any]) -> list[NodeSpec]:
    """The nodes of full.launch.py, for settings given as values or as text. None is not given."""
    chosen = with_params_file(given, PARAMETERS, NODE_PARAMETERS)
    settings: dict[str, Any] = DEFAULTS | chosen
    room = _room(chosen)
    names = _sources(settings, room)
    if settings["computer"]:
        return [_on_its_computer(_spec(name, chosen), settings["computer"]) for name in names]
    cameras = [settings[side] for side in ("left_camera", "right_camera") if settings[side]]
    is_filed = not all(map(is_webcam, cameras)) or (room is not None and room.is_recorded)
    recorded = settings["bag"] or settings["simulator"] or is_filed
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
        chosen["room"] = str(SIMULATED_ROOM)
    names += ["tracker", "modeller", "identifier", "gestures", "trainer", "monitor"]
    names += [name for name in ("console", "guard") if settings[name]]
    specs = [_spec(name, chosen | played if name == "player" else chosen) for name in names]
    if settings["simulator"]:
        return in_step(specs, "sim_operator")
    return in_step(specs, "player") if settings["bag"] else specs


def in_step(specs: list[NodeSpec], source: str) -> list[NodeSpec]:
    """The graph, run by the named node's `Stepping` on a clock that disturbs nobody else."""

    def changed(spec: NodeSpec) -> NodeSpec:
        parameters = dict(spec.parameters)
        if "in_step" in NODE_PARAMETERS[spec.name]:
            parameters["in_step"] = True
        if spec.name in (source, *_ON_THE_SOURCES_CLOCK):
            parameters["use_sim_time"] = spec.name != source
        clock = (("/clock", topics.CLOCK),) if spec.name in _ON_THE_SOURCES_CLOCK else ()
        return replace(spec, parameters=parameters, remappings=(*spec.remappings, *clock))

    return [changed(spec) for spec in specs]


def name_on(node: str, computer: str) -> str:
    """A node's name on one of a room's computers."""
    from ispace_vision.input.room import ros_word

    return f"{node}_{ros_word(computer)}" if computer else node


def _room(chosen: dict[str, Any]) -> "Room | None":
    """The room that is given, or else the bag's own, which is then added to `chosen`."""
    described = [name for name in _PAIR_SETTINGS if chosen.get(name) not in (None, DEFAULTS[name])]
    if chosen.get("room") and described:
        raise InputError(f"a room names its own cameras. Leave out {' and '.join(described)}.")
    if chosen.get("bag") and not (chosen.get("room") or described):
        own = bags_room(Path(chosen["bag"]))
        chosen |= {"room": str(own)} if own else {}
    if not chosen.get("room"):
        return None
    from ispace.files.rooms import read_room

    return read_room(room_file(Path(chosen["room"])))


def _sources(settings: dict[str, Any], room: "Room | None") -> list[str]:
    """The nodes that give pictures on this computer, and its vision node if it has cameras."""
    sources = {"camera": "left_camera", "player": "bag", "sim_operator": "simulator"}
    names = [node for node, setting in sources.items() if settings[setting]]
    if room is not None and settings["simulator"]:
        raise InputError("the simulator has cameras of its own. Leave out room.")
    if len(names) > 1:
        raise InputError("cameras, a bag and the simulator cannot run together. Choose one.")
    if settings["simulator"] and settings["finder"] == "contour":
        raise InputError(
            "the contour finder needs a near hand before a plain wall, and the simulated room has "
            "neither. Leave out finder."
        )
    if settings["right_camera"] and not settings["left_camera"]:
        raise InputError("right_camera needs a left_camera. A single camera is the left one.")
    computer = settings["computer"]
    if computer and (names or room is None):
        raise InputError("computer names a part of a live room. Give room, and no other source.")
    if names or room is None:
        return [*names, "vision"]
    from ispace_vision.input.room import Medium

    if computer:
        room.check_computer(computer)
    media = {camera.medium for camera in room.cameras if camera.computer == computer}
    if not media:
        return []
    return ["vision"] if media == {Medium.TOPIC} else ["camera", "vision"]


def _on_its_computer(spec: NodeSpec, computer: str) -> NodeSpec:
    return replace(spec, remappings=(("__node", name_on(spec.name, computer)),))


def _spec(name: str, chosen: dict[str, Any]) -> NodeSpec:
    on_exit = OnExit.CARRY_ON if name in _OPTIONAL else OnExit.END_ALL
    spec = NodeSpec.of(name, NODE_PARAMETERS[name], chosen, on_exit)
    return replace(
        guard_spec(chosen) if name == "guard" else spec, environment=node_environment(name)
    )
