"""The record service."""

from contextlib import ExitStack
from typing import Any

from ispace import topics
from ispace.profile import Profile
from ispace.ros.base import IspaceNode
from ispace.ros.hand_feed import HandFeed
from ispace.training.recording import Recording, recording_into
from ispace_hand.errors import InputError
from ispace_hand.scene import Hands
from ispace_msgs.srv import Record


class Recorder:
    """Subscribes to the hands only while it records, so that it costs nothing otherwise."""

    def __init__(self, node: IspaceNode, profile: Profile) -> None:
        self._node, self._profile = node, profile
        self._recording: Recording | None = None
        self._feed: HandFeed | None = None
        self._file = ExitStack()
        self._failure = ""  # that ended the last recording early
        self._seconds = 0.0
        node.create_service(Record, topics.RECORD, self._on_request)

    def stop(self) -> None:
        """Ends the recording, if one is running."""
        if self._feed:
            self._feed.end()
        self._feed = None
        self._file.close()

    def _on_request(self, request: Any, response: Any) -> Any:
        try:
            recording = self._start(request) if request.label else self._finish()
        except InputError as error:
            response.message = str(error)
            return response
        response.success, response.path, response.hands = True, str(recording.path), recording.hands
        response.message = (
            f"recording {recording.label}" if request.label else f"stored {recording.hands} hands"
        )
        return response

    def _start(self, request: Any) -> Recording:
        if self._feed:
            raise InputError("a recording is running. End it first, with an empty label.")
        if not request.seconds >= 0:
            raise InputError("seconds must be 0 or more.")
        self._recording = self._file.enter_context(
            recording_into(self._profile, request.label, request.person)
        )
        self._failure = ""
        self._seconds = request.seconds or float("inf")
        self._feed = HandFeed(self._node, self._recording.label, self._on_hands)
        return self._recording

    def _finish(self) -> Recording:
        self.stop()
        if self._failure:
            raise InputError(self._failure)
        if not (self._recording and self._recording.hands):
            raise InputError("no hand was recorded. Give a label to start, and show the hand.")
        return self._recording

    def _on_hands(self, hands: Hands) -> None:
        assert self._recording
        try:
            self._recording.add(hands)
        except InputError as error:
            self._failure = str(error)
            self._node.get_logger().error(self._failure)
        if self._failure or self._recording.seconds >= self._seconds:
            self.stop()
