"""Publishes the vision node's health on /diagnostics, as REP-107 asks."""

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from ispace.health import Health, rate, typical
from ispace.ros.base import STREAM, IspaceNode
from ispace.ros.frames_in import FrameSubscription


class Diagnostics:
    """Once a second, about that second."""

    def __init__(self, node: IspaceNode, frames: FrameSubscription) -> None:
        self._node, self._frames = node, frames
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", STREAM)
        node.every(1.0, self._publish)

    def _publish(self) -> None:
        frames = self._frames
        health, error, frames.health, frames.error = frames.health, frames.error, Health(), ""
        if error:
            self._node.complain(error)
        error = error or ("" if health.frames else "no frames. `ispace doctor` says why.")
        figures = {
            "left rate, Hz": rate(health.images[0]),
            "right rate, Hz": rate(health.images[1]),
            "frame rate, Hz": rate(health.frames),
            "dropped, %": 100 * health.dropped,
            "skew, ms": 1000 * typical(health.skews),
            "latency, ms": 1000 * typical(health.ages),
            "calibration gap, mm": 1000 * typical(health.ray_gaps),
        }
        problem, namespace = health.problem(), self._node.get_namespace().rstrip("/")
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR
            if error
            else DiagnosticStatus.WARN
            if problem
            else DiagnosticStatus.OK,
            name=f"{namespace}/ispace: vision",
            hardware_id=f"{namespace}/cameras",
            message=error or problem or "ok",
            values=[KeyValue(key=key, value=f"{value:.1f}") for key, value in figures.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
