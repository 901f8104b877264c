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
        bits, _, _, channels = to_cvtype(encoding)
        data, row = np.frombuffer(message.data, np.uint8), message.width * channels * bits // 8
        step = message.step or row
        if step < row or len(data) != step * message.height:
            raise InputError(
                f"a {message.width}x{message.height} {encoding} image with rows of {step} bytes "
                f"cannot have {len(data)} bytes. Check the camera's driver."
            )
        unpadded = SimpleNamespace(  # rosbags-image ignores `step`
            height=message.height,
            width=message.width,
            encoding=encoding,
            is_bigendian=bool(message.is_bigendian),
            data=np.ascontiguousarray(data.reshape(-1, step)[:, :row]),
        )
        return np.asarray(message_to_cvimage(unpadded, "bgr8"))  # type: ignore[arg-type]
    except (ImageError, cv2.error) as error:
        raise InputError(
            f"the encoding {encoding!r} is not a colour or grey picture that ispace reads. "
            "Use the camera's colour or mono topic, and not its depth."
        ) from error


def decode_file(data: bytes) -> Array:
    """The picture in a JPEG, PNG or similar file: upright, and on white where transparent."""
    try:
        header = PillowImage.open(io.BytesIO(data))  # reads the size without decoding
    except PillowImage.DecompressionBombError as error:
        raise InputError(f"the image is over {MAX_SIDE} pixels a side. Reduce it.") from error
    except OSError as error:
        raise InputError("it is not a picture. Use JPEG or PNG.") from error
    check_size(*header.size)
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
