"""A simulated base and navigator, with the interfaces of a real one under Nav2."""

import math
import time
from functools import partial
from typing import Any

from action_msgs.msg import GoalInfo, GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry

from ispace import topics
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.sim.navigator import ACTIONS, Goal, Navigator
from ispace.sim.robot import Robot
from ispace_guard.topics import action_name


class SimRobotNode(IspaceNode):
    """It never stops by itself, so any stop that is seen was commanded.

    In step with the simulator it moves by the simulated clock. Its navigator still answers in real
    time, which is how the guard times it.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__("sim_robot", **options)
        self.robot = Robot.in_the_room() if self.settings["simulator"] else Robot()
        self.navigator = Navigator(self.robot)
        self._moved_at = self._now()
        kind = TwistStamped if self.settings["cmd_vel_type"] == "twist_stamped" else Twist
        self.create_subscription(kind, self.settings["cmd_vel"], self._on_velocity, STREAM)
        self.create_subscription(PoseStamped, self.settings["goal_pose"], self._on_pose, STREAM)
        self._statuses: dict[str, Any] = {}
        self._listed: dict[str, list[Any]] = {}
        for action in ACTIONS:
            cancel = partial(self._on_cancel, action)
            self.create_service(CancelGoal, f"{self._prefix(action)}/cancel_goal", cancel)
        self.restart_navigator()
        self._odometry = self.create_publisher(Odometry, topics.ODOMETRY, STREAM)
        self.every(0.025, self._step)

    def restart_navigator(self) -> None:
        """As a new process would, it lists nothing until it has a goal."""
        self.navigator.restart()
        for action in ACTIONS:
            if action in self._statuses:
                self.destroy_publisher(self._statuses[action])
            topic = f"{self._prefix(action)}/status"
            self._statuses[action] = self.create_publisher(GoalStatusArray, topic, LATCHED)
            self._listed[action] = []

    def _prefix(self, action: str) -> str:
        return f"{action_name(action, self.settings['navigate_action'])}/_action"

    def _on_velocity(self, message: Any) -> None:
        twist = getattr(message, "twist", message)
        self.robot.linear, self.robot.angular = twist.linear.x, twist.angular.z

    def _on_pose(self, message: Any) -> None:
        place = message.pose.position.x, message.pose.position.y
        self.navigator.hear_pose(place, time.monotonic())

    def _on_cancel(self, action: str, request: Any, response: Any) -> Any:
        goal_id = bytes(request.goal_info.goal_id.uuid).hex()
        answer, ending = self.navigator.cancel(action, goal_id, time.monotonic())
        response.return_code = int(answer)
        response.goals_canceling = [_info(goal) for goal in ending]
        return response

    def _now(self) -> float:
        return self.ros_time() if self.settings["in_step"] else time.monotonic()

    def _step(self) -> None:
        robot, now = self.robot, self._now()
        robot.advance(now - self._moved_at)
        self._moved_at = now
        self.navigator.step(time.monotonic())
        self._list_goals()
        odometry = Odometry(child_frame_id="base_link")
        odometry.header.frame_id, odometry.header.stamp = "map", self.get_clock().now().to_msg()
        pose, twist = odometry.pose.pose, odometry.twist.twist
        pose.position.x, pose.position.y = robot.x, robot.y
        pose.orientation.z = math.sin(robot.heading / 2)
        pose.orientation.w = math.cos(robot.heading / 2)
        twist.linear.x, twist.angular.z = robot.linear, robot.angular
        self._odometry.publish(odometry)

    def _list_goals(self) -> None:
        for action, goals in self.navigator.goals.items():
            listed = [(goal.id, goal.status) for goal in goals]
            if listed != self._listed[action]:
                self._listed[action] = listed
                statuses = [GoalStatus(goal_info=_info(g), status=int(g.status)) for g in goals]
                self._statuses[action].publish(GoalStatusArray(status_list=statuses))


def _info(goal: Goal) -> Any:
    info = GoalInfo()
    info.goal_id.uuid = list(bytes.fromhex(goal.id))
    return info


def follow_odometry(robot: Robot, odometry: Any) -> None:
    """Updates `robot` from a nav_msgs/Odometry, keeping its heading continuous."""
    pose, twist = odometry.pose.pose, odometry.twist.twist
    heading = 2 * math.atan2(pose.orientation.z, pose.orientation.w)
    robot.heading += math.remainder(heading - robot.heading, math.tau)
    robot.x, robot.y = pose.position.x, pose.position.y
    robot.linear, robot.angular = twist.linear.x, twist.angular.z
