"""Which of a bag's topics are played into the graph, and under what names."""

from collections.abc import Mapping

from ispace import topics
from ispace.files.bag_topics import CameraTopics, camera_topics
from ispace.files.bags import Bag
from ispace.files.documents import blaming


def cameras_to_play(bag: Bag, settings: Mapping[str, str]) -> list[CameraTopics]:
    """The cameras that left_image and right_image name in the bag, or else the likely ones."""
    named = [settings["left_image"], settings["right_image"]]
    chosen = [name for name in named if name not in (*topics.IMAGES, "none")]
    with blaming(bag.path):
        return camera_topics(bag.types, chosen)[: 2 - named.count("none")]


def played_on(cameras: list[CameraTopics]) -> list[str]:
    """The left and right topic: relative, whatever the bag's were, to stay in our namespace."""
    kind = "image_rect" if topics.is_rectified(cameras[0].image) else "image_raw"
    return [f"left/{kind}", f"right/{kind}" if len(cameras) == 2 else "none"]
