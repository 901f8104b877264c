"""Stores labelled hands in a track CSV as they come."""

import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ispace.files.atomic import GrowingFile, making_folder
from ispace.files.tracks import TrackRow, TrackWriter
from ispace.profile import Profile
from ispace_hand.errors import InputError
from ispace_hand.postures import user_name
from ispace_hand.scene import Hands


class Recording:
    """The rows of one label and person."""

    def __init__(self, path: Path, file: GrowingFile, label: str, person: str) -> None:
        self.path = path
        self.label = label
        self.hands = 0
        self.seconds = 0.0
        self._person = person
        self._start: float | None = None
        self._writer = TrackWriter(file)

    def add(self, hands: Hands) -> None:
        """Appends the frame's raised hand."""
        self._start = hands.t if self._start is None else self._start
        self.seconds = hands.t - self._start
        skeleton = None if hands.fault else hands.raised_and_levelled()
        try:
            self._writer.write(TrackRow(self.seconds, skeleton, self.label, self._person))
        except InputError as error:
            raise InputError(f"{error} The {self.hands} hands before that are kept.") from error
        self.hands += skeleton is not None


@contextmanager
def recording_into(
    profile: Profile, label: str, person: str, path: Path | None = None
) -> Iterator[Recording]:
    """A new file, by default in the profile. It is removed again if it got no hand."""
    label = user_name(label)
    person = user_name(person) if person else ""
    with ExitStack() as stack:
        if path is None:
            stack.enter_context(profile.creating())
            # The label stays out of the file's name, so that it may be any text.
            name = f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}.csv"
            path = profile.recordings / name
        if path.exists():
            raise InputError(f"{path}: it exists already. Name a new file.")
        stack.enter_context(making_folder(path.parent))
        file = stack.enter_context(closing(GrowingFile(path)))
        recording = None
        try:
            recording = Recording(path, file, label, person)
            yield recording
        finally:
            if not (recording and recording.hands):
                path.unlink(missing_ok=True)
