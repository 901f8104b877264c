"""Serves an action whose work runs in a thread, so that the node still hears a cancel."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from threading import Event
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future

from ispace.ros.base import IspaceNode
from ispace_hand.errors import InputError

Progress = Callable[[str, float], None]


class _CancelledError(Exception):
    pass


class JobServer:
    """Takes one goal at a time. The action's feedback has `stage` and `progress`, and its result
    has `message`. `work` gets the goal and a progress function, which raises after a cancel.
    `around` gets the goal, and is entered in the node's own thread for as long as the work runs."""

    def __init__(
        self,
        node: IspaceNode,
        kind: Any,
        name: str,
        work: Callable[[Any, Progress], Any],
        around: Callable[[Any], AbstractContextManager[Any]] = nullcontext,
    ) -> None:
        self._node, self._kind, self._work = node, kind, work
        self._around = around
        self._thread = ThreadPoolExecutor(1)
        self._cancelled, self._busy = Event(), False
        self._latest = ("starting", 0.0)
        self._server = ActionServer(
            node,
            kind,
            name,
            self._execute,
            goal_callback=self._on_goal,
            cancel_callback=self._on_cancel,
        )

    def close(self) -> None:
        """Abandons the work."""
        self._cancelled.set()
        self._thread.shutdown()
        self._server.destroy()

    def _on_goal(self, _: Any) -> Any:
        if self._busy:
            return GoalResponse.REJECT
        self._busy = True
        self._cancelled.clear()
        return GoalResponse.ACCEPT

    def _on_cancel(self, _: Any) -> Any:
        self._cancelled.set()
        return CancelResponse.ACCEPT

    def _progress(self, stage: str, share: float) -> None:
        if self._cancelled.is_set():
            raise _CancelledError
        self._latest = stage, float(share)

    async def _execute(self, goal: Any) -> Any:
        self._latest = ("starting", 0.0)
        try:
            with self._around(goal.request):
                result = await self._outcome(goal)
            goal.succeed()
            return result
        except _CancelledError:
            goal.canceled()
            return self._kind.Result(message="cancelled; nothing was changed")
        except InputError as error:
            goal.abort()
            return self._kind.Result(message=str(error))
        finally:
            self._busy = False

    async def _outcome(self, goal: Any) -> Any:
        job, finished = self._thread.submit(self._work, goal.request, self._progress), Future()

        def poll() -> None:
            stage, share = self._latest
            goal.publish_feedback(self._kind.Feedback(stage=stage, progress=share))
            if job.done() and not finished.done():
                finished.set_result(None)

        timer = self._node.every(0.1, poll)
        await finished
        self._node.destroy_timer(timer)
        return job.result()
