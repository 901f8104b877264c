"""Stores labelled hands in a track CSV as they come."""

import time
import uuid
from pathlib import Path

from ispace.files.documents import blaming
from ispace.files.tracks import TrackRow, TrackWriter
from ispace.profile import Profile
from ispace_hand.errors import InputError
from ispace_hand.postures import user_name
from ispace_hand.scene import Hands


class Recording:
    """One file, which is never an existing one. Closing removes it if it got no hand."""

    def __init__(self, profile: Profile, label: str, person: str, path: Path | None = None) -> None:
        self.label, self._person = user_name(label), person and user_name(person)
        # The label stays out of the file's name, so that it may be any text.
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}.csv"
        self.path = path or profile.recordings / name
        self.hands, self.seconds = 0, 0.0
        self._start: float | None = None
        with blaming(self.path):
            if self.path.exists():
                raise InputError("it exists already. Name a new file.")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("x", encoding="utf-8", newline="")
        self._writer = TrackWriter(self._file)

    def add(self, hands: Hands) -> None:
        """Appends the frame's raised hand."""
        self._start = hands.t if self._start is None else self._start
        self.seconds = hands.t - self._start
        skeleton = None if hands.fault else hands.raised_and_levelled()
        self.hands += skeleton is not None
        self._writer.write(TrackRow(self.seconds, skeleton, self.label, self._person))

    def close(self) -> None:
        """Ends the recording."""
        self._file.close()
        if not self.hands:
            self.path.unlink(missing_ok=True)
