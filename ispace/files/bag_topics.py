"""Works out which of a bag's topics are the cameras."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ispace.topics import is_rectified
from ispace_hand.errors import InputError

RAW_IMAGE, COMPRESSED_IMAGE = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"

_NOT_A_CAMERA = re.compile(r"depth|disparity|debug_image|confidence|^/?recorded/", re.IGNORECASE)
_SIDE_WORDS = (("left", "right"), ("infra1", "infra2"), ("cam0", "cam1"))


@dataclass(frozen=True)
class CameraTopics:
    """One camera's images, and its CameraInfo if the bag has that."""

    image: str
    info: str | None


def image_topics(types: Mapping[str, str]) -> list[str]:
    """The topics with pictures, best first: raw before rectified, plain before compressed."""
    images = [topic for topic, kind in types.items() if kind in (RAW_IMAGE, COMPRESSED_IMAGE)]
    return sorted(images, key=lambda topic: (is_rectified(topic), types[topic] != RAW_IMAGE, topic))


def camera_topics(types: Mapping[str, str], chosen: Sequence[str] = ()) -> list[CameraTopics]:
    """The left camera, and the right one if there is one. `chosen` names their image topics."""
    images = image_topics(types)
    listing = ", ".join(f"{topic} ({kind})" for topic, kind in types.items()) or "nothing"
    by_name = {topic.strip("/"): topic for topic in images}
    for topic in chosen:
        if topic.strip("/") not in by_name:
            raise InputError(f"the bag has no images on {topic}. It has {listing}.")
    pictures = [topic for topic in images if not _NOT_A_CAMERA.search(topic)]
    if not pictures and not chosen:
        raise InputError(f"the bag has no camera images. Record those too. It has {listing}.")
    found = [by_name[topic.strip("/")] for topic in chosen] or _guess(pictures)
    return [CameraTopics(topic, info_for(topic, types)) for topic in found]


def _guess(pictures: list[str]) -> list[str]:
    pairs = [
        [topic, topic.replace(left, right)]
        for topic in pictures
        for left, right in _SIDE_WORDS
        if left in topic and topic.replace(left, right) in pictures
    ]
    candidates = pairs or [[topic] for topic in pictures]
    if len({_camera_of(topics[0]) for topics in candidates}) > 1:
        raise InputError(
            f"the bag has several cameras: {', '.join(pictures)}. Name the left one and any "
            "right one with --topic (left_image:= and right_image:= in a launch)."
        )
    return candidates[0]


def _camera_of(topic: str) -> str:
    return topic.removesuffix("/compressed").rpartition("/")[0]


def info_for(image: str, types: Mapping[str, str]) -> str | None:
    """The topic of the CameraInfo beside these images, if the bag has it."""
    camera = _camera_of(image)
    infos = [topic for topic, kind in types.items() if kind == CAMERA_INFO]
    return next((topic for topic in infos if _camera_of(topic) == camera), None)
