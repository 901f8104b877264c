"""Looks into a running graph, and names the cause and the remedy of whatever is wrong."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import rclpy
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import QoSCompatibility, qos_check_compatible

from ispace import topics
from ispace.graph.cameras import room_on_topics
from ispace.graph.layout import name_on
from ispace.graph.parameters import NODE_PARAMETERS
from ispace.health import Health, rate
from ispace.ros.base import STREAM, IspaceNode
from ispace.ros.pictures_in import PictureSubscription
from ispace_guard.ros.velocity import bases_on
from ispace_hand.errors import InputError
from ispace_hand.stamps import seconds_of, stamp_of
from ispace_msgs.msg import Hands
from ispace_vision.input.matching import Matcher, never_pair
from ispace_vision.input.room import Room
from ispace_vision.learned.network_files import missing_networks

_CHAIN = ("tracker", "modeller", "identifier", "gestures", "guard")
_DISCOVERY = 4  # seconds: DDS announces a node every three


@dataclass(frozen=True)
class Finding:
    """`text` holds the cause and the remedy of a problem."""

    subject: str
    text: str
    problem: bool = True


def examine(node: IspaceNode, given: dict[str, Any], seconds: float) -> Iterator[Finding]:
    """Checks with the running nodes' own settings, and with `given` where there are none."""
    here = _nodes(node, _CHAIN)
    settings = dict(given)
    for name in ("tracker", "vision", "guard"):  # the later one's count
        settings |= _settings_of(node, name) if name in here else {}
    try:
        room = room_on_topics(settings)
    except InputError as error:
        yield Finding("room" if settings["room"] else "calibration", str(error))
        return
    computers = sorted({camera.computer for camera in room.cameras})
    if settings["use_sim_time"]:
        node.set_parameters([rclpy.Parameter("use_sim_time", value=True)])

    if settings["finder"] == "learned" and "" in computers and "vision" not in here:
        missing = missing_networks()
        yield Finding(
            "networks",
            f"{missing[0]} is missing or damaged. Run `ispace fetch-models`."
            if missing
            else "in place",
            bool(missing),
        )
    wanted = [*(name_on("vision", computer) for computer in computers), *_CHAIN]
    absent = [name for name in wanted if name not in here]
    if absent and here >= set(_CHAIN):
        here = _nodes(node, wanted)
        absent = [name for name in wanted if name not in here]
    remedy = "Start `ispace live` or full.launch.py, and check --namespace and ROS_DOMAIN_ID."
    if any(name.startswith("vision_") for name in absent):
        remedy += " On each other computer, give the room and its `computer`."
    yield Finding(
        "nodes",
        f"{', '.join(absent)} not found in {node.get_namespace()}. {remedy}"
        if absent
        else "all running",
        bool(absent),
    )
    yield from _qos(node, room, settings)
    yield from _cameras(node, room, settings["max_skew"], seconds)
    yield from _robot(node, node.resolve_topic_name(settings["cmd_vel"]))


def _nodes(node: IspaceNode, awaited: Sequence[str]) -> set[str]:
    for _ in range(_DISCOVERY):
        _spin(node, 1.0)
        found = node.get_node_names_and_namespaces()
        here = {name for name, space in found if space == node.get_namespace()}
        if here >= set(awaited):
            break
    return here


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


def _qos(node: IspaceNode, room: Room, settings: dict[str, Any]) -> Iterator[Finding]:
    names = [name for camera in room.cameras for name in (camera.source, camera.depth) if name]
    names += [settings[key] for key in ("cmd_vel", "goal_pose", "emergency_stop")]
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


def _cameras(node: IspaceNode, room: Room, max_skew: float, seconds: float) -> Iterator[Finding]:
    """Watches this computer's cameras itself, and hears of the others from the tracker."""
    health, errors, pictured = Health(), dict[int, str](), set[int]()
    matcher: Matcher[None] = Matcher(len(room.cameras), max_skew)

    def on_picture(camera: int, _: Any, header: Any) -> None:
        t = seconds_of(header.stamp)
        pictured.add(camera)
        matcher.add(camera, t, None)
        if matcher.take([index for index in pictures.cameras if index in pictured]):
            health.frames.append(t)
            health.ages.append(node.ros_time() - t)

    def on_error(camera: int, error: str, header: Any) -> None:
        errors[camera] = error
        on_picture(camera, None, header)

    pictures = PictureSubscription(node, room, "", on_picture, on_error)
    done: list[Any] = []
    node.create_subscription(Hands, topics.HANDS, done.append, STREAM)
    _spin(node, seconds / 2)
    health.frames.clear()  # the cameras were not all heard from the start
    _spin(node, seconds / 2)
    for index in pictures.cameras:
        health.add(room.names[index], pictures.images[index], pictures.infos[index])
    if silent := [index for index in pictures.cameras if index not in pictured]:
        for index in silent:
            camera = room.cameras[index]
            topic = camera.depth if pictures.images[index] and camera.depth else camera.source
            yield Finding("images", _why_no_images(node, topic, "" if room.pair else camera.name))
        return
    rates = [f"{name} {rate(stamps):.0f} Hz" for name, stamps in health.images.items()]
    yield Finding("images", ", ".join(rates) or "all are on other computers", problem=False)
    if pictured and not health.frames:
        newest = [stamps[-1] for stamps in health.images.values()]
        yield Finding("stamps", never_pair(max(newest) - min(newest), max_skew))
    else:
        yield from _frames(health, list(errors.values()), done)


def _frames(health: Health, errors: list[str], done: list[Any]) -> Iterator[Finding]:
    outages = list(done[-1].outages) if done else []
    faults = errors or outages or [each.fault for each in done if each.fault][:1]
    yield from (Finding("cameras", fault) for fault in faults)
    if not faults:
        health.frames = [stamp_of(each) for each in done] or health.frames
        problem = health.problem()
        yield Finding("frames", problem or f"{rate(health.frames):.0f} Hz", bool(problem))


def _why_no_images(node: IspaceNode, name: str, in_room: str) -> str:
    """`in_room` names the camera, if a room file describes it."""
    setting = f"the topics of the {in_room} camera" if in_room else "left_image and right_image"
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
        f"Set {setting} to some of {', '.join(offered)}."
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
