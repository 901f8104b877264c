"""Hands from a bag: found in its images, or as they were recorded if it has none."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ispace import topics
from ispace.files.bag_topics import camera_topics, image_topics
from ispace.files.bag_writer import SKELETON_TOPIC
from ispace.files.bags import Bag
from ispace.files.calibration import read_calibration
from ispace.files.documents import naming_errors
from ispace.files.placement import placement_beside
from ispace.messages import read_hands, read_points
from ispace.sources import Moment, SourceOptions
from ispace.vision import Vision
from ispace_hand.errors import InputError
from ispace_hand.points import Hand
from ispace_hand.scene import Hands
from ispace_hand.stamps import stamp_of
from ispace_vision.input.intake import Intake


def bag_moments(path: Path, options: SourceOptions) -> Iterator[Moment]:
    """Each frame of the bag, with the label that was current if it holds labels."""
    with Bag(path) as bag:
        labels = [topic for topic in bag.types if topic.endswith(topics.LABEL)]
        hands = [t for t in bag.types if t.endswith(topics.HANDS) or t == SKELETON_TOPIC]
        if hands and not image_topics(bag.types):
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
    with naming_errors(bag.path):
        cameras = camera_topics(bag.types, options.topics)
    rectified = topics.is_rectified(cameras[0].image)
    calibration = read_calibration(options.calibration, rectified)
    if options.calibration is None:
        calibration = replace(calibration, placement=placement_beside(bag.path))
    intake = Intake(calibration, len(cameras), rectified)
    images = {camera.image: side for side, camera in enumerate(cameras)}
    infos = {camera.info: side for side, camera in enumerate(cameras) if camera.info}
    for topic, side in infos.items():  # the first images may come before their CameraInfo
        intake.add_info(side, next(bag.messages([topic]))[2])

    vision, label, frame = Vision(options.finder, options.precision, options.alert), "", None
    for topic, _, message in bag.messages([*images, *infos, *labels]):
        if topic in infos:
            intake.add_info(infos[topic], message)
        elif topic in labels:
            label = message.data
        elif complete := intake.add_image(images[topic], message):
            frame = intake.decode(complete)
            yield Moment(vision(frame), frame, label)
    if frame is None:
        raise InputError(f"{bag.path}: {intake.pairer.why_unpaired()}")
