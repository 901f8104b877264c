"""What passes between vision and the tracker, as ROS messages and back."""

from typing import Any

import numpy as np

from ispace_hand.person import JOINTS
from ispace_hand.points import Array
from ispace_hand.stamps import stamp_of
from ispace_msgs import msg
from ispace_vision.geometry.camera import Camera
from ispace_vision.sightings import Attention, BodySighting, HandSighting, Outline, Sightings

_LANDMARKS = 21


def write_sightings(sightings: Sightings) -> Any:
    """An ispace_msgs/Sightings with only its bodies and hands filled in."""
    return msg.Sightings(
        bodies=[_write_body(body) for body in sightings.bodies],
        hands=[_write_hand(hand) for hand in sightings.hands],
    )


def read_sightings(message: Any) -> Sightings:
    """From an ispace_msgs/Sightings."""
    bodies, hands = map(_read_body, message.bodies), map(_read_hand, message.hands)
    return Sightings(stamp_of(message), tuple(bodies), tuple(hands))


def write_lens(camera: Camera) -> Any:
    """An ispace_msgs/Lens."""
    width, height = camera.size or (0, 0)
    return msg.Lens(
        width=int(width),
        height=int(height),
        matrix=_flat(camera.matrix),
        distortion=_flat(camera.distortion).tolist(),
        fisheye=camera.fisheye,
        rotation=_flat(camera.rotation),
        translation=_flat(camera.translation),
    )


def read_lens(message: Any) -> Camera:
    """From an ispace_msgs/Lens."""
    return Camera(
        np.reshape(message.matrix, (3, 3)),
        np.array(message.distortion),
        (message.width, message.height),
        message.fisheye,
        np.reshape(message.rotation, (3, 3)),
        np.array(message.translation),
    )


def write_attention(attention: Attention, camera: str, header: Any) -> Any:
    """An ispace_msgs/Attention. Vision hears from the gestures node whether to be alert."""
    return msg.Attention(
        header=header,
        camera=camera,
        hands=_flat(attention.hands).tolist(),
        bodies=_flat(attention.bodies).tolist(),
        resting=[int(key) for key in attention.resting],
        read_elsewhere=[int(key) for key in attention.read_elsewhere],
        read_at=[float(t) for t in attention.read_elsewhere.values()],
    )


def read_attention(message: Any, alert: bool) -> Attention:
    """From an ispace_msgs/Attention."""
    return Attention(
        alert,
        tuple(np.reshape(message.hands, (-1, _LANDMARKS, 2))),
        tuple(np.reshape(message.bodies, (-1, JOINTS, 2))),
        frozenset(message.resting),
        dict(zip(message.read_elsewhere, message.read_at, strict=True)),
    )


def _flat(numbers: Any) -> Array:
    return np.array(numbers, float).ravel()


def _rows(numbers: Any, columns: int = 2) -> Array:
    return np.array(numbers, float).reshape(-1, columns)


def _write_body(body: BodySighting) -> Any:
    return msg.BodySighting(
        pixels=_flat(body.pixels),
        visibility=_flat(body.visibility),
        shape=_flat(body.shape),
        distances=_flat(body.distances),
        key=int(body.key),
        age=float(body.age),
    )


def _read_body(message: Any) -> BodySighting:
    return BodySighting(
        pixels=_rows(message.pixels),
        visibility=message.visibility,
        shape=_rows(message.shape, 3),
        distances=message.distances,
        key=message.key,
        age=message.age,
    )


def _write_hand(hand: HandSighting) -> Any:
    return msg.HandSighting(
        pixels=_flat(hand.pixels),
        depths=_flat(hand.depths),
        presence=float(hand.presence),
        doubt=_flat(hand.doubt),
        key=int(hand.key),
        right=float(hand.right),
        distance=float(hand.distance),
        colour=_flat(hand.colour),
        age=float(hand.age),
        outline=[_write_outline(hand.outline)] if hand.outline else [],
    )


def _read_hand(message: Any) -> HandSighting:
    return HandSighting(
        pixels=_rows(message.pixels),
        depths=message.depths,
        presence=message.presence,
        doubt=message.doubt,
        key=message.key,
        right=message.right,
        distance=message.distance,
        colour=message.colour,
        age=message.age,
        outline=_read_outline(message.outline[0]) if message.outline else None,
    )


def _write_outline(outline: Outline) -> Any:
    return msg.Outline(
        centre=_flat(outline.centre),
        peaks=_flat(outline.peaks).tolist(),
        valleys=_flat(outline.valleys).tolist(),
        shown=[bool(each) for each in outline.shown],
    )


def _read_outline(message: Any) -> Outline:
    peaks, valleys = _rows(message.peaks), _rows(message.valleys)
    return Outline(message.centre, peaks, valleys, np.array(message.shown, bool))
