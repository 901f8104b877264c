"""A node's camera topics as a stream of frames."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ispace import topics
from ispace.files.calibration import read_calibration
from ispace.health import Health
from ispace.nodes.base import IspaceNode
from ispace.nodes.cameras_in import CameraSubscription
from ispace_hand.errors import InputError
from ispace_hand.stamps import stamp_of
from ispace_vision.finder import Frame
from ispace_vision.intake import Intake

_MOST_COUNTED = 10_000


class FrameSubscription:
    """Calls back with each frame and the header of its left image."""

    def __init__(
        self, node: IspaceNode, settings: dict[str, Any], on_frame: Callable[[Frame, Any], None]
    ) -> None:
        self._node, self._on_frame = node, on_frame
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
        self.intake.cameras = len(self._cameras) if self._cameras[-1].topic else 1

    def _on_info(self, side: int, message: Any) -> None:
        self.health.infos[side].append(stamp_of(message))
        for intake in self._intakes:
            intake.add_info(side, message)

    def _on_image(self, side: int, message: Any) -> None:
        if len(self.health.images[side]) > _MOST_COUNTED:
            self.health = Health()
        self.health.images[side].append(stamp_of(message))
        try:
            if messages := self.intake.add_image(side, message):
                first, last = stamp_of(messages[0]), stamp_of(messages[-1])
                self.health.skews.append(abs(first - last))
                self._on_frame(self.intake.decode(messages), messages[0].header)
                self.health.frames.append(first)
                self.health.ages.append(self._node.ros_time() - first)
        except InputError as error:
            self.error = str(error)
