"""The guard's state machine. It has no clock and no I/O.

Times are seconds on a steady clock, which no paused or looping ROS clock can hold back.
"""

import math
from collections import deque
from dataclasses import dataclass
from enum import StrEnum

from ispace_guard.emergency import EmergencyStop
from ispace_guard.goals import PICKUP, SETTLE, GoalKey, Goals, SentPose
from ispace_guard.link import Heartbeat, Link
from ispace_guard.memory import Memory
from ispace_guard.senders import guards

ZERO_BURST = 0.4  # seconds; then silence, because endless zeros would block Nav2 behind twist_mux
DISCOVERY = 4.0  # seconds after the start by which all is found: DDS announces a node every three
STOP_PRESSED = "STOP was pressed"
STILL = (0.0, 0.0)
_CANCELLING = "the navigator has not confirmed that its goal is cancelled"
_ARMINGS_KEPT = 100


class State(StrEnum):
    """The guard moves the robot only when DRIVING or NAVIGATING."""

    BLOCKED = "blocked"  # no arming would count; `hindrance` says why
    STOPPING = "stopping"  # sending zeros, and cancelling
    IDLE = "idle"  # silent, and ready for an arming
    ARMED = "armed"
    DRIVING = "driving"
    NAVIGATING = "navigating"


_OBEYING = (State.ARMED, State.DRIVING, State.NAVIGATING)


@dataclass(frozen=True)
class Orders:
    """What to send to the robot now."""

    velocity: tuple[float, float] | None = None
    goal: tuple[float, float] | None = None
    cancel: tuple[GoalKey, ...] = ()
    cancel_all: bool = False


@dataclass
class Report:
    """What the commander is told. The ids are its own."""

    tripped_id: int = 0  # the last arming that was refused
    reason: str = ""  # and why
    ended_goal_id: int = 0
    stop_id: int = 0  # the last stop that was carried out


class Guard:
    """Once it has refused an arming id, nothing moves until there is a new one.

    Feed `emergency`, `goals`, `guards` and `defect` as news comes, and then call `tick`.
    """

    def __init__(self, name: str, limits: tuple[float, float], memory: Memory, now: float) -> None:
        self.state = State.STOPPING
        self.report = Report()
        self.defect = ""  # of the process around this object
        self.guards = guards()
        self.emergency = EmergencyStop(memory.holders)
        poses = [SentPose(now, each, True, unwanted=True, inherited=True) for each in memory.poses]
        self.goals = Goals(memory.goals, poses)
        self.discovered_at = now + DISCOVERY
        self._link = Link(name)
        self._limits = limits  # m/s and rad/s
        self._armings: deque[int] = deque(maxlen=_ARMINGS_KEPT)  # the last is the one obeyed
        self._goal_id = 0
        self._stopped_at = now
        self._zeros_until = now + ZERO_BURST  # a predecessor may have left the base moving

    @property
    def memory(self) -> Memory:
        """What a successor would have to know. Save it before carrying out a goal."""
        goals = self.goals
        return Memory(
            frozenset(self.emergency.holders),
            (*goals.unwanted, *([goals.ours] if goals.ours else [])),
            tuple(pose.servers for pose in goals.queue if pose.ours or pose.unwanted),
        )

    def hindrance(self, now: float) -> str:
        """Why no arming would count now, or ""."""
        return (
            self.emergency.reason
            or self.guards.rivalry(now)
            or self._link.commanders.rivalry(now)
            or self.defect
            or (_CANCELLING if self.goals.to_cancel(now) else "")
            or self._link.fault(now)
        )

    def hear(self, beat: Heartbeat, now: float) -> Orders:
        """Takes a command."""
        hindered_before, last = self._check(now), self._link.last
        self._link.hear(beat, now)
        if beat.stop_id not in (0, self.report.stop_id):  # a stop counts however old it is
            self.report.stop_id = beat.stop_id
            self.stop(now, "the commander passed on a stop")
        if self.state in _OBEYING and beat.arming_id != self._armings[-1]:
            self._halt(now)
        if beat.arming_id and beat.arming_id not in self._armings:
            self._armings.append(beat.arming_id)
            self.state = State.ARMED
            # An arming counts only if it was seen to happen, so a restarted guard resumes nothing.
            was_seen = last.sender == beat.sender and not last.arming_id and not hindered_before
            if was_seen and beat.ticket >= self._stopped_at:
                self.goals.end_sweep()
            else:
                self.trip(hindered_before or "the guard did not see the arming happen", now)
        self._check(now)
        return self._obey(beat, now) if self.state in _OBEYING else self._stopping(now)

    def tick(self, now: float) -> Orders:
        """Call this after any news, and at least 20 times a second."""
        self._check(now)
        return self._stopping(now)

    def stop(self, now: float, reason: str = STOP_PRESSED) -> None:
        """Stops the robot, whoever started it."""
        self.trip(reason, now)
        self.goals.sweep(now, max(now + SETTLE, self.discovered_at))
        self._stopped_at = now
        self.send_zeros(now)

    def trip(self, reason: str, now: float) -> None:
        """Ends whatever we started, and refuses the present arming id from now on."""
        if self.state in _OBEYING:
            self.report.tripped_id = self._armings[-1]
            self.report.reason = reason
            self._halt(now)

    def send_zeros(self, now: float) -> None:
        """Starts a burst of zeros, which a new command to move would end."""
        if self.state not in (State.DRIVING, State.NAVIGATING):
            self._zeros_until = now + ZERO_BURST

    def _check(self, now: float) -> str:
        """Trips on whatever has gone wrong. Returns the hindrance."""
        if self.emergency.holders:
            self.stop(now, self.emergency.reason)
        if hindrance := self.hindrance(now):
            self.trip(hindrance, now)
        if self.state is State.NAVIGATING:
            self._follow_goal(now)
        if self.state not in _OBEYING:
            resting = State.BLOCKED if hindrance else State.IDLE
            is_stopping = now < self._zeros_until and not self.emergency.holders
            self.state = State.STOPPING if is_stopping else resting
        return hindrance

    def _follow_goal(self, now: float) -> None:
        awaited = self.goals.awaited
        if awaited and now - awaited.sent_at > PICKUP:
            self.trip("the navigator did not take the goal", now)
        elif not awaited and not self.goals.ours:
            self.report.ended_goal_id = self._goal_id
            self.state = State.ARMED
            self.send_zeros(now)  # a navigator that died has left its last velocity

    def _halt(self, now: float) -> None:
        self.state = State.STOPPING
        self.goals.abandon()
        self.send_zeros(now)

    def _obey(self, beat: Heartbeat, now: float) -> Orders:
        if self.state is State.NAVIGATING:
            if beat.goal_id != self._goal_id:
                self.trip("the goal was withdrawn", now)
        elif beat.goal_id not in (0, self._goal_id):
            return self._navigate(beat, now)
        elif (beat.linear or beat.angular) and not beat.goal_id:
            self.state = State.DRIVING
            self._zeros_until = -math.inf
            linear, angular = self._limits
            return Orders((_clamp(beat.linear, linear), _clamp(beat.angular, angular)))
        elif self.state is State.DRIVING:
            self.state = State.ARMED
            self.send_zeros(now)
        return self._stopping(now)

    def _navigate(self, beat: Heartbeat, now: float) -> Orders:
        self._goal_id = beat.goal_id
        if refusal := self.goals.refusal(now):
            self.trip(f"goal refused: {refusal}", now)
            return self._stopping(now)
        velocity = STILL if self.state is State.DRIVING else None
        self.state = State.NAVIGATING
        self._zeros_until = -math.inf
        self.goals.send(now)
        return Orders(velocity, beat.goal)

    def _stopping(self, now: float) -> Orders:
        if cancel := self.goals.to_cancel(now):
            # Until the navigator confirms, it may still be driving; its last velocity needs a zero.
            self.send_zeros(now)
        velocity = STILL if now < self._zeros_until else None
        return Orders(velocity, None, tuple(cancel), self.goals.sweeping(now))


def _clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
