"""Every setting of the graph: as a launch argument, a node parameter and a command's option."""

from dataclasses import dataclass
from typing import Any

from ispace import topics
from ispace_hand.errors import InputError

Value = str | bool | int | float
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True)
class Parameter:
    """A setting. Its type is that of its default."""

    name: str
    default: Value
    description: str
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None
    is_path: bool = False

    @property
    def allowed(self) -> str:
        """The values that it takes, in words. Empty for free text."""
        if self.limits:
            return f"{self.limits[0]:g} to {self.limits[1]:g}"
        return "true, false" if isinstance(self.default, bool) else ", ".join(self.choices)

    def parse(self, given: Any) -> Value:
        """The value, from itself or from its text."""
        text = str(given).strip()
        try:
            if isinstance(self.default, bool):
                return _TRUTH[text.lower()]
            value = type(self.default)(text.lower() if self.choices else text)
            in_range = not self.limits or self.limits[0] <= float(value) <= self.limits[1]
            if in_range and (not self.choices or value in self.choices):
                return value
        except (KeyError, ValueError):
            pass
        raise InputError(f"{self.name} cannot be {given!r}. It takes {self.allowed}.")


_ALL = (
    Parameter("namespace", "", "The namespace of all nodes and topics."),
    Parameter("use_sim_time", False, "Take the time from /clock."),
    Parameter("profile", "", "The folder of your postures, gestures and weights.", is_path=True),
    Parameter(
        "calibration", "", "A calibration file or folder, in place of camera_info.", is_path=True
    ),
    Parameter("finder", "learned", "How hands are found in images.", ("learned", "contour")),
    Parameter(
        "precision", "auto", "Of the networks; auto is int8 and bf16 where fast.", ("auto", "f32")
    ),
    Parameter("left_image", topics.IMAGES[0], "The left or only camera's image topic."),
    Parameter(
        "right_image", topics.IMAGES[1], "The right camera's image topic; none for one camera."
    ),
    Parameter("max_skew", 0.035, "Seconds by which paired images may differ.", limits=(0, 0.2)),
    Parameter("left_camera", "", "A webcam (0, /dev/video0) or video file to open."),
    Parameter("right_camera", "", "A second webcam or video file."),
    Parameter("bag", "", "A rosbag2 whose camera topics are played.", is_path=True),
    Parameter("simulator", False, "Run a simulated operator, cameras and robot."),
    Parameter("real_robot", False, "Let a bag, video or the simulator command the real robot."),
    Parameter("console", False, "Serve the console page."),
    Parameter("console_host", "127.0.0.1", "The console's address. Any but loopback gets a token."),
    Parameter("console_port", 8765, "The console's port; 0 takes a free one.", limits=(0, 65535)),
    Parameter("guard", True, "Start the guard here. Turn off if it runs on the robot."),
    Parameter("cmd_vel", topics.CMD_VEL, "The robot's velocity topic."),
    Parameter(
        "cmd_vel_type", "auto", "auto follows the subscriber.", ("auto", "twist", "twist_stamped")
    ),
    Parameter("base_frame", "base_link", "The frame of a TwistStamped."),
    Parameter("goal_pose", topics.GOAL_POSE, "The navigator's goal topic."),
    Parameter("navigate_action", topics.NAVIGATE, "The navigator's action, to cancel goals."),
    Parameter("emergency_stop", topics.EMERGENCY_STOP, "A std_msgs/Bool topic; true stops."),
    Parameter("max_linear", 0.22, "The guard's cap on speed, in m/s.", limits=(0, 2)),
    Parameter("max_angular", 2.84, "The guard's cap on turning, in rad/s.", limits=(0, 6)),
)
PARAMETERS = {parameter.name: parameter for parameter in _ALL}

_ROBOT = ("cmd_vel", "cmd_vel_type", "goal_pose", "navigate_action")
_CAMERAS = ("calibration", "left_image", "right_image", "max_skew")
NODE_PARAMETERS = {
    "camera": ("left_camera", "right_camera", "calibration", "left_image", "right_image"),
    "player": ("bag", "left_image", "right_image"),
    "sim_operator": (),
    "sim_robot": _ROBOT,
    "vision": (*_CAMERAS, "finder", "precision"),
    "modeller": ("profile",),
    "identifier": ("profile",),
    "gestures": ("profile",),
    "trainer": ("profile", "finder"),
    "monitor": _CAMERAS,
    "console": (*_CAMERAS, "profile", "console_host", "console_port"),
    "guard": (*_ROBOT, "base_frame", "emergency_stop", "max_linear", "max_angular"),
}
ROBOT_ARGUMENTS = ("namespace", "use_sim_time", *NODE_PARAMETERS["guard"])
