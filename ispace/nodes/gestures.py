"""Postures in, the command heartbeat out."""

import secrets
import time
from dataclasses import replace
from typing import Any

from std_msgs.msg import Empty, Header, String

from ispace import topics
from ispace.profile import Profile
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.ros.conversions import read_postures
from ispace.ros.guard_link import GuardLink
from ispace.ros.readiness import Readiness
from ispace.ros.reloading import Reloader
from ispace_gestures.commander import Commander, Decision
from ispace_gestures.gesturebase import STOP
from ispace_guard.guard import STOP_PRESSED
from ispace_msgs.msg import Command, Gesture, Postures, Progress, State, Step

_BEAT = 0.05  # seconds


class GesturesNode(IspaceNode):
    """Sends a command for every frame, and keeps the heartbeat going between frames."""

    def __init__(self) -> None:
        super().__init__("gestures")
        profile = self._profile = Profile(self.settings["profile"])
        self._arming_id = 0
        self._first_reason = "not armed yet"
        files = [profile.gestures_file, profile.postures_file, profile.taught_file]
        self._files = Reloader(self, files, self._load)
        self._map_frame = ""
        self._stamp_offset = 0.0  # from the steady clock to the frames' time
        self._sent_at = 0.0
        self._outages: tuple[str, ...] = ()
        self._announced: tuple[str, str, int, tuple[str, ...]] | None = None
        self._last_progress = Progress()
        self._guard = GuardLink(self, self._on_guard)
        self._gestures = self.create_publisher(Gesture, topics.GESTURE, STREAM)
        self._states = self.create_publisher(State, topics.STATE, LATCHED)
        self._progress = self.create_publisher(Progress, topics.PROGRESS, LATCHED)
        self.create_subscription(Postures, topics.POSTURES, self._on_postures, STREAM)
        self.create_subscription(String, topics.LABEL, self._on_label, STREAM)
        self.create_subscription(Empty, topics.STOP, self._on_stop, STREAM)
        self.every(_BEAT / 2, self._tick)
        if self.settings["in_step"]:
            self._steps = self.create_publisher(Step, topics.STEPS, STREAM)
        Readiness(self)
        Readiness(self, "guard", lambda: self._guard.is_met)

    def close(self) -> None:
        """Disarms, so that the robot need not wait for the guard's timeout."""
        self._send(self._commander.disarm("the gestures node is shutting down"))
        self._guard.flush()

    def _load(self) -> None:
        self._commander = Commander(self._profile.gesturebase(), self._first_reason)
        self._first_reason = "the gestures changed"
        self._first_id = secrets.randbits(30)  # so as never to repeat an id that the guard knows

    def _on_postures(self, message: Any) -> None:
        postures = read_postures(message)
        self._stamp_offset = postures.t - time.monotonic()
        self._map_frame = postures.scene.map_frame
        self._outages = postures.outages
        # A file that cannot be read may have been meant to lower a limit.
        fault = postures.fault or self._files.error or self._guard.hindrance
        postures = replace(postures, fault=fault)
        self._commander.goal_refusal = self._guard.goal_refusal
        was_armed = self._commander.armed
        decision = self._commander(postures, self.ros_time())
        if decision.gesture == STOP and (was_armed or self.settings["stop_while_disarmed"]):
            self._guard.stop()
        self._send(decision, message.header)
        self._publish_progress(decision)
        for name, is_movement in ((decision.gesture, False), (decision.movement, True)):
            if name:
                self._gestures.publish(
                    Gesture(header=message.header, name=name, is_movement=is_movement)
                )
        if self.settings["in_step"]:
            self._steps.publish(Step(has_frame=True, frame=postures.t))

    def _publish_progress(self, decision: Decision) -> None:
        progress = Progress(
            hand_id=decision.subject.hand.id if decision.subject else 0,
            gestures=list(decision.progress),
            steps_done=[done for done, _ in decision.progress.values()],
            steps=[total for _, total in decision.progress.values()],
        )
        if progress != self._last_progress:
            self._last_progress = progress
            self._progress.publish(progress)

    def _on_label(self, message: Any) -> None:
        if message.data:  # whoever records is showing postures, and does not mean them
            self._send(self._commander.disarm("a hand is being recorded or taught"))

    def _on_stop(self, _: Any) -> None:
        self._guard.stop()  # it hears the topic too, unless it is just restarting
        self._send(self._commander.disarm(STOP_PRESSED))

    def _on_guard(self, status: Any) -> None:
        if self._arming_id and status.tripped_id == self._arming_id:
            self._send(self._commander.disarm(status.reason))
        elif self._arming_id and status.ended_goal_id == self._arming_id:
            self._send(self._commander.goal_ended())

    def _tick(self) -> None:
        now = time.monotonic()
        # Where no real robot listens, time may stand still while the nodes work.
        is_simulated = self.settings["in_step"] and self._is_sandboxed
        decision = self._commander.tick(
            self.ros_time() if is_simulated else now + self._stamp_offset
        )
        if now - self._sent_at >= _BEAT or self._status(decision) != self._announced:
            self._send(decision)

    def _status(self, decision: Decision) -> tuple[str, str, int, tuple[str, ...]]:
        return decision.state.value, decision.reason, decision.operator, self._outages

    def _send(self, decision: Decision, header: Any = None) -> None:
        header = header or Header(stamp=self.get_clock().now().to_msg())
        self._arming_id = self._first_id + decision.arming if decision.armed else 0
        linear, angular = decision.velocity
        command = Command(header=header, arming_id=self._arming_id, linear=linear, angular=angular)
        if decision.goal:  # an arming has at most one goal, so its id serves for both
            command.goal_id = self._arming_id
            command.goal_frame = self._map_frame
            command.goal = list(decision.goal)
        self._guard.send(command)
        self._sent_at = time.monotonic()
        if self._status(decision) != self._announced:
            self._announce(decision, header)

    def _announce(self, decision: Decision, header: Any) -> None:
        before, self._announced = self._announced, self._status(decision)
        state, reason, operator, outages = self._announced
        self._states.publish(
            State(
                header=header,
                state=state,
                reason=reason,
                operator_id=operator,
                outages=list(outages),
            )
        )
        if before is None or before[:2] != (state, reason):
            self.get_logger().info(f"{state}: {reason}")
