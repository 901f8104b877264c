"""A navigator with the habits of Nav2: it takes goals late, and gives them up reluctantly."""

import uuid
from dataclasses import dataclass, field
from enum import IntEnum

from ispace.sim.robot import Robot
from ispace_guard.goals import ALL
from ispace_guard.topics import MISSIONS, NAVIGATE, THROUGH_POSES

Place = tuple[float, float]  # metres in the map frame
WAYPOINTS = MISSIONS[0]
ACTIONS = (NAVIGATE, THROUGH_POSES, WAYPOINTS)
_LISTED = 20  # goals of each action, of which the oldest ended ones expire


class Status(IntEnum):
    """As in action_msgs/GoalStatus."""

    EXECUTING = 2
    CANCELING = 3
    SUCCEEDED = 4
    CANCELED = 5
    ABORTED = 6


class Answer(IntEnum):
    """As in action_msgs/CancelGoal."""

    NONE = 0
    REJECTED = 1
    UNKNOWN_GOAL_ID = 2
    GOAL_TERMINATED = 3


@dataclass
class Habits:
    """How awkward it is. Times are seconds."""

    pickup: float = 0.15  # a pose on the topic only queues a request, which a cancel can overtake
    rejections: int = 0  # of the next cancels
    cancelling: float = 0.05  # for which it drives on after accepting a cancel
    active: bool = True  # otherwise it drops every pose in silence


@dataclass
class Goal:
    """One goal of any action."""

    places: list[Place]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    status: Status = Status.EXECUTING
    cancelled_at: float = 0.0

    @property
    def runs(self) -> bool:
        """Whether it has not ended."""
        return self.status <= Status.CANCELING


class Navigator:
    """Drives `robot`, overriding whatever else is sent to it."""

    def __init__(self, robot: Robot, habits: Habits | None = None) -> None:
        self.habits = habits or Habits()
        self.goals: dict[str, list[Goal]] = {action: [] for action in ACTIONS}
        self._robot = robot
        self._queue: list[tuple[float, Place]] = []
        self._waypoint: Goal | None = None

    def hear_pose(self, place: Place, now: float) -> None:
        """Takes a message on `goal_pose`."""
        if self.habits.active:
            self._queue.append((now + self.habits.pickup, place))

    def start(self, action: str, places: list[Place]) -> Goal:
        """Takes a goal from a client of the action. It aborts the one that runs."""
        if running := self.running(action):
            running.status = Status.ABORTED
        goal = Goal(places)
        self.goals[action] = [*self.goals[action][-_LISTED:], goal]
        return goal

    def running(self, action: str) -> Goal | None:
        """The action's goal that has not ended."""
        return next((goal for goal in self.goals[action] if goal.runs), None)

    def cancel(self, action: str, goal_id: str, now: float) -> tuple[Answer, list[Goal]]:
        """The answer to a cancel, and the goals that begin to end."""
        named = [goal for goal in self.goals[action] if goal_id in (ALL, goal.id)]
        executing = [goal for goal in named if goal.status is Status.EXECUTING]
        if not executing:
            if goal_id == ALL:
                return Answer.NONE, []
            return (Answer.GOAL_TERMINATED if named else Answer.UNKNOWN_GOAL_ID), []
        if self.habits.rejections:
            self.habits.rejections -= 1
            return Answer.REJECTED, []
        for goal in executing:
            goal.status, goal.cancelled_at = Status.CANCELING, now
        return Answer.NONE, executing

    def restart(self) -> None:
        """Forgets everything, and leaves the robot at its last velocity."""
        self.goals = {action: [] for action in ACTIONS}
        self._queue = []
        self._waypoint = None

    def step(self, now: float) -> None:
        """Takes what is due, and steers."""
        while self._queue and self._queue[0][0] <= now:
            self.start(NAVIGATE, [self._queue.pop(0)[1]])
        self._follow_waypoints(now)
        for action in (NAVIGATE, THROUGH_POSES):
            if goal := self.running(action):
                self._drive(goal, now)

    def _drive(self, goal: Goal, now: float) -> None:
        if self._robot.head_for(goal.places[0]):
            goal.places = goal.places[1:]
        if not goal.places:
            goal.status = Status.SUCCEEDED
        elif self._is_cancelled(goal, now):
            goal.status = Status.CANCELED
            self._robot.linear = self._robot.angular = 0.0

    def _follow_waypoints(self, now: float) -> None:
        """However a waypoint ends, cancelled and aborted included, the next one follows."""
        mission = self.running(WAYPOINTS)
        if mission is None:
            return
        if self._is_cancelled(mission, now):
            mission.status = Status.CANCELED
            self.cancel(NAVIGATE, ALL, now)
        elif not (self._waypoint and self._waypoint.runs):
            if mission.places:
                self._waypoint = self.start(NAVIGATE, [mission.places.pop(0)])
            else:
                mission.status = Status.SUCCEEDED

    def _is_cancelled(self, goal: Goal, now: float) -> bool:
        is_due = now - goal.cancelled_at >= self.habits.cancelling
        return goal.status is Status.CANCELING and is_due
