"""Publishes images as a camera driver does."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from sensor_msgs import msg
from std_msgs.msg import Header

from ispace import topics
from ispace.ros.base import IMAGES, STREAM, IspaceNode
from ispace_hand.points import Array
from ispace_vision.geometry.camera_info import CameraInfo, infos_from_rig
from ispace_vision.geometry.rig import Rig


class CameraOutlet:
    """One camera's images, with its CameraInfo beside them and its depth where it has those."""

    def __init__(
        self, node: IspaceNode, name: str, topic: str, info: CameraInfo | None, depth: str = ""
    ) -> None:
        self._frame = f"{name}_optical_frame"
        self._images = node.create_publisher(msg.Image, topic, IMAGES)
        self._depths = node.create_publisher(msg.Image, depth, IMAGES) if depth else None
        self._infos = None
        if info:
            self._infos = node.create_publisher(msg.CameraInfo, topics.info_topic(topic), STREAM)
            self._info = msg.CameraInfo(
                width=info.size[0],
                height=info.size[1],
                distortion_model=info.model,
                **{key: [float(x) for x in getattr(info, key)] for key in "kdrp"},
            )

    @property
    def publishers(self) -> list[Any]:
        """All that it has."""
        return [each for each in (self._images, self._depths, self._infos) if each]

    @property
    def is_heard(self) -> bool:
        """Whether its images have a subscriber."""
        return bool(self._images.get_subscription_count())

    def publish(self, image: Array | None, stamp: Any, depth: Array | None = None) -> None:
        """Sends the CameraInfo, and the BGR image and its millimetres if there are any."""
        header = Header(stamp=stamp, frame_id=self._frame)
        if self._infos:
            self._info.header = header
            self._infos.publish(self._info)
        if self._depths and depth is not None:
            self._depths.publish(write_image(depth.astype("<u2"), header, "16UC1"))
        if image is not None:
            self._images.publish(write_image(image, header))


class CameraPublishers:
    """One camera or a stereo pair on the named topics, with CameraInfo when there is a rig."""

    def __init__(self, node: IspaceNode, names: Sequence[str], rig: Rig | None) -> None:
        infos = infos_from_rig(rig) if rig else [None] * len(names)
        sides = zip(topics.SIDES, names, infos, strict=False)
        self.outlets = [CameraOutlet(node, side, topic, info) for side, topic, info in sides]

    def publish(self, images: Sequence[Array], stamp: Any) -> None:
        """Sends one BGR image per camera."""
        for outlet, image in zip(self.outlets, images, strict=False):
            outlet.publish(image, stamp)


def write_image(image: Array, header: Any, encoding: str = "bgr8") -> Any:
    """A sensor_msgs/Image."""
    height, width = image.shape[:2]
    data = array("B")  # anything else is checked element by element, at 50 ms an image
    data.frombytes(np.ascontiguousarray(image).reshape(-1).view(np.uint8).data)
    step = len(data) // height
    return msg.Image(
        header=header, height=height, width=width, encoding=encoding, step=step, data=data
    )
