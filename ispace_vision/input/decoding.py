"""From an Image or CompressedImage message, of rclpy or of rosbags, to BGR pixels."""

import io
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from PIL import Image as PillowImage
from PIL import ImageOps
from rosbags.image.image import ImageError, message_to_cvimage, to_cvtype

from ispace_hand.errors import InputError
from ispace_hand.points import Array

MAX_SIDE, MIN_SIDE = 8192, 16  # pixels
_GENERIC = {
    "8UC1": "mono8",
    "8UC3": "bgr8",
    "8UC4": "bgra8",
}  # as cv_bridge passes OpenCV's through
_DEPTH_TYPES = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_DEPTH_HEADER = 12  # bytes that compressed_depth_image_transport puts before the PNG


def check_size(width: int, height: int) -> None:
    """Refuses a size before any memory is spent on it."""
    if max(width, height) > MAX_SIDE or min(width, height) < MIN_SIDE:
        raise InputError(
            f"the image is {width}x{height}, and each side must be {MIN_SIDE} to {MAX_SIDE} "
            "pixels. Use another resolution."
        )


def decode_message(message: Any) -> Array:
    """The picture in the message."""
    if hasattr(message, "format"):
        return decode_file(bytes(message.data))
    check_size(message.width, message.height)
    encoding = _GENERIC.get(message.encoding, message.encoding)
    try:
        return np.asarray(message_to_cvimage(_unpadded(message, encoding), "bgr8"))
    except (ImageError, cv2.error) as error:
        raise InputError(
            f"the encoding {encoding!r} is not a colour or grey picture that ispace reads. "
            "Use the camera's colour or mono topic, and not its depth."
        ) from error


def _unpadded(message: Any, encoding: str) -> Any:
    """rosbags-image ignores `step`."""
    bits, _, _, channels = to_cvtype(encoding)
    data, row = np.frombuffer(message.data, np.uint8), message.width * channels * bits // 8
    step = message.step or row
    if step < row or len(data) != step * message.height:
        raise InputError(
            f"a {message.width}x{message.height} {encoding} image with rows of {step} bytes "
            f"cannot have {len(data)} bytes. Check the camera's driver."
        )
    return SimpleNamespace(
        height=message.height,
        width=message.width,
        encoding=encoding,
        is_bigendian=bool(message.is_bigendian),
        data=np.ascontiguousarray(data.reshape(-1, step)[:, :row]),
    )


def decode_depth_message(message: Any) -> Array:
    """Millimetres as uint16, with 0 where unknown, from either encoding of REP-118."""
    if hasattr(message, "format"):
        if not message.format.startswith(("16UC1", "mono16")) or "rvl" in message.format:
            raise InputError(f"depth as {message.format!r} is not read. Use the raw depth topic.")
        skipped = _DEPTH_HEADER if "compressedDepth" in message.format else 0
        return decode_depth_file(bytes(message.data)[skipped:])
    check_size(message.width, message.height)
    if message.encoding not in _DEPTH_TYPES:
        raise InputError(
            f"the encoding {message.encoding!r} is not depth. Name a 16UC1 or 32FC1 topic."
        )
    kind = (">" if message.is_bigendian else "<") + _DEPTH_TYPES[message.encoding]
    depth = _unpadded(message, message.encoding).data.view(kind)
    if message.encoding == "32FC1":
        is_known = (depth > 0) & (depth < np.iinfo(np.uint16).max / 1000)
        depth = np.rint(np.where(is_known, depth, 0) * 1000)
    return np.asarray(depth, np.uint16)


def decode_depth_file(data: bytes) -> Array:
    """The millimetres in a 16-bit PNG, PGM or TIFF."""
    _header_of(data)
    depth = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if depth is None or depth.dtype != np.uint16 or depth.ndim != 2:
        raise InputError("it is not a depth image. Use 16-bit millimetres, in one channel.")
    return depth


def _header_of(data: bytes) -> PillowImage.Image:
    try:
        header = PillowImage.open(io.BytesIO(data))  # reads the size without decoding
    except PillowImage.DecompressionBombError as error:
        raise InputError(f"the image is over {MAX_SIDE} pixels a side. Reduce it.") from error
    except OSError as error:
        raise InputError("it is not a picture. Use JPEG or PNG.") from error
    check_size(*header.size)
    return header


def decode_file(data: bytes) -> Array:
    """The picture in a JPEG, PNG or similar file: upright, and on white where transparent."""
    header = _header_of(data)
    try:
        if header.mode in ("RGBA", "LA", "PA") or "transparency" in header.info:
            upright = ImageOps.exif_transpose(header).convert("RGBA")
            flat = PillowImage.alpha_composite(
                PillowImage.new("RGBA", upright.size, "white"), upright
            )
            return cv2.cvtColor(np.asarray(flat), cv2.COLOR_RGBA2BGR)
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except OSError:
        image = None
    if image is None:
        raise InputError("the picture is damaged or cut short. Save it again.")
    return image
