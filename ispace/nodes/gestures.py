"""Postures in, the command heartbeat out."""

import secrets
import time
from typing import Any

from rclpy.duration import Duration
from std_msgs.msg import Empty, Header, String

from ispace import topics
from ispace.nodes.base import LATCHED, STREAM, IspaceNode
from ispace.nodes.conversions import read_postures
from ispace.nodes.reloading import load_and_follow
from ispace.profile import Profile
from ispace_gestures.commander import Commander, Decision
from ispace_gestures.guard import STOP_PRESSED
from ispace_msgs.msg import Command, Gesture, GuardStatus, Postures, Progress, State

_NO_NAVIGATOR = "nothing offers navigate_to_pose, so it could not be cancelled"
_BEAT = 0.05  # seconds
_GUARD_SILENCE = 1.0  # seconds after which the guard is taken to be gone


class GesturesNode(IspaceNode):
    """Sends a command for every frame, and keeps the heartbeat going between frames."""

    def __init__(self) -> None:
        super().__init__("gestures")
        profile = self._profile = Profile(self.settings["profile"])
        self._arming_id, self._loads = 0, 0
        load_and_follow(self, [profile.gestures_file, profile.postures_file], self._load)
        self._map_frame = ""
        self._stamp_offset = self._sent_at = self._guard_heard_at = 0.0
        self._announced: tuple[str, str] | None = None
        self._commands = self.create_publisher(Command, topics.COMMAND, STREAM)
        self._gestures = self.create_publisher(Gesture, topics.GESTURE, STREAM)
        self._states = self.create_publisher(State, topics.STATE, LATCHED)
        self.create_subscription(Postures, topics.POSTURES, self._on_postures, STREAM)
        self.create_subscription(GuardStatus, topics.GUARD_STATUS, self._on_guard, STREAM)
        self.create_subscription(String, topics.LABEL, self._on_label, STREAM)
        self.create_subscription(
            Empty, topics.STOP, lambda _: self._send(self._commander.disarm(STOP_PRESSED)), STREAM
        )
        self._progress, self._shown = (
            self.create_publisher(Progress, topics.PROGRESS, LATCHED),
            (0, dict[str, tuple[int, int]]()),
        )
        self.every(_BEAT / 2, self._tick)

    def close(self) -> None:
        """Disarms, so that the robot need not wait for the guard's timeout."""
        self._send(self._commander.disarm("the gestures node is shutting down"))
        self._commands.wait_for_all_acked(Duration(seconds=0.3))

    def _load(self) -> None:
        reason = "the gestures changed" if self._loads else "not armed yet"
        self._commander = Commander(self._profile.gesturebase(), reason)
        self._commander.goal_refusal, self._loads = _NO_NAVIGATOR, self._loads + 1
        self._first_id = secrets.randbits(30)  # so as never to repeat an id that the guard knows

    def _on_postures(self, message: Any) -> None:
        postures = read_postures(message)
        self._stamp_offset, self._map_frame = (
            postures.t - time.monotonic(),
            postures.scene.map_frame,
        )
        decision = self._commander(postures, self.ros_time())
        self._send(decision, message.header)
        if (
            shown := (decision.subject.hand.id if decision.subject else 0, decision.progress)
        ) != self._shown:
            self._shown, steps = shown, decision.progress.values()
            done, total = ([each[i] for each in steps] for i in (0, 1))
            self._progress.publish(
                Progress(hand_id=shown[0], gestures=list(shown[1]), steps_done=done, steps=total)
            )
        for name, is_movement in ((decision.gesture, False), (decision.movement, True)):
            if name:
                self._gestures.publish(
                    Gesture(header=message.header, name=name, is_movement=is_movement)
                )

    def _on_label(self, message: Any) -> None:
        if message.data:  # whoever records is showing postures, and does not mean them
            self._send(self._commander.disarm("a hand is being recorded or taught"))

    def _on_guard(self, status: Any) -> None:
        self._guard_heard_at = time.monotonic()
        self._commander.goal_refusal = "" if status.can_cancel else _NO_NAVIGATOR
        if self._arming_id and status.tripped_id == self._arming_id:
            self._send(self._commander.disarm(status.reason))
        elif self._arming_id and status.ended_goal_id == self._arming_id:
            self._send(self._commander.goal_ended())

    def _tick(self) -> None:
        now = time.monotonic()
        if now - self._guard_heard_at > _GUARD_SILENCE:
            self._commander.goal_refusal = _NO_NAVIGATOR
        decision = self._commander.tick(now + self._stamp_offset)
        if now - self._sent_at >= _BEAT or (decision.state, decision.reason) != self._announced:
            self._send(decision)

    def _send(self, decision: Decision, header: Any = None) -> None:
        header = header or Header(stamp=self.get_clock().now().to_msg())
        self._arming_id = decision.arming and self._first_id + decision.arming
        linear, angular = decision.velocity
        command = Command(header=header, arming_id=self._arming_id, linear=linear, angular=angular)
        if decision.goal:  # an arming has at most one goal, so its id serves for both
            command.goal_id, command.goal_frame = self._arming_id, self._map_frame
            command.goal = list(decision.goal)
        self._commands.publish(command)
        self._sent_at = time.monotonic()
        if (decision.state, decision.reason) != self._announced:
            self._announced = decision.state, decision.reason
            self._states.publish(
                State(header=header, state=decision.state.value, reason=decision.reason)
            )
            self.get_logger().info(f"{decision.state}: {decision.reason}")
