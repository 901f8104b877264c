"""Publishes the cameras' health on /diagnostics, as REP-107 asks."""

from collections.abc import Sequence

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from ispace.health import Health, rate, typical
from ispace.ros.base import STREAM, IspaceNode
from ispace_hand.scene import Hands


class Diagnostics:
    """Once a second, about that second."""

    def __init__(self, node: IspaceNode, cameras: Sequence[str]) -> None:
        self.health = Health()
        self._node, self._cameras = node, cameras
        self._fault = ""
        self._outages: tuple[str, ...] = ()
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", STREAM)
        node.every(1.0, self._publish)

    def note(self, hands: Hands, stamps: list[float]) -> None:
        """Takes a frame, with the stamps of the pictures that it was made from."""
        self._fault = hands.fault or self._fault
        self._outages = hands.outages
        if stamps:
            self.health.frames.append(hands.t)
            self.health.skews.append(max(stamps) - min(stamps))
            self.health.ages.append(self._node.ros_time() - hands.t)
        if hands.ray_gap:
            self.health.ray_gaps.append(hands.ray_gap)

    def _publish(self) -> None:
        level, text = self._verdict()
        health, namespace = self.health, self._node.get_namespace().rstrip("/")
        self.health = Health()
        self._fault = ""
        names = dict.fromkeys([*self._cameras, *health.images])
        figures = {f"{name} rate, Hz": rate(health.images[name]) for name in names} | {
            "frame rate, Hz": rate(health.frames),
            "dropped, %": 100 * health.dropped,
            "skew, ms": 1000 * typical(health.skews),
            "latency, ms": 1000 * typical(health.ages),
            "calibration gap, mm": 1000 * typical(health.ray_gaps),
        }
        status = DiagnosticStatus(
            level=level,
            name=f"{namespace}/ispace: vision",
            hardware_id=f"{namespace}/cameras",
            message=text,
            values=[KeyValue(key=key, value=f"{value:.1f}") for key, value in figures.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)

    def _verdict(self) -> tuple[bytes, str]:
        if self._fault:
            return DiagnosticStatus.ERROR, self._fault
        if not self.health.frames:
            return DiagnosticStatus.ERROR, "no frames. `ispace doctor` says why."
        if problem := "; ".join(self._outages) or self.health.problem():
            return DiagnosticStatus.WARN, problem
        return DiagnosticStatus.OK, "ok"
