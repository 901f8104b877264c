"""The names of topics, relative so that a namespace holds one rig."""

from ispace_guard import topics as guard_topics

SIDES = ("left", "right")
IMAGES = tuple(f"{side}/image_raw" for side in SIDES)
INFOS = tuple(f"{side}/camera_info" for side in SIDES)
COMPRESSED = "/compressed"

HANDS = "ispace/hands"
HAND_MODELS = "ispace/hand_models"
POSTURES = "ispace/postures"
GESTURE = "ispace/gesture"
COMMAND = guard_topics.COMMAND
STATE = "ispace/state"
GUARD_STATUS = guard_topics.GUARD_STATUS
WEIGHTS = "ispace/weights"
PROGRESS = "ispace/progress"
STOP = guard_topics.STOP
MARKERS = "ispace/markers"
DEBUG_IMAGE = "ispace/debug_image"
LABEL = "ispace/label"
RECORD = "ispace/record"
TEACH = "ispace/teach"
TRAIN = "ispace/train"
ROLL_BACK = "ispace/roll_back"
ODOMETRY = "odom"


def is_rectified(image_topic: str) -> bool:
    """Whether the topic's images are rectified, by the names that image_proc and drivers use."""
    return any(part.startswith(("image_rect", "rect")) for part in image_topic.split("/"))


def forms_of(image_topic: str) -> list[str]:
    """The topics on which this camera's images may come, best first."""
    names = dict.fromkeys([image_topic, image_topic.replace("image_raw", "image_rect")])
    return [name + suffix for name in names for suffix in ("", COMPRESSED)]


def info_topic(image_topic: str) -> str:
    """Where a camera's CameraInfo is, by convention: beside its images."""
    camera, slash, _ = image_topic.removesuffix(COMPRESSED).rpartition("/")
    return f"{camera}{slash}camera_info"
