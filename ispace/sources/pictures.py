"""Hands from a room's pictures, whichever recording they come from."""

from collections.abc import Iterator

from ispace.files.footage import Exposure
from ispace.sources import Moment, SourceOptions
from ispace.vision import Vision
from ispace_hand.errors import InputError
from ispace_vision.input.frames import Frame, Picture
from ispace_vision.input.optics import Optics
from ispace_vision.input.room import Room

_UNPAIRED_LIMIT = 120  # pictures without a moment, before that is an error


class Viewing:
    """Feeds the pictures to vision one at a time, as the nodes get them."""

    def __init__(self, room: Room, options: SourceOptions) -> None:
        self.optics = Optics(room)
        self._room = room
        self._vision = Vision(options.finder, options.precision, options.alert)
        self._newest: dict[int, Picture] = {}
        self._unused: list[tuple[int, Picture]] = []  # since the last moment
        self._unmatched = 0
        self._has_matched = False

    def moments(self, exposure: Exposure, label: str = "") -> Iterator[Moment]:
        """The moment that this image completes, if it does."""
        for camera in exposure.cameras:
            picture = self.optics.picture(
                camera, exposure.t, exposure.image, exposure.depth, exposure.rectified
            )
            self._newest[camera] = picture
            self._unused.append((camera, picture))
            self._unmatched += 1
            hands = self._vision.add(camera, picture, self.optics.rig)
            if hands is None:
                continue
            stamps = self._vision.tracking.stamps
            if stamps:
                self._unmatched = 0
                self._has_matched = True
            elif self._unmatched > _UNPAIRED_LIMIT:
                raise InputError(hands.fault)
            pictures, self._unused = tuple(self._unused), []
            frame = self._frame(hands.t, stamps, pictures)
            senders = stamps.keys() | {camera for camera, _ in pictures}
            is_lacking = not stamps or len(senders) < len(self._room.cameras)
            yield Moment(
                hands, frame, label, pictures=pictures, room=self._room, lacks_a_camera=is_lacking
            )

    def finish(self) -> None:
        """Raises if the pictures never made a moment."""
        if self._newest and not self._has_matched:
            silent = [name for i, name in enumerate(self._room.names) if i not in self._newest]
            if silent:
                raise InputError(f"the {silent[0]} camera has no pictures. Check its source.")
            unpaired = self._vision.tracking.gatherer.unpaired
            raise InputError(unpaired or "the cameras' stamps never match. Check their clocks.")

    def _frame(
        self, t: float, stamps: dict[int, float], recent: tuple[tuple[int, Picture], ...]
    ) -> Frame:
        """For looking at: the moment's pictures, and the last one of a camera that is left out."""
        shown = self._newest | {i: each for i, each in recent if each.t == stamps.get(i)}
        return Frame.of(t, shown, self.optics.rig)
