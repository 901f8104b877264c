"""Sends, follows and cancels goals through Nav2's topic and the generic part of its actions."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped
from rclpy.qos import DurabilityPolicy, QoSProfile

from ispace_guard import topics
from ispace_guard.goals import ALL, GoalKey, Goals
from ispace_guard.parameters import listed_actions
from ispace_guard.ros.base import STREAM, CheckedNode

_RUNNING = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)
_STATUS = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_CANCEL_INTERVAL = 0.1  # seconds between repeats


class Navigator:
    """Tells `goals` what the navigator does, and calls `on_news` when there may be work."""

    def __init__(self, node: CheckedNode, goals: Goals, on_news: Callable[[], None]) -> None:
        self._node, self._goals = node, goals
        self._sent: Any = None
        self._poses = node.create_publisher(PoseStamped, node.settings["goal_pose"], STREAM)
        node.create_subscription(PoseStamped, node.settings["goal_pose"], self._on_pose, STREAM)

        # Missions are cancelled first, since they would answer a cancelled goal with the next.
        names = {
            action: topics.action_name(action, node.settings["navigate_action"])
            for action in (*topics.MISSIONS, topics.THROUGH_POSES, topics.NAVIGATE)
        }
        extras = listed_actions(node.settings["stop_actions"])
        names |= {name: name for name in extras if name not in names.values()}
        self._actions = {
            key: _Action(node, key, name, goals, on_news) for key, name in names.items()
        }

    @property
    def available(self) -> bool:
        """Whether a goal would be heard by more than ourselves, and could be cancelled."""
        is_heard = self._poses.get_subscription_count() > 1
        return is_heard and bool(self._goals.servers) and self._actions[topics.NAVIGATE].is_ready

    def send(self, goal: tuple[float, float], frame: str) -> None:
        """Publishes the goal, facing along the frame's x axis."""
        pose = PoseStamped()  # a zero stamp is "the latest" to TF, whatever our clock says
        pose.header.frame_id = frame
        pose.pose.position.x, pose.pose.position.y = goal
        self._sent = pose
        self._poses.publish(pose)

    def cancel(self, goals: tuple[GoalKey, ...], everything: bool) -> None:
        """Asks to cancel. Call it until they have ended, since a cancel can be lost or rejected."""
        for key, action in self._actions.items():
            ids = [goal.id for goal in goals if goal.action == key]
            action.cancel([ALL, *ids] if everything else ids)

    def follow_servers(self) -> None:
        """Notices servers that come, go or restart. Call this a few times a second."""
        for action in self._actions.values():
            action.follow_server()

    def _on_pose(self, pose: Any) -> None:
        if pose == self._sent:
            self._sent = None
        else:
            self._goals.hear_pose(time.monotonic())


class _Action:
    """The list of goals and the cancel service, which are alike for every type of action."""

    def __init__(
        self, node: CheckedNode, key: str, name: str, goals: Goals, on_news: Callable[[], None]
    ) -> None:
        self._node, self._key, self._goals, self._on_news = node, key, goals, on_news
        name = node.resolve_topic_name(name)  # a remap of the action applies to its parts
        self._status_topic = node.resolve_topic_name(f"{name}/_action/status")
        self._client = node.create_client(CancelGoal, f"{name}/_action/cancel_goal")
        self._subscription = self._subscribe()
        self._servers: frozenset[str] = frozenset()
        self._requests: dict[str, tuple[float, Any]] = {}  # by goal id: when, and the future

    @property
    def is_ready(self) -> bool:
        return bool(self._client.service_is_ready())

    def cancel(self, ids: list[str]) -> None:
        now = time.monotonic()
        for goal_id, (asked_at, request) in list(self._requests.items()):
            if now - asked_at >= _CANCEL_INTERVAL:
                self._client.remove_pending_request(request)
                del self._requests[goal_id]
        for goal_id in ids:
            if goal_id not in self._requests:
                message = CancelGoal.Request()
                message.goal_info.goal_id.uuid = list(bytes.fromhex(goal_id))
                request = self._client.call_async(message)
                request.add_done_callback(partial(self._on_answer, goal_id))
                self._requests[goal_id] = now, request

    def follow_server(self) -> None:
        before, self._servers = self._servers, self._node.publisher_ids(self._status_topic)
        # A server that was killed stays in the graph for a while beside its successor.
        is_replaced = bool(self._servers - before) or not self._servers
        if self._servers != before and is_replaced:
            self._goals.note_servers(self._key, self._servers)
            # The list is latched, so subscribing anew brings whatever still holds.
            self._node.destroy_subscription(self._subscription)
            self._subscription = self._subscribe()

    def _subscribe(self) -> Any:
        return self._node.create_subscription(
            GoalStatusArray, self._status_topic, self._on_status, _STATUS
        )

    def _on_status(self, message: Any) -> None:
        goals = sorted(
            message.status_list,
            key=lambda goal: (goal.goal_info.stamp.sec, goal.goal_info.stamp.nanosec),
        )
        listed = {bytes(g.goal_info.goal_id.uuid).hex(): g.status in _RUNNING for g in goals}
        self._goals.hear_listing(self._key, listed, time.monotonic())
        self._on_news()

    def _on_answer(self, goal_id: str, request: Any) -> None:
        answer = request.result()
        # Any other answer, "terminated" included, is also given for a goal that still drives.
        if answer and answer.return_code == CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID:
            self._goals.hear_unknown(GoalKey(self._key, goal_id))
