"""Every camera's sightings in, the room's people and 3D hands out."""

import time
from collections import deque
from dataclasses import replace
from typing import Any

from rclpy.time import Time
from std_msgs.msg import Header

from ispace import topics
from ispace.graph.cameras import room_on_topics
from ispace.links import Links
from ispace.messages import read_scene
from ispace.ros.base import OF_EVERY_CAMERA, STREAM, IspaceNode
from ispace.ros.conversions import write_hands, write_people
from ispace.ros.diagnostics import Diagnostics
from ispace.ros.readiness import Readiness
from ispace.ros.sighting_messages import read_lens, read_sightings, write_attention
from ispace.tracking import RoomTracking
from ispace_hand.scene import Hands
from ispace_hand.stamps import seconds_of, stamp_of
from ispace_msgs import msg
from ispace_vision.geometry.rig import Placement, Rig
from ispace_vision.input.optics import UNSEEN, Optics

_TICK = 0.02  # seconds
_KEPT_STAMPS = 512  # as many as can wait for their moment


class TrackerNode(IspaceNode):
    """Publishes one message per moment, and goes on with empty ones that say why none comes.

    Without a room file of its own, it takes the room that vision describes.
    """

    def __init__(self) -> None:
        super().__init__("tracker")
        room = room_on_topics(self.settings)
        self._room_id = room.fingerprint if self.settings["room"] else ""
        self._links = Links(room)
        self._rig = Optics(room).rig
        self._lenses: dict[int, Any] = {}  # the Lens messages in `_rig`
        self._stamps: deque[Any] = deque(maxlen=_KEPT_STAMPS)
        self._frame_id = ""  # the first camera's
        self._pictured_at = time.monotonic()
        self._begin(room.names if self._room_id else room.names[:1], self.settings["max_skew"])
        self._hands = self.create_publisher(msg.Hands, topics.HANDS, STREAM)
        self._people = self.create_publisher(msg.People, topics.PEOPLE, STREAM)
        self._advice = self.create_publisher(msg.Attention, topics.ATTENTION, OF_EVERY_CAMERA)
        self.create_subscription(msg.Sightings, topics.SIGHTINGS, self._hear, OF_EVERY_CAMERA)
        self._diagnostics = Diagnostics(self, room.names if self._room_id else topics.SIDES)
        if self.settings["in_step"]:  # then only the stamps tell the time, as in replay
            self._steps = self.create_publisher(msg.Step, topics.STEPS, OF_EVERY_CAMERA)
        else:
            self.every(_TICK, self._tick)
        Readiness(self)

    def _begin(self, names: tuple[str, ...], max_skew: float) -> None:
        self._tracking = RoomTracking(names, max_skew)
        cameras = (*self._rig.cameras, *[UNSEEN] * len(names))[: len(names)]
        self._rig = Rig(cameras, self._rig.placement, names)
        self._lenses.clear()
        if not self.settings["in_step"]:
            self._tracking.gatherer.why_silent = self._why_silent

    def _why_silent(self, camera: str) -> str:
        return self._links.why_silent(camera, time.monotonic())

    def _hear(self, message: Any) -> None:
        described = tuple(message.cameras), message.max_skew
        if not self._room_id and described != (self._rig.names, self._tracking.max_skew):
            if self._lenses:  # ids start again, so nobody may stay the operator
                header = Header(stamp=self.get_clock().now().to_msg())
                self._hands.publish(msg.Hands(header=header, fault="the cameras changed"))
            self._begin(*described)
        if message.camera not in self._rig.names:
            self.complain(f"a vision node has the camera {message.camera}, and this room does not")
            return
        excuse = "" if message.has_picture else message.fault
        self._links.hear(
            message.camera, time.monotonic(), self.ros_time() - message.sent_at, excuse
        )
        self._diagnostics.health.add(message.camera, message.image_stamps, message.info_stamps)
        if not message.has_picture:
            return
        self._gather(message)
        frame = self._publish()
        if self.settings["in_step"]:
            step = msg.Step(camera=message.camera, has_frame=frame is not None, frame=frame or 0.0)
            self._steps.publish(step)

    def _gather(self, message: Any) -> None:
        camera, sightings = self._rig.names.index(message.camera), read_sightings(message)
        complaint = message.fault
        if self._room_id and message.room_id != self._room_id:
            complaint = (
                f"the {message.camera} camera's vision node has another room: copy room.yaml"
            )
        elif message.lens.width and message.lens != self._lenses.get(camera):
            self._fit(camera, message)
        if not self.settings["in_step"]:
            age = self.ros_time() - sightings.t
            complaint = complaint or self._links.complaint(message.camera, age)
        if camera == 0:
            self._frame_id = message.header.frame_id
        self._stamps.appendleft(message.header.stamp)
        self._pictured_at = time.monotonic()
        self._tracking.gatherer.add(camera, sightings.t, sightings, message.has_depth, complaint)

    def _fit(self, camera: int, message: Any) -> None:
        self._lenses[camera] = message.lens
        cameras, scene = list(self._rig.cameras), read_scene(message.scene)
        cameras[camera] = read_lens(message.lens)
        placement = Placement(scene.camera_to_map, scene.map_frame, scene.on_robot)
        self._rig = replace(self._rig, cameras=tuple(cameras), placement=placement)

    def _tick(self) -> None:
        self._tracking.gatherer.wait(time.monotonic() - self._pictured_at)
        self._publish()

    def _publish(self) -> float | None:
        """Returns the stamp of the frame, if there is one."""
        hands = self._tracking.hands(self._rig)
        if hands is None:
            return None
        names, stamps = self._rig.names, self._tracking.stamps
        header = Header(stamp=self._stamp_of(hands), frame_id=self._frame_id)
        if stamps:
            for camera, name in enumerate(names):
                attention = self._tracking.tracker.attention(camera, alert=False)
                self._advice.publish(write_attention(attention, name, header))
        message = write_hands(hands, header, [names[camera] for camera in stamps])
        self._hands.publish(message)
        if self._people.get_subscription_count():
            self._people.publish(write_people(hands, header.stamp))
        self._diagnostics.note(hands, list(stamps.values()))
        return stamp_of(message)

    def _stamp_of(self, hands: Hands) -> Any:
        """The image's own, to the nanosecond, so that others can match the two."""
        for stamp in self._stamps if self._tracking.stamps else ():
            if seconds_of(stamp) == hands.t:
                return stamp
        return Time(seconds=hands.t if self.settings["in_step"] else self.ros_time()).to_msg()
