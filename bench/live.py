"""The live graph on 2 x 720p: drops, latency from image to cmd_vel, and memory."""

import time
from itertools import cycle
from pathlib import Path

import click
import numpy as np

from bench import NO_PROFILE, clips, print_table
from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes, isolate

isolate()

import rclpy  # noqa: E402
from geometry_msgs.msg import Twist  # noqa: E402

from ispace import topics  # noqa: E402
from ispace.ros.base import IspaceNode  # noqa: E402
from ispace.ros.cameras_out import CameraPublishers  # noqa: E402
from ispace_hand.stamps import stamp_of  # noqa: E402
from ispace_msgs.msg import Command, Postures  # noqa: E402


def megabytes(processes):
    """Proportional set size, in which a page that several nodes share counts once."""
    texts = (
        Path(f"/proc/{each.pid}/smaps_rollup").read_text() for each in processes.running.values()
    )
    return sum(int(text.partition("Pss:")[2].split()[0]) for text in texts) / 1024


class Feeder(IspaceNode):
    """Plays the clip round and round, and times what comes back."""

    def __init__(self, clip):
        super().__init__("feeder")
        self.frames, self.cameras = cycle(clip), CameraPublishers(self, topics.IMAGES, clip[0].rig)
        self.sent, self.answered, self.commanded, self.velocities = [], {}, [], []
        self.create_subscription(Postures, topics.POSTURES, self.on_postures, 100)
        self.create_subscription(Command, topics.COMMAND, self.commanded.append, 100)
        self.create_subscription(
            Twist, topics.CMD_VEL, lambda m: self.velocities.append((time.time(), m)), 100
        )

    def on_postures(self, message):
        self.answered[stamp_of(message)] = time.time()

    def play(self, rate, seconds):
        for records in (self.sent, self.answered, self.commanded, self.velocities):
            records.clear()
        timer, end = self.every(1 / rate, self.send), time.time() + seconds
        while time.time() < end + 0.3:
            if time.time() > end:
                timer.cancel()
            self.executor.spin_once(timeout_sec=0.02)
        self.destroy_timer(timer)

    def send(self):
        now = self.get_clock().now()
        self.sent.append(now.nanoseconds * 1e-9)
        self.cameras.publish(next(self.frames).images, now.to_msg())

    def latencies(self):
        """From an image's stamp to the first cmd_vel with its command's value, if new."""
        arrivals = {}
        for arrived, twist in self.velocities:
            arrivals.setdefault((twist.linear.x, twist.angular.z), []).append(arrived)
        found, before = [], None
        for command in self.commanded:
            value, stamp = (command.linear, command.angular), stamp_of(command)
            if (
                value != before
                and any(value)
                and (later := [t for t in arrivals.get(value, ()) if t > stamp])
            ):
                found.append(later[0] - stamp)
            before = value
        return found


def row(feeder, processes, rate, seconds):
    feeder.play(rate, seconds)
    # Stamps as floats differ in the last bit, so they match within 10 microseconds.
    answered = np.array(list(feeder.answered))
    dropped = sum(np.abs(answered - stamp).min() > 1e-5 for stamp in feeder.sent)
    to_postures = 1000 * np.array([arrived - stamp for stamp, arrived in feeder.answered.items()])
    halves = " then ".join(
        f"{np.percentile(half, 95):.0f}" for half in np.array_split(to_postures, 2)
    )
    to_robot = f"{1000 * np.percentile(found, 95):.0f}" if (found := feeder.latencies()) else ""
    return (
        f"{len(feeder.sent) / seconds:.0f}",
        seconds,
        f"{dropped} of {len(feeder.sent)}",
        to_robot,
        halves,
        f"{megabytes(processes):.0f}",
    )


@click.command()
@click.option("--seconds", default=600)
def main(seconds):
    clip = clips.simulated((1280, 720))
    rclpy.init()
    with Processes(full_graph({"profile": NO_PROFILE})) as processes:
        feeder, executor = Feeder(clip), rclpy.executors.SingleThreadedExecutor()
        executor.add_node(feeder)
        feeder.play(30, 12)  # start-up
        runs = ((30, 30), (30, seconds - 30), (500, 10))
        header = [
            "Hz",
            "Seconds",
            "Dropped",
            "To cmd_vel, p95 ms",
            "To postures, p95 ms by half",
            "MB",
        ]
        print_table(header, (row(feeder, processes, *run) for run in runs))


if __name__ == "__main__":
    main()
