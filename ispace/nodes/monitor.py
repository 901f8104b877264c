"""Markers and a debug image for RViz, each made only while something subscribes to it."""

import os
from typing import TYPE_CHECKING, Any

from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from ispace import topics
from ispace.ros.base import IMAGES, STREAM, IspaceNode
from ispace.ros.graph_view import GraphView
from ispace.ros.markers import markers_of
from ispace_hand.postures import Postures

if TYPE_CHECKING:
    from ispace_vision.input.frames import Frame


class MonitorNode(IspaceNode):
    """Markers are in the map frame, so RViz needs no transform for them."""

    def __init__(self) -> None:
        super().__init__("monitor")
        os.nice(5)
        self._markers = self.create_publisher(MarkerArray, topics.MARKERS, STREAM)
        self._images = self.create_publisher(Image, topics.DEBUG_IMAGE, IMAGES)
        self._wanted = (False, False)
        self._seen: GraphView | None = None
        self.every(0.5, self._attend)

    def _attend(self) -> None:
        wanted = (
            bool(self._markers.get_subscription_count()),
            bool(self._images.get_subscription_count()),
        )
        if wanted == self._wanted:
            return
        if self._seen:
            self._seen.close()
        self._wanted = wanted
        self._seen = GraphView(self, self._mark if wanted[0] else None) if any(wanted) else None
        if self._seen and wanted[1]:
            self._seen.watch_frames(self.settings, self._draw)

    def _draw(self, frame: "Frame", postures: Postures) -> None:
        from ispace.overlay import draw_views, with_banner
        from ispace.ros.cameras_out import write_image

        assert self._seen
        picture = with_banner(
            draw_views(frame, postures, self._seen.operator),
            self._seen.state,
            self._seen.reason,
            self._seen.velocity,
        )
        self._images.publish(write_image(picture, Header(stamp=Time(seconds=frame.t).to_msg())))

    def _mark(self, frame: Postures, source: Any) -> None:
        assert self._seen
        self._markers.publish(markers_of(frame, source.stamp, self._seen.operator, self._seen.goal))
