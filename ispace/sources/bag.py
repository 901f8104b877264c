"""Hands from a bag: found in its images, or as they were recorded if it has none."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ispace import topics
from ispace.files.bag_rooms import RecordedSource, recorded_room
from ispace.files.bag_topics import image_topics
from ispace.files.bag_writer import SKELETON_TOPIC
from ispace.files.bags import Bag
from ispace.files.documents import naming_errors
from ispace.files.footage import Exposure
from ispace.messages import read_hands, read_points
from ispace.sources import Moment, SourceOptions
from ispace.sources.pictures import Viewing
from ispace_hand.points import Hand
from ispace_hand.scene import Hands
from ispace_hand.stamps import stamp_of
from ispace_vision.input.decoding import decode_depth_message, decode_message
from ispace_vision.input.depth_pairing import COLOUR, DEPTH, DepthPairing


def bag_moments(path: Path, options: SourceOptions) -> Iterator[Moment]:
    """Each frame of the bag, with the label that was current if it holds labels."""
    with Bag(path) as bag:
        labels = [topic for topic in bag.types if topic.endswith(topics.LABEL)]
        hands = [t for t in bag.types if t.endswith(topics.HANDS) or t == SKELETON_TOPIC]
        if hands and not image_topics(bag.types) and not options.room:
            yield from _recorded_hands(bag, hands[0], labels)
        else:
            yield from _found_hands(bag, options, labels)


def _recorded_hands(bag: Bag, source: str, labels: list[str]) -> Iterator[Moment]:
    label = ""
    for topic, _, message in bag.messages([source, *labels]):
        if topic != source:
            label = message.data
        elif topic == SKELETON_TOPIC:
            skeleton = read_points(pose.position for pose in message.poses)
            hands = (Hand(1, skeleton, measured=False),) if len(skeleton) == 16 else ()
            yield Moment(Hands(stamp_of(message), hands), label=label)
        else:
            yield Moment(read_hands(message, message.hands), label=label)


def _found_hands(bag: Bag, options: SourceOptions, labels: list[str]) -> Iterator[Moment]:
    room, sources = recorded_room(bag, options.room, options.calibration, options.topics)
    viewing = Viewing(room, options)
    infos = [source for source in sources if source.info]
    streams = {}
    for source in sources:
        pairing = DepthPairing(source.depth is not None)
        for stream, name in ((COLOUR, source.image), (DEPTH, source.depth)):
            if name:
                streams[name] = source, pairing, stream

    def add_info(topic: str, message: Any) -> None:
        for source in infos:
            if source.info == topic:
                viewing.optics.add_info(source.cameras[0], message)

    info_topics = {source.info for source in infos if source.info}
    for topic in info_topics:  # the first images may come before their CameraInfo
        add_info(topic, next(bag.messages([topic]))[2])
    label = ""
    for topic, _, message in bag.messages([*streams, *info_topics, *labels]):
        if topic in info_topics:
            add_info(topic, message)
        elif topic in labels:
            label = message.data
        else:
            source, pairing, stream = streams[topic]
            if messages := pairing.add(stream, message):
                yield from viewing.moments(_exposure(source, *messages), label)
    with naming_errors(bag.path):
        viewing.finish()


def _exposure(source: RecordedSource, image: Any, depth: Any) -> Exposure:
    return Exposure(
        source.cameras,
        stamp_of(image),
        decode_message(image),
        None if depth is None else decode_depth_message(depth),
        topics.is_rectified(source.image or ""),
    )
