"""A simulated base and navigator, with the interfaces of a real one under Nav2."""

import math
import time
import uuid
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry

from ispace import topics
from ispace.nodes.base import LATCHED, STREAM, IspaceNode
from ispace.sim.robot import Robot

_GOALS_LISTED = 10


class SimRobotNode(IspaceNode):
    """It never stops by itself, so any stop that is seen was commanded."""

    def __init__(self) -> None:
        super().__init__("sim_robot")
        self._robot, self._moved_at = Robot(), time.monotonic()
        self._goal: tuple[float, float] | None = None
        self._statuses: list[Any] = []
        kind = TwistStamped if self.settings["cmd_vel_type"] == "twist_stamped" else Twist
        action = f"{self.settings['navigate_action']}/_action"
        self.create_subscription(kind, self.settings["cmd_vel"], self._on_velocity, STREAM)
        self.create_subscription(PoseStamped, self.settings["goal_pose"], self._on_goal, STREAM)
        self.create_service(CancelGoal, f"{action}/cancel_goal", self._on_cancel)
        self._status = self.create_publisher(GoalStatusArray, f"{action}/status", LATCHED)
        self._odometry = self.create_publisher(Odometry, topics.ODOMETRY, STREAM)
        self.every(0.025, self._step)

    def _on_velocity(self, message: Any) -> None:
        twist = getattr(message, "twist", message)
        self._robot.linear, self._robot.angular = twist.linear.x, twist.angular.z

    def _on_goal(self, message: Any) -> None:
        self._end_goal(GoalStatus.STATUS_ABORTED)  # as Nav2 does with a goal that is replaced
        status = GoalStatus(status=GoalStatus.STATUS_EXECUTING)
        status.goal_info.goal_id.uuid = list(uuid.uuid4().bytes)
        self._statuses = [*self._statuses[-_GOALS_LISTED:], status]
        self._goal = message.pose.position.x, message.pose.position.y
        self._status.publish(GoalStatusArray(status_list=self._statuses))

    def _on_cancel(self, request: Any, response: Any) -> Any:
        wanted = bytes(request.goal_info.goal_id.uuid)
        if self._goal and wanted in (bytes(16), bytes(self._statuses[-1].goal_info.goal_id.uuid)):
            response.goals_canceling = [self._statuses[-1].goal_info]
            self._end_goal(GoalStatus.STATUS_CANCELED)
        return response

    def _end_goal(self, outcome: int) -> None:
        if self._goal:
            self._goal, self._statuses[-1].status = None, outcome
            self._robot.linear = self._robot.angular = 0.0
            self._status.publish(GoalStatusArray(status_list=self._statuses))

    def _step(self) -> None:
        robot, now = self._robot, time.monotonic()
        robot.advance(now - self._moved_at)
        self._moved_at = now
        if self._goal and robot.head_for(self._goal):
            self._end_goal(GoalStatus.STATUS_SUCCEEDED)
        odometry = Odometry(child_frame_id="base_link")
        odometry.header.frame_id, odometry.header.stamp = "map", self.get_clock().now().to_msg()
        pose, twist = odometry.pose.pose, odometry.twist.twist
        pose.position.x, pose.position.y = robot.x, robot.y
        pose.orientation.z, pose.orientation.w = (
            math.sin(robot.heading / 2),
            math.cos(robot.heading / 2),
        )
        twist.linear.x, twist.angular.z = robot.linear, robot.angular
        self._odometry.publish(odometry)


def follow_odometry(robot: Robot, odometry: Any) -> None:
    """Updates `robot` from a nav_msgs/Odometry, keeping its heading continuous."""
    pose, twist = odometry.pose.pose, odometry.twist.twist
    heading = 2 * math.atan2(pose.orientation.z, pose.orientation.w)
    robot.heading += math.remainder(heading - robot.heading, math.tau)
    robot.x, robot.y = pose.position.x, pose.position.y
    robot.linear, robot.angular = twist.linear.x, twist.angular.z
