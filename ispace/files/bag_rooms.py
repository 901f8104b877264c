"""The room that a bag was recorded in, and the topics of its cameras there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ispace import topics
from ispace.files.bag_topics import camera_topics, image_topics, info_for
from ispace.files.bags import Bag
from ispace.files.documents import naming_errors
from ispace.files.rooms import pair_room, read_room
from ispace.files.source_kinds import bags_room, room_file
from ispace_hand.errors import InputError
from ispace_vision.input.room import Medium, Room, RoomCamera


@dataclass(frozen=True)
class RecordedSource:
    """One source's topics in the bag. A camera that never sent has none."""

    cameras: list[int]
    image: str | None
    depth: str | None
    info: str | None


def recorded_room(
    bag: Bag, room: Path | None, calibration: Path | None, chosen: Sequence[str] = ()
) -> tuple[Room, list[RecordedSource]]:
    """By the given room file, or else by the bag's own, or else by its topics' names."""
    own = None if chosen or calibration else bags_room(bag.path)
    if file := room or own:
        described = read_room(room_file(file))
        with naming_errors(bag.path):
            groups = described.by_source()
            sources = [_source(described.cameras[each[0]], each, bag.types) for each in groups]
            missing = [source.cameras[0] for source in sources if not source.image]
            if len(missing) == len(sources):
                raise InputError(_lacks(described.cameras[0].source, bag.types))
        return described, sources
    with naming_errors(bag.path):
        cameras = camera_topics(bag.types, chosen)
    pair = pair_room([camera.image for camera in cameras], Medium.TOPIC, calibration, bag.path)
    return pair, [RecordedSource([i], c.image, None, c.info) for i, c in enumerate(cameras)]


def _source(camera: RoomCamera, group: list[int], types: Mapping[str, str]) -> RecordedSource:
    image, depth = topics.camera_topics(camera, relayed=camera.medium is not Medium.TOPIC)
    found = _find(topics.forms_of(image), types)
    found_depth = _find(topics.depth_forms_of(depth), types) if depth else None
    if found and depth and not found_depth:
        raise InputError(_lacks(depth, types))
    return RecordedSource(group, found, found_depth, info_for(found, types) if found else None)


def _find(forms: list[str], types: Mapping[str, str]) -> str | None:
    """A relative name also fits in a namespace, if it fits in only one."""
    images = image_topics(types)
    for form in forms:
        exact = [topic for topic in images if topic.strip("/") == form.strip("/")]
        fitting = exact or [topic for topic in images if topic.endswith(f"/{form}")]
        if len(fitting) > 1:
            raise InputError(f"{form} may be {' or '.join(fitting)}. Write it in full in the room.")
        if fitting:
            return fitting[0]
    return None


def _lacks(topic: str, types: Mapping[str, str]) -> str:
    images = ", ".join(image_topics(types)) or "none"
    return f"the room names {topic}, which is not in the bag. Its image topics are {images}."
