"""Runs a recording or the simulator in step with the nodes, on a clock of its own.

A busy computer then slows the graph, and drops no picture. A script is a generator that yields
whenever it has to wait, so that its node keeps spinning:

    def script(self):
        yield from self.stepping.handshake(publishers)
        for t, name, image in pictures:
            yield from self.stepping.step(t, [name], partial(publish, image))
"""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from ispace import topics
from ispace.ros.base import OF_EVERY_CAMERA, ROLL_CALL, STREAM, IspaceNode
from ispace.ros.readiness import CHAIN, reaches
from ispace_msgs.msg import Step

_POLL = 0.002  # seconds
_NAMED_AFTER = 20.0  # seconds of waiting for the nodes, before saying for which
_PATIENCE = 5.0  # seconds to wait for a picture's result


class Stepping:
    """The graph must have been laid out by `layout.in_step`."""

    def __init__(self, node: IspaceNode) -> None:
        self._node = node
        self._clock = node.create_publisher(Clock, topics.CLOCK, STREAM)
        self._ready: set[str] = set()
        self._awaited: set[str] = set()  # the cameras whose picture the tracker has yet to take
        self._frames: set[float] = set()  # that the tracker has made of them
        self._decided: set[float] = set()
        node.create_subscription(String, topics.READY, self._on_ready, ROLL_CALL)
        node.create_subscription(Step, topics.STEPS, self._on_step, OF_EVERY_CAMERA)

    def run(self, script: Iterator[None]) -> None:
        """Runs the script while the node spins."""
        self._node.every(_POLL, lambda: next(script, None))

    def handshake(self, publishers: Sequence[Any], with_guard: bool = True) -> Iterator[None]:
        """Waits until vision hears the publishers, and each node its neighbours."""
        nodes = {*CHAIN, "guard"} if with_guard else set(CHAIN)
        links = [(self._clock, "gestures"), *((each, "vision") for each in publishers)]
        began = time.monotonic()
        while True:
            unmet = {taker for each, taker in links if not reaches(self._node, each, taker)}
            if not (missing := (nodes - self._ready) | unmet):
                return
            if time.monotonic() - began > _NAMED_AFTER:
                self._node.complain(f"still waiting for {', '.join(sorted(missing))}")
            yield from until(time.monotonic() + 0.05)

    def step(self, t: float, cameras: Collection[str], send: Callable[[], None]) -> Iterator[None]:
        """Sets the clock to `t` seconds, has the named cameras' pictures sent, and waits.

        It ends when the tracker has them, and the gestures node has decided on any frame.
        """
        self._awaited = set(cameras)
        self._frames.clear()
        self._decided.clear()
        self._clock.publish(Clock(clock=Time(seconds=t).to_msg()))
        send()
        deadline = time.monotonic() + _PATIENCE
        while self._awaited or not self._frames <= self._decided:
            if time.monotonic() > deadline:
                self._node.complain(f"the picture at {t:.3f} s got no result, so it is skipped")
                return
            yield

    def _on_ready(self, message: Any) -> None:
        self._ready.add(message.data)

    def _on_step(self, message: Any) -> None:
        self._awaited.discard(message.camera)
        if message.has_frame:
            (self._frames if message.camera else self._decided).add(message.frame)


def until(deadline: float) -> Iterator[None]:
    """Waits for a time of `time.monotonic`."""
    while time.monotonic() < deadline:
        yield
