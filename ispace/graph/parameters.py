"""Every setting of the graph: as a launch argument, a node parameter and a command's option."""

from ispace import topics
from ispace_guard.parameters import GUARD_PARAMETERS, LAUNCH_PARAMETERS, Parameter, by_name

_OWN = by_name(
    Parameter("profile", "", "The folder of your postures, gestures and weights.", is_path=True),
    Parameter(
        "calibration", "", "A calibration file or folder, in place of camera_info.", is_path=True
    ),
    Parameter("room", "", "A room.yaml, which names the cameras and their poses.", is_path=True),
    Parameter("computer", "", "Start only the vision of the room's cameras on this computer."),
    Parameter("finder", "learned", "How hands are found in images.", ("learned", "contour")),
    Parameter(
        "precision", "auto", "Of the networks; auto is int8 and bf16 where fast.", ("auto", "f32")
    ),
    Parameter(
        "left_image", topics.IMAGES[0], "The left or only camera's image topic.", is_topic=True
    ),
    Parameter(
        "right_image",
        topics.IMAGES[1],
        "The right camera's image topic; none for one camera.",
        is_topic=True,
    ),
    Parameter("max_skew", 0.035, "Seconds by which paired images may differ.", limits=(0, 0.2)),
    Parameter("left_camera", "", "A webcam (0, /dev/video0) or video file to open."),
    Parameter("right_camera", "", "A second webcam or video file."),
    Parameter("bag", "", "A rosbag2 whose camera topics are played.", is_path=True),
    Parameter("simulator", False, "Run a simulated room, with its people, cameras and robot."),
    Parameter("real_robot", False, "Let a bag, video or the simulator command the real robot."),
    Parameter("console", False, "Serve the console page."),
    Parameter("console_host", "127.0.0.1", "The console's address. Any but loopback gets a token."),
    Parameter("console_port", 8765, "The console's port; 0 takes a free one.", limits=(0, 65535)),
    Parameter("guard", True, "Start the guard here. Turn off if it runs on the robot."),
    Parameter(
        "stop_while_disarmed", True, "A raised hand also cancels others' goals while disarmed."
    ),
)
PARAMETERS = LAUNCH_PARAMETERS | _OWN | GUARD_PARAMETERS
# The layout sets this one, and no user does.
_IN_STEP = Parameter("in_step", False, "A recording or the simulator waits for each result.")
ALL_PARAMETERS = PARAMETERS | by_name(_IN_STEP)
DEFAULTS = {name: parameter.default for name, parameter in ALL_PARAMETERS.items()}

_ROBOT = ("cmd_vel", "cmd_vel_type", "goal_pose", "navigate_action")
_PAIR = ("calibration", "left_image", "right_image")
_CAMERAS = (*_PAIR, "max_skew", "room", "bag", "simulator")
NODE_PARAMETERS = {
    "camera": ("left_camera", "right_camera", *_PAIR, "room", "computer"),
    "player": ("bag", *_PAIR, "room", "guard"),
    "sim_operator": (),
    "sim_robot": (*_ROBOT, "simulator", "in_step"),
    "vision": (*_CAMERAS, "computer", "finder", "precision", "in_step"),
    "tracker": (*_CAMERAS, "in_step"),
    "modeller": ("profile", "in_step"),
    "identifier": ("profile", "in_step"),
    "gestures": ("profile", "stop_while_disarmed", "in_step"),
    "trainer": ("profile", "finder"),
    "monitor": _CAMERAS,
    "console": (*_CAMERAS, "profile", "console_host", "console_port"),
    "guard": tuple(GUARD_PARAMETERS),
}
