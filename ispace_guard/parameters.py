"""Settings, and the guard's own: as launch arguments, node parameters and a command's options."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ispace_guard import topics

Value = str | bool | int | float
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_ROS_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
_TYPO = 0.9  # likeness: max_liner is 0.95 like max_linear, and base_frame_id 0.87 like base_frame


class SettingError(Exception):
    """A setting that cannot be used. The message names it and the remedy."""


@dataclass(frozen=True)
class Parameter:
    """A setting. Its type is that of its default."""

    name: str
    default: Value
    description: str
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None
    is_path: bool = False
    is_topic: bool = False

    @property
    def allowed(self) -> str:
        """The values that it takes, in words. Empty for free text."""
        if self.limits:
            return f"{self.limits[0]:g} to {self.limits[1]:g}"
        return "true, false" if isinstance(self.default, bool) else ", ".join(self.choices)

    def parse(self, given: Any) -> Value:
        """The value, from itself or from its text."""
        text = str(given).strip()
        if self.is_topic:
            return checked_name(self.name, text)
        if self.is_path:
            return str(Path(text).expanduser().absolute()) if text else ""
        try:
            if isinstance(self.default, bool):
                return _TRUTH[text.lower()]
            value = type(self.default)(text.lower() if self.choices else text)
            in_range = not self.limits or self.limits[0] <= float(value) <= self.limits[1]
            if in_range and (not self.choices or value in self.choices):
                return value
        except (KeyError, ValueError):
            pass
        raise SettingError(f"{self.name} cannot be {given!r}. It takes {self.allowed}.")


def by_name(*parameters: Parameter) -> dict[str, Parameter]:
    """A table of parameters."""
    return {parameter.name: parameter for parameter in parameters}


LAUNCH_PARAMETERS = by_name(
    Parameter("namespace", "", "The namespace of all nodes and topics."),
    Parameter("use_sim_time", False, "Take the time from /clock."),
    Parameter("params_file", "", "A YAML file of these settings. Arguments win.", is_path=True),
)
GUARD_PARAMETERS = by_name(
    Parameter("cmd_vel", topics.CMD_VEL, "The robot's velocity topic.", is_topic=True),
    Parameter(
        "cmd_vel_type", "auto", "auto follows the subscriber.", ("auto", "twist", "twist_stamped")
    ),
    Parameter("base_frame", "base_link", "The frame of a TwistStamped."),
    Parameter("goal_pose", topics.GOAL_POSE, "The navigator's goal topic.", is_topic=True),
    Parameter(
        "navigate_action",
        topics.NAVIGATE,
        "The navigator's action, to cancel goals.",
        is_topic=True,
    ),
    Parameter("stop_actions", "", "More actions that a stop cancels, such as dock_robot,backup."),
    Parameter(
        "emergency_stop", topics.EMERGENCY_STOP, "A std_msgs/Bool topic; true stops.", is_topic=True
    ),
    Parameter("max_linear", 0.22, "The guard's cap on speed, in m/s.", limits=(0, 2)),
    Parameter("max_angular", 2.84, "The guard's cap on turning, in rad/s.", limits=(0, 6)),
)
SANDBOXED = Parameter("sandboxed", False, "Refuse to send anything outside the node's namespace.")


def parsed(given: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    """The settings that are given, checked."""
    settings = {
        name: parameter.parse(given[name])
        for name, parameter in parameters.items()
        if given.get(name) is not None
    }
    if "namespace" in settings:
        settings["namespace"] = checked_namespace(str(settings["namespace"]))
    listed_actions(str(settings.get("stop_actions", "")))
    return settings


def listed_actions(stop_actions: str) -> list[str]:
    """The names in that setting."""
    return [checked_name("stop_actions", name) for name in re.findall(r"[^\s,]+", stop_actions)]


def checked_namespace(namespace: str) -> str:
    """The namespace without outer slashes, if ROS allows it."""
    namespace = namespace.strip("/")
    return checked_name("namespace", namespace) if namespace else ""


def checked_name(setting: str, name: str) -> str:
    """The name, if ROS allows it."""
    if not _ROS_NAME.fullmatch(name):
        raise SettingError(f"{setting} cannot be {name!r}. ROS names use letters, digits, _ and /.")
    return name


def refuse_typos(names: Iterable[str], known: Collection[str]) -> None:
    """Raises on a name that is nearly a known one, among names that may be meant for others."""
    for name in names:
        meant = get_close_matches(name.lower().replace("-", "_"), known, 1, _TYPO)
        if meant and name not in known:
            raise SettingError(f"there is no setting {name!r}. Write {meant[0]}.")
