"""Publishes images as a camera driver does."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from ispace import topics
from ispace.ros.base import IMAGES, STREAM, IspaceNode
from ispace_hand.points import Array
from ispace_vision.geometry.camera_info import infos_from_rig
from ispace_vision.geometry.rig import Rig


class CameraPublishers:
    """Images on the named topics, with CameraInfo beside them when there is a rig."""

    def __init__(self, node: IspaceNode, names: Sequence[str], rig: Rig | None) -> None:
        self._images = [node.create_publisher(Image, name, IMAGES) for name in names]
        self._infos = [
            (
                node.create_publisher(CameraInfo, topics.info_topic(name), STREAM),
                CameraInfo(
                    width=info.size[0],
                    height=info.size[1],
                    distortion_model=info.model,
                    **{key: [float(x) for x in getattr(info, key)] for key in "kdrp"},
                ),
            )
            for name, info in zip(names, infos_from_rig(rig) if rig else (), strict=False)
        ]

    @property
    def heard(self) -> bool:
        """Whether every camera has a subscriber."""
        return all(publisher.get_subscription_count() for publisher in self._images)

    def publish(self, images: Sequence[Array], stamp: Any) -> None:
        """Sends one BGR image per camera."""
        for side, image in enumerate(images):
            self.publish_one(side, image, stamp)

    def publish_one(self, side: int, image: Array | None, stamp: Any) -> None:
        """Sends one camera's CameraInfo, and its image if there is one."""
        header = Header(stamp=stamp, frame_id=f"{topics.SIDES[side]}_optical_frame")
        for publisher, info in self._infos[side : side + 1]:
            info.header = header
            publisher.publish(info)
        if image is not None:
            self._images[side].publish(write_image(image, header))


def write_image(image: Array, header: Any) -> Any:
    """A sensor_msgs/Image of a BGR picture."""
    height, width = image.shape[:2]
    data = array("B")  # anything else is checked element by element, at 50 ms an image
    data.frombytes(np.ascontiguousarray(image).data.cast("B"))
    return Image(
        header=header, height=height, width=width, encoding="bgr8", step=3 * width, data=data
    )
