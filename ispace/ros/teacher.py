"""The teach action."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ispace import topics
from ispace.profile import Profile
from ispace.ros.base import IspaceNode
from ispace.ros.hand_feed import HandFeed
from ispace.ros.jobs import JobServer, Progress
from ispace.sources import SourceOptions
from ispace.training.lessons import MAX_FRAMES, Lesson, shown_in
from ispace_hand.errors import InputError
from ispace_hand.postures import user_name
from ispace_hand.scene import Hands
from ispace_msgs.action import Teach

_MOST_SECONDS, _WAIT_FOR_HAND = 60.0, 15.0


class Teacher:
    """The robot stays disarmed from the goal until its result."""

    def __init__(self, node: IspaceNode, profile: Profile) -> None:
        self._node, self._profile = node, profile
        self._frames: list[Hands] = []
        self.server = JobServer(node, Teach, topics.TEACH, self._teach, self._feed)

    @contextmanager
    def _feed(self, goal: Any) -> Iterator[None]:
        self._frames = []
        listening = HandFeed(self._node, user_name(goal.name), self._on_hands)
        try:
            yield
        finally:
            listening.end()

    def _on_hands(self, hands: Hands) -> None:
        if (self._frames or hands.hands) and len(self._frames) < MAX_FRAMES:
            self._frames.append(hands)

    def _teach(self, goal: Any, progress: Progress) -> Any:
        lesson = Lesson(
            goal.name, goal.gesture, goal.replace, goal.action or "event", goal.linear, goal.angular
        )
        frames = []
        for hands in shown_in(
            [Path(each) for each in goal.sources],
            SourceOptions(finder=self._node.settings["finder"]),
        ):
            frames.append(hands)
            progress("reading", 0)
        if not goal.sources:
            frames = self._watch(goal.seconds or lesson.usual_seconds, progress)
        progress("learning", 1)
        return Teach.Result(success=True, message=lesson.learn(self._profile, frames))

    def _watch(self, seconds: float, progress: Progress) -> list[Hands]:
        if not 0 < seconds <= _MOST_SECONDS:
            raise InputError(f"seconds cannot be {seconds}. It takes 0 to {_MOST_SECONDS:g}.")
        deadline, frames = time.monotonic() + _WAIT_FOR_HAND + seconds, self._frames
        while (shown := frames[-1].t - frames[0].t if frames else 0) < seconds:
            if time.monotonic() > deadline:
                raise InputError("no hand was seen for long enough. Bring the hand into view.")
            progress("watching" if frames else "waiting for a hand", max(shown, 0) / seconds)
            time.sleep(0.05)
        return list(frames)
