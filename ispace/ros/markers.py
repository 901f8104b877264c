"""One frame as RViz markers, in the room's frame."""

from typing import Any

import numpy as np
from rclpy.duration import Duration
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from ispace.ros.conversions import write_points
from ispace_hand.person import BODY_BONES, NOSE, Person
from ispace_hand.pointing import floor_hit, pointing_ray
from ispace_hand.points import BONES, Array, length
from ispace_hand.postures import UNKNOWN, Posture, Postures
from ispace_hand.scene import Scene

_Colour = tuple[float, float, float]
_GREEN, _GREY, _YELLOW, _RED = (0.3, 0.9, 0.4), (0.7, 0.7, 0.7), (1.0, 0.8, 0.2), (0.9, 0.2, 0.2)
_BLUE = (0.4, 0.75, 1.0)
_LONGEST_RAY, _RAY_WITHOUT_A_FLOOR = 5.0, 0.5  # metres
_ABOVE_THE_HEAD = np.array([0, 0, 0.3])


def markers_of(frame: Postures, stamp: Any, operator: int, goal: tuple[float, float] | None) -> Any:
    """A MarkerArray that replaces the last one."""
    scene = frame.scene
    drawing = _Drawing(scene, Header(stamp=stamp, frame_id=scene.map_frame or "map"))
    drawing.add("camera", Marker.CUBE_LIST, scene.to_map(scene.cameras), 0.08, _GREY)
    for person in frame.people:
        drawing.add_person(person, person.id == operator)
    for posture in frame.postures:
        drawing.add_hand(posture)
    if goal:
        drawing.add("goal", Marker.SPHERE_LIST, np.array([[*goal, 0]]), 0.15, _RED)
    return MarkerArray(markers=drawing.markers)


class _Drawing:
    def __init__(self, scene: Scene, header: Any) -> None:
        self.markers = [Marker(header=header, action=Marker.DELETEALL)]
        self._scene, self._header = scene, header

    def add(self, name: str, kind: int, points: Array, size: float, colour: _Colour) -> Any:
        marker = Marker(header=self._header, ns=name, id=len(self.markers), type=kind)
        marker.points = write_points(points)
        marker.color = ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0)
        marker.lifetime = Duration(seconds=1).to_msg()
        marker.scale.x = marker.scale.y = marker.scale.z = size
        self.markers.append(marker)
        return marker

    def add_person(self, person: Person, is_operator: bool) -> None:
        joints, colour = self._scene.to_map(person.joints), _YELLOW if is_operator else _BLUE
        self.add("person", Marker.LINE_LIST, joints[BODY_BONES.ravel()], 0.025, colour)
        text = f"{person.id} operator" if is_operator else str(person.id)
        self._add_text("person_id", text, joints[NOSE] + _ABOVE_THE_HEAD, 0.15, colour)

    def add_hand(self, posture: Posture) -> None:
        skeleton = self._scene.to_map(posture.hand.skeleton)
        colour = _GREY if posture.name == UNKNOWN else _GREEN
        self.add("hand", Marker.LINE_LIST, skeleton[np.ravel(BONES)], 0.008, colour)
        self._add_text("posture", posture.name, skeleton.max(axis=0) + 0.05, 0.06, colour)
        if posture.name == "point":
            self._add_ray(*pointing_ray(skeleton))

    def _add_ray(self, tip: Array, direction: Array) -> None:
        hit = floor_hit(tip, direction) if self._scene.map_frame else None
        reach = _RAY_WITHOUT_A_FLOOR
        if hit is not None:
            reach = min(float(length(np.append(hit, 0) - tip)), _LONGEST_RAY)
        self.add("ray", Marker.LINE_LIST, np.array([tip, tip + reach * direction]), 0.005, _YELLOW)

    def _add_text(self, name: str, text: str, place: Array, size: float, colour: _Colour) -> None:
        marker = self.add(name, Marker.TEXT_VIEW_FACING, np.zeros((0, 3)), size, colour)
        marker.text = text
        marker.pose.position = write_points(place[None])[0]
