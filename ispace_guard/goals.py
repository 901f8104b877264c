"""What the navigator is doing, which of that is ours, and what has to be cancelled.

A goal that is sent on `goal_pose` gets its id from the navigator, at some later time, and cannot
be cancelled before that. So sent poses wait in a queue, and each newly listed goal takes the
place of the oldest.
"""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ispace_guard.topics import MISSIONS, NAVIGATE

ALL = "0" * 32  # the id that stands for every goal of an action
PICKUP = 3.0  # seconds in which a sound navigator lists a goal
# Seconds for which a pose that is not listed keeps us from sending another. A navigator that is
# not active drops poses in silence, so waiting for ever would end `go_to` for good.
OURS_AWAITED, OTHERS_AWAITED = 30.0, 10.0
SETTLE = 0.5  # seconds by which news of one goal may differ between topics
_REMEMBERED = 50  # unwanted goals that were never seen to end, as when their navigator died


class GoalKey(NamedTuple):
    """An action's name, and a goal's id in hexadecimal."""

    action: str
    id: str


@dataclass
class SentPose:
    """A pose that the navigator has not listed yet."""

    sent_at: float
    servers: frozenset[str]  # the navigator's processes at that time
    ours: bool
    unwanted: bool = False
    inherited: bool = False  # from the guard before this one


class Goals:
    """Times are seconds on a steady clock."""

    def __init__(self, unwanted: Iterable[GoalKey] = (), sent: Iterable[SentPose] = ()) -> None:
        self.unwanted = deque(unwanted, maxlen=_REMEMBERED)
        self.queue = list(sent)
        self.ours: GoalKey | None = None  # listed, running and wanted
        self.servers: frozenset[str] = frozenset()
        self._listed: dict[str, dict[str, bool]] = {}  # by action and id: whether it runs
        self._sent_at = -math.inf
        self._unannounced_at = -math.inf
        self._mission_at = -math.inf
        self._sweep_until = -math.inf

    @property
    def running(self) -> list[GoalKey]:
        """Every goal that may move the robot."""
        return [
            GoalKey(action, goal_id)
            for action, listed in self._listed.items()
            for goal_id, runs in listed.items()
            if runs
        ]

    @property
    def awaited(self) -> SentPose | None:
        """Our pose, while it is wanted and not listed."""
        return next((pose for pose in self.queue if pose.ours and not pose.unwanted), None)

    def refusal(self, now: float) -> str:
        """Why we must not send a goal now, or ""."""
        waiting = [pose for pose in self.queue if _may_come(pose, now)]
        if any(pose.ours for pose in waiting):
            return "the navigator has not taken the last goal yet. Check that it is active."
        if self.running or waiting:
            return "the robot is busy with somebody else's goal"
        return ""

    def send(self, now: float) -> None:
        """Notes our own pose, which `refusal` has allowed."""
        self.queue = [SentPose(now, self.servers, ours=True)]
        self._sent_at = now

    def hear_pose(self, now: float) -> None:
        """Notes somebody else's pose."""
        if now - self._unannounced_at < SETTLE:  # its listing came first
            self._unannounced_at = -math.inf
            return
        self._drop_forgotten(now)
        self.queue.append(SentPose(now, self.servers, ours=False))
        if any(pose.ours and _may_come(pose, now) for pose in self.queue):
            for pose in self.queue:  # there is no telling which goal will be whose
                pose.unwanted = True

    def hear_listing(self, action: str, listed: Mapping[str, bool], now: float) -> None:
        """Takes an action's goals, oldest first, with whether each one runs."""
        before = self._listed.get(action)
        self._note_missions(now)
        self._listed[action] = dict(listed)
        self._note_missions(now)
        self._drop_forgotten(now)
        for goal_id, runs in listed.items():
            key = GoalKey(action, goal_id)
            is_new = goal_id not in (before or ()) and key not in self.unwanted
            # A first listing may hold what ended long ago, which says nothing of an inherited pose.
            is_history = before is None and not runs and any(p.inherited for p in self.queue)
            if action == NAVIGATE and is_new and not is_history:
                self._attribute(key, now)
            if not runs and key in self.unwanted:
                self.unwanted.remove(key)
        if self.ours and self.ours not in self.running:
            self._let_go(listed)

    def hear_unknown(self, key: GoalKey) -> None:
        """Takes the navigator's answer that it has no such goal."""
        if key.id in self._listed.get(key.action, ()):
            self._listed[key.action][key.id] = False

    def note_servers(self, action: str, servers: frozenset[str]) -> None:
        """Notes that the action's server has come, gone or restarted, so its listing is void."""
        if action in self._listed:
            self._listed[action] = {i: runs for i, runs in self._listed[action].items() if not runs}
        if action == NAVIGATE:
            self.servers = servers
            # A pose dies with the process that it was sent to.
            self.queue = [
                pose for pose in self.queue if not pose.servers or servers <= pose.servers
            ]
            if self.ours:
                self._let_go({})

    def abandon(self) -> None:
        """Makes our own goal unwanted until it is seen to end."""
        if self.ours:
            self._condemn(self.ours)
        self.ours = None
        for pose in self.queue:
            pose.unwanted |= pose.ours

    def sweep(self, now: float, until: float) -> None:
        """Makes every goal unwanted, and so those that follow before all has been quiet."""
        self.abandon()
        self._drop_forgotten(now)
        self._sweep_until = max(self._sweep_until, until)
        for key in self.running:
            self._condemn(key)
        for pose in self.queue:
            pose.unwanted = True

    def end_sweep(self) -> None:
        """Lets new goals be."""
        self._sweep_until = -math.inf

    def sweeping(self, now: float) -> bool:
        """Whether every goal is being cancelled."""
        return now < self._sweep_until

    def to_cancel(self, now: float) -> list[GoalKey]:
        """The running goals that are unwanted. Call this often, since it keeps a sweep going."""
        running = self.running
        is_mission_unwanted = any(k.action in MISSIONS and k in self.unwanted for k in running)
        if running and (self.sweeping(now) or is_mission_unwanted):
            self.sweep(now, now + SETTLE)
            return running
        return [key for key in running if key in self.unwanted]

    def _attribute(self, key: GoalKey, now: float) -> None:
        """Decides whose a newly listed goal is. Where it may be ours, it is never left to run."""
        if not self.queue:
            self._unannounced_at = now
            if self.ours and now - self._sent_at < PICKUP:  # the one that we took for ours was not
                self._condemn(key)
                self.abandon()
        elif now - self._mission_at < SETTLE:  # it may be a waypoint, with the pose yet to come
            self.abandon()
            if any(pose.unwanted for pose in self.queue):
                self._condemn(key)
        elif (pose := self.queue.pop(0)).unwanted:
            self._condemn(key)
        elif pose.ours:
            self.ours = key

    def _let_go(self, listed: Mapping[str, bool]) -> None:
        assert self.ours
        if self.ours.id not in listed:  # out of sight is not seen to end
            self._condemn(self.ours)
        self.ours = None

    def _condemn(self, key: GoalKey) -> None:
        if key not in self.unwanted:
            self.unwanted.append(key)

    def _note_missions(self, now: float) -> None:
        if any(key.action in MISSIONS for key in self.running):
            self._mission_at = now

    def _drop_forgotten(self, now: float) -> None:
        self.queue = [pose for pose in self.queue if pose.ours or _may_come(pose, now)]


def _may_come(pose: SentPose, now: float) -> bool:
    return now - pose.sent_at < (OURS_AWAITED if pose.ours else OTHERS_AWAITED)
