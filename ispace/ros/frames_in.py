"""A node's camera topics as a stream of frames."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ispace import topics
from ispace.files.calibration import read_calibration
from ispace.health import Health
from ispace.ros.base import IspaceNode
from ispace.ros.cameras_in import CameraSubscription
from ispace_hand.errors import InputError
from ispace_hand.stamps import stamp_of
from ispace_vision.input.frames import Frame
from ispace_vision.input.intake import Intake

_MOST_COUNTED = 10_000
_LONE_IMAGES = 5  # of the left camera, which may simply have started first


class FrameSubscription:
    """Calls back with each frame, or why there is none, and the header of its left image."""

    def __init__(
        self,
        node: IspaceNode,
        settings: dict[str, Any],
        on_frame: Callable[[Frame, Any], None],
        on_fault: Callable[[str, Any], None] | None = None,
    ) -> None:
        self._node, self._on_frame = node, on_frame
        self._on_fault = on_fault
        path = Path(settings["calibration"]) if settings["calibration"] else None
        raw, rectified = (read_calibration(path, each) for each in (False, True))
        self._intakes = [
            Intake(raw, 1, False, settings["max_skew"]),
            Intake(rectified, 1, True, settings["max_skew"]),
        ]
        self.intake = self._intakes[0]
        names = [settings["left_image"], settings["right_image"]]
        if names[1] == "none" or (raw.rig and len(raw.rig.cameras) == 1):
            names.pop()
        self._expects_right = raw.rig is not None or names[-1] != topics.IMAGES[1]
        self._right_image = names[-1]
        self._right_has_sent = False
        self._lone_images = 0
        self._cameras = [
            CameraSubscription(
                node, name, partial(self._on_image, side), partial(self._on_info, side)
            )
            for side, name in enumerate(names)
        ]
        self.health, self.error = Health(), ""  # since they were last reset
        self._timer = node.every(0.25, self._refresh)

    def close(self) -> None:
        """Unsubscribes."""
        self._node.destroy_timer(self._timer)
        for camera in self._cameras:
            camera.close()

    def _refresh(self) -> None:
        for camera in self._cameras:
            camera.refresh()
        self.intake = self._intakes[topics.is_rectified(self._cameras[0].topic)]
        # A right camera stays required once seen: if it dies, frames stop, and so does the robot.
        is_stereo = self._expects_right or self._cameras[-1].topic
        self.intake.cameras = len(self._cameras) if is_stereo else 1

    def _on_info(self, side: int, message: Any) -> None:
        self.health.infos[side].append(stamp_of(message))
        # Only a stereo calibration turns the left camera to rectify it.
        is_turned = np.abs(np.reshape(message.r, (3, 3))[~np.eye(3, dtype=bool)]).max() > 1e-9
        self._expects_right |= side == 1 or bool(is_turned)
        for intake in self._intakes:
            intake.add_info(side, message)

    def _on_image(self, side: int, message: Any) -> None:
        if len(self.health.images[side]) > _MOST_COUNTED:
            self.health = Health()
        self.health.images[side].append(stamp_of(message))
        self._right_has_sent |= side == 1
        if self.intake.cameras == 2 and not self._right_has_sent:
            self._note_missing_right(message.header)
        try:
            if messages := self.intake.add_image(side, message):
                first, last = stamp_of(messages[0]), stamp_of(messages[-1])
                self.health.skews.append(abs(first - last))
                self._on_frame(self.intake.decode(messages), messages[0].header)
                self.health.frames.append(first)
                self.health.ages.append(self._node.ros_time() - first)
        except InputError as error:
            self.error = str(error)

    def _note_missing_right(self, header: Any) -> None:
        self._lone_images += 1
        if self._lone_images > _LONE_IMAGES:
            self.error = (
                f"the right camera sends nothing on {self._right_image}. Start it, or give "
                "right_image:=none to use the left one alone."
            )
            if self._on_fault:
                self._on_fault(self.error, header)
