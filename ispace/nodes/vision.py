"""One computer's images in, each camera's 2D bodies and hands out."""

import time
from typing import Any

from ispace import topics
from ispace.graph.cameras import room_on_topics
from ispace.ros.base import LATCHED, OF_EVERY_CAMERA, IspaceNode
from ispace.ros.conversions import write_scene
from ispace.ros.pictures_in import PictureSubscription
from ispace.ros.readiness import Readiness
from ispace.ros.sighting_messages import read_attention, write_lens, write_sightings
from ispace.vision import Finders
from ispace_hand.stamps import stamp_of
from ispace_msgs import msg
from ispace_vision.input.frames import Picture
from ispace_vision.sightings import Attention

_BEAT = 0.05  # seconds
_IDLE_AFTER = 0.1  # seconds without a picture, after which the tracker is told why
_ADVICE_LASTS = 0.5  # seconds, so that no hand rests for good when the tracker is lost


class VisionNode(IspaceNode):
    """Publishes one message per picture, also when nobody is in view."""

    def __init__(self) -> None:
        super().__init__("vision")
        self._room = room_on_topics(self.settings)
        self._room.check_computer(self.settings["computer"])
        self._room_id = self._room.fingerprint
        self._finders = Finders(self.settings["finder"], self.settings["precision"])
        self._armed = False
        self._advice: dict[str, Any] = {}  # the newest Attention message, by camera
        self._pictured_at: dict[int, float] = {}
        self._imaged_at: dict[int, float] = {}
        self._sightings = self.create_publisher(msg.Sightings, topics.SIGHTINGS, OF_EVERY_CAMERA)
        self.create_subscription(msg.State, topics.STATE, self._on_state, LATCHED)
        self.create_subscription(msg.Attention, topics.ATTENTION, self._on_advice, OF_EVERY_CAMERA)
        self._pictures = PictureSubscription(
            self, self._room, self.settings["computer"], self._on_picture, self._on_error
        )
        self.every(_BEAT, self._beat)
        Readiness(self)

    def _on_state(self, message: Any) -> None:
        self._armed = message.state != "disarmed"

    def _on_advice(self, message: Any) -> None:
        self._advice[message.camera] = message

    def _attention(self, name: str, t: float) -> Attention:
        advice = self._advice.get(name)
        if advice and (self.settings["in_step"] or abs(t - stamp_of(advice)) < _ADVICE_LASTS):
            return read_attention(advice, self._armed)
        return Attention(self._armed)

    def _on_picture(self, camera: int, picture: Picture, header: Any) -> None:
        name = self._room.names[camera]
        sightings, fault = self._finders.look(
            camera, name, picture, self._attention(name, picture.t)
        )
        message = write_sightings(sightings)
        message.fault = fault
        message.has_depth = picture.depth is not None
        message.lens = write_lens(self._pictures.rig.cameras[camera])
        self._answer(camera, message, header)

    def _on_error(self, camera: int, error: str, header: Any) -> None:
        self._answer(camera, msg.Sightings(fault=error), header)

    def _answer(self, camera: int, message: Any, header: Any) -> None:
        message.header = header
        message.has_picture = True
        self._send(camera, message)
        self._pictured_at[camera] = time.monotonic()

    def _beat(self) -> None:
        for camera in self._pictures.cameras:
            if time.monotonic() - self._pictured_at.get(camera, 0.0) > _IDLE_AFTER:
                self._send(camera, msg.Sightings(fault=self._why_silent(camera)))

    def _why_silent(self, index: int) -> str:
        camera, now = self._room.cameras[index], time.monotonic()
        if self._pictures.images[index]:
            self._imaged_at[index] = now
        if now - self._imaged_at.get(index, 0.0) < 2 * _IDLE_AFTER:
            remedy = f"its depth on {camera.depth}, and the load" if camera.depth else "the load"
            return f"the {camera.name} camera's images come, but are not read: check {remedy}"
        silence = f"the {camera.name} camera sends nothing on {camera.source}"
        if self._room.pair and index == 1 and index not in self._pictured_at:
            return f"{silence}. Start it, or give right_image:=none to use the left one alone."
        return silence

    def _send(self, camera: int, message: Any) -> None:
        pictures, rig = self._pictures, self._pictures.rig
        message.camera = rig.names[camera]
        message.cameras = list(rig.names)
        message.scene = write_scene(rig.scene)
        message.room_id = self._room_id
        message.max_skew = self.settings["max_skew"]
        message.image_stamps = list(pictures.images.pop(camera, ()))
        message.info_stamps = list(pictures.infos.pop(camera, ()))
        message.sent_at = self.ros_time()
        self._sightings.publish(message)
