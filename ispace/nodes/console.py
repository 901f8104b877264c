"""Feeds the console page. With nobody watching, it subscribes to nothing."""

import os
import sys
import time
from functools import partial
from typing import Any

import cv2
import numpy as np
from rclpy.action import ActionClient
from std_msgs.msg import Empty

from ispace import topics
from ispace.console.card import as_data_url, gesture_card
from ispace.console.server import ConsoleServer
from ispace.overlay import draw_views
from ispace.profile import Profile
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.ros.graph_view import GraphView
from ispace_hand.errors import InputError
from ispace_hand.postures import Postures, user_name
from ispace_msgs import msg
from ispace_msgs.action import Teach
from ispace_vision.input.frames import Frame

TOKEN_VARIABLE = "ISPACE_CONSOLE_TOKEN"  # not a parameter, which anybody on the network could read
_WATCHED_FOR, _FRESH = 2.0, 1.0  # seconds


class ConsoleNode(IspaceNode):
    """Its only publisher is `ispace/stop`, so it cannot arm or drive."""

    def __init__(self) -> None:
        super().__init__("console")
        os.nice(5)
        self._profile = Profile(self.settings["profile"])
        self._stops = self.create_publisher(Empty, topics.STOP, STREAM)
        self._teacher = ActionClient(self, Teach, topics.TEACH)
        self._seen: GraphView | None = None
        self._picture: tuple[Frame, Postures] | None = None
        self._latest: dict[str, Any] = {}  # the last message of each topic
        self._heard: dict[str, float] = {}  # and when it came
        self._asked_at = -np.inf
        self._lesson = self._to_teach = ""
        host, port = self.settings["console_host"], self.settings["console_port"]
        self._server = ConsoleServer(self, host, port, os.environ.get(TOKEN_VARIABLE, ""))
        print(
            f"The console is at {self._server.url}", file=sys.stderr, flush=True
        )  # not to /rosout
        self.every(0.1, self._attend)

    def close(self) -> None:
        """Stops serving."""
        self._server.close()

    def state(self) -> dict[str, Any]:
        """Everything that changes. Asking for it is what counts as watching."""
        self._asked_at, seen = time.monotonic(), self._seen
        live = seen if seen and self._is_fresh(topics.COMMAND) else None
        progress, gesture = (self._latest.get(topic) for topic in (topics.PROGRESS, topics.GESTURE))
        frames = list(seen.postures) if seen and self._is_fresh(topics.HAND_MODELS) else []
        waiting = "" if frames else "no frames are coming"
        linear, angular = live.velocity if live else (0.0, 0.0)
        return {
            "state": live.state if live else "offline",
            "reason": (frames and frames[-1].fault) or waiting or live.reason
            if live
            else "the gestures node is silent",
            "linear": linear,
            "angular": angular,
            "goal": live and live.goal,
            "path": list(seen.path) if seen else [],
            "hand": self._hand(frames[-1], progress.hand_id if progress else 0) if frames else None,
            "progress": list(
                zip(progress.gestures, progress.steps_done, progress.steps, strict=True)
            )
            if progress
            else [],
            "gesture": gesture.name if gesture else "",
            "lesson": self._lesson,
        }

    def view(self) -> bytes | None:
        """Drawn only when asked for."""
        if (picture := self._picture) is None or not self._is_fresh(topics.HAND_MODELS):
            return None
        seen = self._seen
        views = draw_views(*picture, seen.operator if seen else 0)
        return cv2.imencode(".jpg", views, (cv2.IMWRITE_JPEG_QUALITY, 75))[1].tobytes()

    def card(self) -> list[dict[str, Any]]:
        """The profile's gestures."""
        return [
            row | {"pictures": list(map(as_data_url, row["pictures"]))}
            for row in gesture_card(self._profile)
        ]

    def stop(self) -> None:
        """Published from the server's own thread, so that it waits for nothing."""
        self._stops.publish(Empty())

    def teach(self, name: str) -> None:
        """Asks the trainer node to learn a posture."""
        self._lesson = ""
        if not self._teacher.server_is_ready():
            raise InputError("the trainer node is not running, so nothing can be taught.")
        self._to_teach = user_name(name)

    def _hand(self, frame: Postures, hand_id: int) -> dict[str, Any] | None:
        posture = next((each for each in frame.postures if each.hand.id == hand_id), frame.raised())
        if posture is None or not np.isfinite(posture.degree):
            return None
        models = [
            each
            for each in self._latest[topics.HAND_MODELS].models
            if each.hand.id == posture.hand.id
        ]
        corners = np.transpose(
            [(each.lower, each.peak, each.upper) for each in models[:1]]
        ).reshape(-1, 3)
        features = np.nan_to_num(corners).round(3).tolist()
        return {
            "posture": posture.name,
            "degree": posture.degree,
            "explanation": posture.explanation,
            "features": features,
        }

    def _is_fresh(self, topic: str) -> bool:
        return time.monotonic() - self._heard.get(topic, -np.inf) < _FRESH

    def _attend(self) -> None:
        watched = time.monotonic() - self._asked_at < _WATCHED_FOR
        if watched and not self._seen:
            self._seen = self._graph_view()
        elif self._seen and not watched:
            self._seen.close()
            self._seen = self._picture = None
        if name := self._to_teach:
            self._to_teach, self._lesson = "", "starting"
            self._teacher.send_goal_async(
                Teach.Goal(name=name), self._on_feedback
            ).add_done_callback(self._on_goal)

    def _graph_view(self) -> GraphView:
        seen = GraphView(self)
        seen.watch_robot()
        seen.watch_frames(self.settings, lambda *picture: setattr(self, "_picture", picture))
        for kind, topic, qos in (
            (msg.Command, topics.COMMAND, STREAM),
            (msg.HandModels, topics.HAND_MODELS, STREAM),
            (msg.Gesture, topics.GESTURE, STREAM),
            (msg.Progress, topics.PROGRESS, LATCHED),
        ):
            seen.follow(kind, topic, partial(self._keep, topic), qos)
        return seen

    def _keep(self, topic: str, message: Any) -> None:
        self._latest[topic], self._heard[topic] = message, time.monotonic()

    def _on_feedback(self, message: Any) -> None:
        self._lesson = f"{message.feedback.stage}: {message.feedback.progress:.0%}"

    def _on_goal(self, answer: Any) -> None:
        if not answer.result().accepted:
            self._lesson = "something else is being taught"
            return
        result = answer.result().get_result_async()
        result.add_done_callback(
            lambda done: setattr(self, "_lesson", done.result().result.message)
        )
