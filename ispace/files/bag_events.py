"""What a bag's cameras sent, in the same order for replay and for the player."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ispace.files.bag_rooms import RecordedSource
from ispace_vision.input.depth_pairing import COLOUR, DEPTH, DepthPairing

# Gives the named topics' messages, each with its topic and its time of recording.
Reader = Callable[[Collection[str]], Iterator[tuple[str, float, Any]]]


@dataclass(frozen=True)
class RecordedInfo:
    """A CameraInfo message."""

    source: RecordedSource
    info: Any


@dataclass(frozen=True)
class RecordedImage:
    """An image message, with its depth message if the camera has depth."""

    source: RecordedSource
    recorded_at: float
    image: Any
    depth: Any


def first_infos(
    read: Reader, sources: Sequence[RecordedSource]
) -> list[tuple[RecordedSource, Any]]:
    """Each source's first CameraInfo, which may have been recorded after its first image."""
    return [(source, next(read([source.info]))[2]) for source in sources if source.info]


def camera_events(
    read: Reader, sources: Sequence[RecordedSource], labels: Collection[str] = ()
) -> Iterator[RecordedInfo | RecordedImage | str]:
    """In the order of recording. A text is a message on one of the topics of `labels`."""
    pairings = [DepthPairing(source.depth is not None) for source in sources]
    names = {name for each in sources for name in (each.image, each.depth, each.info) if name}
    for topic, recorded_at, message in read([*names, *labels]):
        if topic in labels:
            yield message.data
        for source, pairing in zip(sources, pairings, strict=True):
            if topic == source.info:
                yield RecordedInfo(source, message)
            elif topic in (source.image, source.depth):
                stream = COLOUR if topic == source.image else DEPTH
                if messages := pairing.add(stream, message):
                    yield RecordedImage(source, recorded_at, *messages)
