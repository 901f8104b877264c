"""The room that the graph's settings describe, as its nodes subscribe to it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ispace import topics
from ispace.files.rooms import pair_room, read_room
from ispace.files.source_kinds import room_file
from ispace_vision.input.room import Medium, Room


def optional_path(setting: str) -> Path | None:
    """An empty setting names no file."""
    return Path(setting) if setting else None


def room_on_topics(settings: Mapping[str, Any]) -> Room:
    """Every source is a topic: the driver's own, or the one on which a node of ours relays it."""
    if not settings["room"]:
        return _pair(settings)
    room = read_room(room_file(Path(settings["room"])))
    is_played = bool(settings["bag"] or settings["simulator"])
    cameras = list(room.cameras)
    for group in room.by_source():
        first = room.cameras[group[0]]
        source, depth = topics.camera_topics(first, is_played or first.medium is not Medium.TOPIC)
        computer = "" if is_played else first.computer
        for index in group:
            cameras[index] = replace(
                cameras[index], source=source, depth=depth, medium=Medium.TOPIC, computer=computer
            )
    return replace(room, cameras=tuple(cameras))


def _pair(settings: Mapping[str, Any]) -> Room:
    sources = [settings["left_image"], settings["right_image"]]
    calibration, bag = (optional_path(settings[name]) for name in ("calibration", "bag"))
    room = pair_room(sources, Medium.TOPIC, calibration, bag)
    assert room.pair
    if sources[1] == "none" or (room.pair.raw and len(room.pair.raw.cameras) == 1):
        return replace(room, cameras=room.cameras[:1])
    return room
