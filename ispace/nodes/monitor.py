"""Markers and a debug image for RViz, each made only while something subscribes to it."""

import os
from typing import TYPE_CHECKING, Any

import numpy as np
from rclpy.duration import Duration
from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from ispace import topics
from ispace.ros.base import IMAGES, STREAM, IspaceNode
from ispace.ros.conversions import write_points
from ispace.ros.graph_view import GraphView
from ispace_hand.pointing import floor_hit, pointing_ray
from ispace_hand.points import BONES, Array, length
from ispace_hand.postures import UNKNOWN, Postures

if TYPE_CHECKING:
    from ispace_vision.input.frames import Frame

_GREEN, _GREY, _YELLOW, _RED = (0.3, 0.9, 0.4), (0.7, 0.7, 0.7), (1.0, 0.8, 0.2), (0.9, 0.2, 0.2)
_LONGEST_RAY = 5.0  # metres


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
            draw_views(frame, postures.postures),
            self._seen.state,
            self._seen.reason,
            self._seen.velocity,
        )
        self._images.publish(write_image(picture, Header(stamp=Time(seconds=frame.t).to_msg())))

    def _mark(self, frame: Postures, source: Any) -> None:
        assert self._seen
        header, scene = (
            Header(stamp=source.stamp, frame_id=frame.scene.map_frame or "map"),
            frame.scene,
        )
        markers = [Marker(header=header, action=Marker.DELETEALL)]

        def add(name: str, kind: int, points: Array, size: float, colour: tuple[float, ...]) -> Any:
            marker = Marker(
                header=header, ns=name, id=len(markers), type=kind, points=write_points(points)
            )
            marker.color, marker.lifetime = (
                ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0),
                Duration(seconds=1).to_msg(),
            )
            marker.scale.x = marker.scale.y = marker.scale.z = size
            markers.append(marker)
            return marker

        for posture in frame.postures:
            skeleton, colour = (
                scene.to_map(posture.hand.skeleton),
                _GREY if posture.name == UNKNOWN else _GREEN,
            )
            add("hand", Marker.LINE_LIST, skeleton[np.ravel(BONES)], 0.008, colour)
            label = add("posture", Marker.TEXT_VIEW_FACING, np.zeros((0, 3)), 0.06, colour)
            label.text, (label.pose.position,) = (
                posture.name,
                write_points(skeleton.max(axis=0)[None] + 0.05),
            )
            if posture.name == "point":
                tip, direction = pointing_ray(skeleton)
                hit = floor_hit(tip, direction) if scene.map_frame else None
                reach = (
                    0.5
                    if hit is None
                    else min(float(length(np.append(hit, 0) - tip)), _LONGEST_RAY)
                )
                add(
                    "ray",
                    Marker.LINE_LIST,
                    np.array([tip, tip + reach * direction]),
                    0.005,
                    _YELLOW,
                )
        if self._seen.goal:
            add("goal", Marker.SPHERE_LIST, np.array([[*self._seen.goal, 0]]), 0.15, _RED)
        self._markers.publish(MarkerArray(markers=markers))
