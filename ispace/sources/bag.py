"""Hands from a bag: found in its images, or as they were recorded if it has none."""

from collections.abc import Iterator
from pathlib import Path

from ispace import topics
from ispace.files.bag_events import RecordedImage, RecordedInfo, camera_events, first_infos
from ispace.files.bag_rooms import recorded_room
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
    for source, info in first_infos(bag.messages, sources):
        viewing.optics.add_info(source.cameras[0], info)
    label = ""
    for event in camera_events(bag.messages, sources, labels):
        if isinstance(event, RecordedImage):
            yield from viewing.moments(_exposure(event), label)
        elif isinstance(event, RecordedInfo):
            viewing.optics.add_info(event.source.cameras[0], event.info)
        else:
            label = event
    with naming_errors(bag.path):
        viewing.finish()


def _exposure(event: RecordedImage) -> Exposure:
    return Exposure(
        event.source.cameras,
        stamp_of(event.image),
        decode_message(event.image),
        None if event.depth is None else decode_depth_message(event.depth),
        topics.is_rectified(event.source.image or ""),
    )
