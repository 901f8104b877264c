"""Looks into a running graph, and names the cause and the remedy of whatever is wrong."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import rclpy
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import QoSCompatibility, qos_check_compatible

from ispace import topics
from ispace.graph.parameters import NODE_PARAMETERS
from ispace.health import rate
from ispace.ros.base import STREAM, IspaceNode
from ispace.ros.frames_in import FrameSubscription
from ispace_guard.ros.velocity import bases_on
from ispace_hand.errors import InputError
from ispace_hand.stamps import stamp_of
from ispace_msgs.msg import Hands
from ispace_vision.learned.network_files import missing_networks

_CHAIN = ("vision", "modeller", "identifier", "gestures", "guard")
_DISCOVERY = 4  # seconds: DDS announces a node every three


@dataclass(frozen=True)
class Finding:
    """`text` holds the cause and the remedy of a problem."""

    subject: str
    text: str
    problem: bool = True


def examine(node: IspaceNode, given: dict[str, Any], seconds: float) -> Iterator[Finding]:
    """Checks with the running nodes' own settings, and with `given` where there are none."""
    for _ in range(_DISCOVERY):
        _spin(node, 1.0)
        here = {
            name
            for name, space in node.get_node_names_and_namespaces()
            if space == node.get_namespace()
        }
        if here >= set(_CHAIN):
            break
    settings = dict(given)
    for name in here & {"vision", "guard"}:
        settings |= _settings_of(node, name)
    if settings["use_sim_time"]:
        node.set_parameters([rclpy.Parameter("use_sim_time", value=True)])

    if settings["finder"] == "learned" and "vision" not in here:
        missing = missing_networks()
        yield Finding(
            "networks",
            f"{missing[0]} is missing or damaged. Run `ispace fetch-models`."
            if missing
            else "in place",
            bool(missing),
        )
    absent = [name for name in _CHAIN if name not in here]
    remedy = "Start `ispace live` or full.launch.py, and check --namespace and ROS_DOMAIN_ID."
    yield Finding(
        "nodes",
        f"{', '.join(absent)} not found in {node.get_namespace()}. {remedy}"
        if absent
        else "all running",
        bool(absent),
    )
    yield from _qos(node, settings)
    yield from _cameras(node, settings, seconds)
    yield from _robot(node, node.resolve_topic_name(settings["cmd_vel"]))


def _settings_of(node: IspaceNode, name: str) -> dict[str, Any]:
    client, names = (
        node.create_client(GetParameters, f"{name}/get_parameters"),
        [*NODE_PARAMETERS[name], "use_sim_time"],
    )
    client.wait_for_service(1.0)
    future = client.call_async(GetParameters.Request(names=names))
    rclpy.spin_until_future_complete(node, future, timeout_sec=2.0)
    return (
        dict(zip(names, map(parameter_value_to_python, future.result().values), strict=False))
        if future.done()
        else {}
    )


def _qos(node: IspaceNode, settings: dict[str, Any]) -> Iterator[Finding]:
    names = [
        settings[key]
        for key in ("left_image", "right_image", "cmd_vel", "goal_pose", "emergency_stop")
    ]
    for topic in map(
        node.resolve_topic_name, [*names, topics.HANDS, topics.POSTURES, topics.COMMAND]
    ):
        for sender, taker in product(
            node.get_publishers_info_by_topic(topic), node.get_subscriptions_info_by_topic(topic)
        ):
            verdict, reason = qos_check_compatible(sender.qos_profile, taker.qos_profile)
            if verdict == QoSCompatibility.ERROR:
                cause = reason.removeprefix("ERROR: ").partition(";")[0]
                yield Finding(
                    "QoS",
                    f"{taker.node_name} hears nothing from {sender.node_name} on {topic}: "
                    f"{cause}. Give both the same QoS.",
                )


def _cameras(node: IspaceNode, settings: dict[str, Any], seconds: float) -> Iterator[Finding]:
    try:
        frames = FrameSubscription(node, settings, lambda *_: None)
    except InputError as error:
        yield Finding("calibration", str(error))
        return
    done: list[Any] = []
    node.create_subscription(Hands, topics.HANDS, done.append, STREAM)
    _spin(node, seconds)
    health = frames.health
    for side in range(frames.intake.cameras):
        if not health.images[side]:
            yield Finding("images", _why_no_images(node, settings[f"{topics.SIDES[side]}_image"]))
            return
    yield Finding(
        "images",
        " and ".join(f"{rate(each):.0f} Hz" for each in health.images if each),
        problem=False,
    )
    if frames.intake.cameras == 2 and not health.skews:
        yield Finding("stamps", frames.intake.pairer.why_unpaired())
    elif error_or_fault := frames.error or next((each.fault for each in done if each.fault), ""):
        yield Finding("cameras", error_or_fault)
    else:
        health.frames = [stamp_of(each) for each in done] or health.frames
        problem = health.problem()
        yield Finding("frames", problem or f"{rate(health.frames):.0f} Hz", bool(problem))


def _why_no_images(node: IspaceNode, name: str) -> str:
    topic = node.resolve_topic_name(name)
    if any(node.count_publishers(form) for form in topics.forms_of(topic)):
        return (
            f"{topic} has a publisher, but no image comes. Check the camera and its driver's log."
        )
    offered = [
        each
        for each, kinds in node.get_topic_names_and_types()
        if kinds[0].endswith("Image")
        and node.count_publishers(each)
        and not each.endswith(topics.DEBUG_IMAGE)
    ]
    remedy = (
        f"Set left_image and right_image to some of {', '.join(offered)}."
        if offered
        else "Start the camera's driver, or use --camera."
    )
    return f"nothing publishes images on {topic}. {remedy}"


def _robot(node: IspaceNode, topic: str) -> Iterator[Finding]:
    bases = bases_on(node, topic)
    sent = {
        each.topic_type
        for each in node.get_publishers_info_by_topic(topic)
        if each.node_name == "guard"
    }
    if not bases:
        offered = [
            each
            for each, kinds in node.get_topic_names_and_types()
            if "/Twist" in kinds[0] and bases_on(node, each)
        ]
        remedy = (
            f"Set cmd_vel to one of {', '.join(offered)}."
            if offered
            else "Start the robot's base, on this ROS_DOMAIN_ID."
        )
        yield Finding("robot", f"nobody listens on {topic}. {remedy}")
    elif sent and not sent & {each.topic_type for each in bases}:
        ours, theirs = (kind.rpartition("/")[2] for kind in (sent.pop(), bases[0].topic_type))
        yield Finding(
            "robot",
            f"the guard sends {ours} on {topic}, and {bases[0].node_name} takes {theirs}. "
            "Set cmd_vel_type to auto.",
        )
    else:
        yield Finding("robot", f"{bases[0].node_name} listens on {topic}", problem=False)


def _spin(node: IspaceNode, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        rclpy.spin_once(node, timeout_sec=0.05)
