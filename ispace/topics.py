"""The names of topics, relative so that a namespace holds one rig."""

from typing import TYPE_CHECKING

from ispace_guard import topics as guard_topics

if TYPE_CHECKING:
    from ispace_vision.input.room import RoomCamera

SIDES = ("left", "right")
IMAGES = tuple(f"{side}/image_raw" for side in SIDES)
INFOS = tuple(f"{side}/camera_info" for side in SIDES)
COMPRESSED = "/compressed"
COMPRESSED_DEPTH = "/compressedDepth"

SIGHTINGS = "ispace/sightings"
ATTENTION = "ispace/attention"
HANDS = "ispace/hands"
PEOPLE = "ispace/people"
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
CLOCK = "ispace/clock"
READY = "ispace/ready"
STEPS = "ispace/steps"
ODOMETRY = "odom"


def is_rectified(image_topic: str) -> bool:
    """Whether the topic's images are rectified, by the names that image_proc and drivers use."""
    return any(part.startswith(("image_rect", "rect")) for part in image_topic.split("/"))


def forms_of(image_topic: str) -> list[str]:
    """The topics on which this camera's images may come, best first."""
    names = dict.fromkeys([image_topic, image_topic.replace("image_raw", "image_rect")])
    return [name + suffix for name in names for suffix in ("", COMPRESSED)]


def depth_forms_of(depth_topic: str) -> list[str]:
    """The topics on which this depth may come, best first."""
    return [depth_topic, depth_topic + COMPRESSED_DEPTH]


def camera_topics(camera: "RoomCamera", relayed: bool) -> tuple[str, str]:
    """Its image topic, and its depth topic or "". Relayed ones are published by a node of ours."""
    if not relayed:
        return camera.source, camera.depth
    name = camera.ros_name
    return f"{name}/image_raw", f"{name}/depth/image_raw" if camera.depth else ""


def info_topic(image_topic: str) -> str:
    """Where a camera's CameraInfo is, by convention: beside its images."""
    camera, slash, _ = image_topic.removesuffix(COMPRESSED).rpartition("/")
    return f"{camera}{slash}camera_info"
