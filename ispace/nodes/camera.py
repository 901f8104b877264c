"""Publishes this computer's webcams, or a room's files."""

import threading
import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ispace import topics
from ispace.files.footage import exposures
from ispace.files.media import Video
from ispace.files.rooms import pair_room, read_room
from ispace.files.source_kinds import is_webcam, room_file
from ispace.files.webcams import webcam_images
from ispace.graph.cameras import optional_path
from ispace.ros.base import IspaceNode
from ispace.ros.cameras_out import CameraOutlet, CameraPublishers
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.input.optics import Optics
from ispace_vision.input.room import Medium, Room, RoomCamera

_RETRY = 1.0  # seconds between attempts to open a room's webcam


class CameraNode(IspaceNode):
    """Files play in real time once somebody listens, and the node ends with them."""

    def __init__(self) -> None:
        super().__init__("camera")
        self._outlets: dict[int, CameraOutlet] = {}  # by the first camera of each source
        self._closing = threading.Event()
        self._threads: list[threading.Thread] = []
        script = self._start_room() if self.settings["room"] else self._start_pair()
        self.every(0.005, lambda: next(script, None))

    def close(self) -> None:
        """Releases the webcams."""
        self._closing.set()
        for thread in self._threads:
            thread.join(_RETRY)

    def _start_pair(self) -> Iterator[None]:
        settings = self.settings
        sources = [each for each in (settings["left_camera"], settings["right_camera"]) if each]
        if len({is_webcam(source) for source in sources}) != 1:
            raise InputError("give one or two webcams, or one or two video files.")
        medium = Medium.WEBCAM if is_webcam(sources[0]) else Medium.FILE
        room = pair_room(sources, medium, optional_path(settings["calibration"]))
        calibrated = room.pair.raw if room.pair else None
        if medium is Medium.FILE:
            first = [next(iter(Video(Path(source))))[1] for source in sources]
            script = self._play(room)
        else:
            sizes = [camera.size for camera in calibrated.cameras] if calibrated else []
            images = webcam_images(sources, [*sizes, None, None])
            first = next(images)
            script = self._film_together(images)
        rig = Optics(room).frame(0, first).rig
        names = [settings["left_image"], settings["right_image"]][: len(sources)]
        outlets = CameraPublishers(self, names, rig if calibrated else None).outlets
        self._outlets = dict(enumerate(outlets))
        return script

    def _start_room(self) -> Iterator[None]:
        room = read_room(room_file(Path(self.settings["room"])))
        for first, *_ in room.by_source():
            camera = room.cameras[first]
            if camera.medium is Medium.TOPIC or camera.computer != self.settings["computer"]:
                continue
            topic, depth = topics.camera_topics(camera, relayed=True)
            info = None if camera.half else camera.lens
            self._outlets[first] = CameraOutlet(self, camera.ros_name, topic, info, depth)
            if camera.medium is Medium.WEBCAM:
                arguments = camera, self._outlets[first]
                self._threads.append(
                    threading.Thread(target=self._film, args=arguments, daemon=True)
                )
                self._threads[-1].start()
        return self._play(room) if room.is_recorded else iter(())

    def _film_together(self, images: Iterator[list[Array]]) -> Iterator[None]:
        for each in images:
            stamp = self.get_clock().now().to_msg()
            for outlet, image in zip(self._outlets.values(), each, strict=True):
                outlet.publish(image, stamp)
            yield

    def _film(self, camera: RoomCamera, outlet: CameraOutlet) -> None:
        """In a thread of its own, since a webcam that is unplugged must not hold up the others."""
        width, height = camera.lens.size if camera.lens else (0, 0)
        size = (2 * width if camera.half else width, height) if width else None
        last_error = ""
        while not self._closing.is_set():
            try:
                for (image,) in webcam_images([camera.source], [size]):
                    if self._closing.is_set():
                        return
                    outlet.publish(image, self.get_clock().now().to_msg())
                    last_error = ""
            except InputError as error:
                if str(error) != last_error:
                    self.get_logger().error(f"{camera.name}: {error}")
                last_error = str(error)
                self._closing.wait(_RETRY)

    def _play(self, room: Room) -> Iterator[None]:
        """Pictures of one time get one stamp. A computer that cannot keep up plays slowly."""
        moments = groupby(exposures(room), key=lambda exposure: exposure.t)
        while not all(each.is_heard for each in self._outlets.values()):
            yield
        offset = -float("inf")
        for t, group in moments:
            together = list(group)
            offset = max(offset, time.monotonic() - t)
            yield
            time.sleep(max(t + offset - time.monotonic(), 0))
            stamp = self.get_clock().now().to_msg()
            for exposure in together:
                self._outlets[exposure.cameras[0]].publish(exposure.image, stamp, exposure.depth)
        self.exit_code = 0
