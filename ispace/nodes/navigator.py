"""Sends, follows and cancels goals through Nav2's topic and action interface."""

from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped

from ispace.nodes.base import LATCHED, STREAM, IspaceNode

_RUNNING = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)


class Navigator:
    """Calls `report` with whether our goal is running, whenever the navigator says."""

    def __init__(self, node: IspaceNode, report: Callable[[bool], None]) -> None:
        self._node, self._report = node, report
        action = f"{node.settings['navigate_action']}/_action"
        self._goals = node.create_publisher(PoseStamped, node.settings["goal_pose"], STREAM)
        self._cancel = node.create_client(CancelGoal, f"{action}/cancel_goal")
        node.create_subscription(GoalStatusArray, f"{action}/status", self._on_status, LATCHED)
        self._listed: set[bytes] = set()
        self._awaited = self._cancelling = False
        self._ours: bytes | None = None
        self._request: Any = None

    @property
    def available(self) -> bool:
        """Whether a goal would be heard, and could be cancelled."""
        return bool(self._cancel.service_is_ready() and self._goals.get_subscription_count())

    def send(self, goal: tuple[float, float], frame: str) -> None:
        """Publishes the goal, facing along the frame's x axis."""
        pose = PoseStamped()
        pose.header.frame_id, pose.header.stamp = frame, self._node.get_clock().now().to_msg()
        pose.pose.position.x, pose.pose.position.y = goal
        self._awaited, self._ours = True, None
        self._goals.publish(pose)

    def cancel(self) -> None:
        """Asks to cancel. A goal sent by topic has no id that we chose, so zero means all."""
        if self._request:
            self._cancel.remove_pending_request(self._request)
        self._request = self._cancel.call_async(CancelGoal.Request())
        self._request.add_done_callback(self._on_answer)

    def _on_answer(self, future: Any) -> None:
        self._request = None
        # A navigator that restarted lists nothing, so its answer is all there is to go by.
        answer = future.result()
        if self._ours and answer and not answer.goals_canceling and not self._cancelling:
            self._finish()

    def _on_status(self, message: Any) -> None:
        statuses = {bytes(each.goal_info.goal_id.uuid): each.status for each in message.status_list}
        if self._awaited and (new := [key for key in statuses if key not in self._listed]):
            self._awaited, self._ours = False, new[-1]
        self._listed = set(statuses)
        if self._ours:
            self._cancelling = statuses.get(self._ours) == GoalStatus.STATUS_CANCELING
            if statuses.get(self._ours) in _RUNNING:
                self._report(True)
            else:
                self._finish()

    def _finish(self) -> None:
        self._ours = None
        self._report(False)
