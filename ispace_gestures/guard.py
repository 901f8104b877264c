"""The guard: passes commands to the robot only while their heartbeat is alive and sane.

It uses the standard library alone, so that it runs on any robot's computer. Times are seconds on
a steady clock, which no paused or looping ROS clock can hold back.
"""

import math
from dataclasses import dataclass

HEARTBEAT_TIMEOUT = 0.3
ZERO_BURST = 0.4  # then silence, because endless zeros would block Nav2 behind twist_mux
GOAL_PICKUP = 3.0  # for the navigator to report a goal that was sent
STOP_PRESSED = "STOP was pressed"
_CANCEL_INTERVAL = 0.1


@dataclass(frozen=True)
class Heartbeat:
    """One `ispace/command`."""

    arming_id: int = 0
    linear: float = 0.0
    angular: float = 0.0
    goal_id: int = 0
    goal: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True)
class Orders:
    """What to send to the robot now."""

    velocity: tuple[float, float] | None = None
    goal: tuple[float, float] | None = None
    cancel: bool = False


@dataclass
class _OwnedGoal:
    id: int
    sent_at: float
    seen_running: bool = False
    unwanted: bool = False


class Guard:
    """Once it has refused an arming id, nothing moves until there is a new one."""

    def __init__(self, max_linear: float, max_angular: float) -> None:
        self.tripped_id = 0
        self.reason = ""
        self.ended_goal_id = 0
        self._limits = max_linear, max_angular
        self._last = Heartbeat()
        self._heard_at = self._zeros_until = self._cancelled_at = -math.inf
        self._obeyed_id = 0
        self._known_ids = {0}
        self._moving = self._emergency = False
        self._goal: _OwnedGoal | None = None

    @property
    def owns_goal(self) -> bool:
        """Whether a goal that was sent may still be running."""
        return self._goal is not None

    def hear(self, beat: Heartbeat, now: float) -> Orders:
        """Takes a heartbeat."""
        silent = self._check_silence(now)
        last, self._last, self._heard_at = self._last, beat, now
        if beat.arming_id != self._obeyed_id:
            self._halt(now)
        # An arming counts only if it was seen to happen, so a restarted guard resumes nothing.
        if beat.arming_id not in self._known_ids:
            self._obeyed_id = beat.arming_id
            self._known_ids.add(beat.arming_id)
            if silent or last.arming_id:
                self.trip("the guard did not see the arming happen", now)
            if self._goal:
                self.trip("the navigator has not confirmed that the last goal is cancelled", now)
        if self._emergency:
            self.trip("the emergency stop", now)
        if not math.isfinite(beat.linear + beat.angular + sum(beat.goal)):
            self.trip("a command held a value that is not a number", now)
        return self._obey(beat, now) if self._obeyed_id else self._stopping(now)

    def tick(self, now: float) -> Orders:
        """Call this at least 20 times a second."""
        self._check_silence(now)
        if (goal := self._goal) and not goal.seen_running and now - goal.sent_at > GOAL_PICKUP:
            self.trip("the navigator did not take the goal", now)
            self._end_goal()
            return Orders(cancel=True)
        return self._stopping(now)

    def emergency_stop(self, pressed: bool, now: float) -> Orders:
        """While pressed, every arming is refused. Releasing it resumes nothing."""
        self._emergency = pressed
        if pressed:
            self.trip("the emergency stop", now)
        return self._stopping(now)

    def navigator_reports(self, running: bool) -> None:
        """Whether the goal that we sent is running, once the navigator has listed it."""
        if self._goal and running:
            self._goal.seen_running = True
        elif self._goal:
            self._end_goal()

    def trip(self, reason: str, now: float) -> None:
        """Stops the robot, and refuses the present arming id from now on."""
        if self._obeyed_id:
            self.tripped_id, self.reason = self._obeyed_id, reason
        self._halt(now)

    def _check_silence(self, now: float) -> bool:
        silent = now - self._heard_at > HEARTBEAT_TIMEOUT
        if silent:
            self.trip(f"the guard heard no command for {HEARTBEAT_TIMEOUT} s", now)
        return silent

    def _halt(self, now: float) -> None:
        if self._obeyed_id:
            self._zeros_until = now + ZERO_BURST
        self._obeyed_id, self._moving = 0, False
        if self._goal:
            self._goal.unwanted = True

    def _end_goal(self) -> None:
        assert self._goal
        self.ended_goal_id, self._goal = self._goal.id, None

    def _obey(self, beat: Heartbeat, now: float) -> Orders:
        if self._goal:
            self._goal.unwanted |= beat.goal_id != self._goal.id
            return self._stopping(now)
        if beat.goal_id not in (0, self.ended_goal_id):
            self._goal, self._zeros_until = _OwnedGoal(beat.goal_id, now), now
            was_moving, self._moving = self._moving, False
            return Orders((0.0, 0.0) if was_moving else None, beat.goal)
        if (beat.linear or beat.angular) and not beat.goal_id:
            self._moving, self._zeros_until = True, now
            linear, angular = self._limits
            return Orders((_clamp(beat.linear, linear), _clamp(beat.angular, angular)))
        if self._moving:
            self._moving, self._zeros_until = False, now + ZERO_BURST
        return self._stopping(now)

    def _stopping(self, now: float) -> Orders:
        cancel = False
        if self._goal and self._goal.unwanted:
            # Until the navigator confirms, it may still be driving; its last velocity needs a zero.
            self._zeros_until = now + ZERO_BURST
            if cancel := now - self._cancelled_at >= _CANCEL_INTERVAL:
                self._cancelled_at = now
        return Orders((0.0, 0.0) if now < self._zeros_until else None, cancel=cancel)


def _clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
