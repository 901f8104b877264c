"""Encodes a picture as the various camera drivers do."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np

from ispace_vision.input.decoding import decode_message

_BAYER = {"rggb": (2, 1, 1, 0), "bggr": (0, 1, 1, 2), "gbrg": (1, 0, 2, 1), "grbg": (1, 2, 0, 1)}
_CONVERTED = {"rgb8": cv2.COLOR_BGR2RGB, "bgra8": cv2.COLOR_BGR2BGRA, "rgba8": cv2.COLOR_BGR2RGBA}
COLOUR_ENCODINGS = (
    *("bgr8", "8UC3", *_CONVERTED, "yuv422", "uyvy", "yuv422_yuy2", "yuyv"),
    *(f"bayer_{pattern}8" for pattern in _BAYER),
)
GREY_ENCODINGS = ("mono8", "mono16", "8UC1")


def encoded(image, encoding, padding=0):
    """The fields of a sensor_msgs/Image, or of a CompressedImage for jpeg and png."""
    if encoding in ("jpeg", "png"):
        return SimpleNamespace(format=encoding, data=cv2.imencode(f".{encoding}", image)[1].ravel())
    rows = np.ascontiguousarray(_pixels(image, encoding)).reshape(len(image), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=77)
    height, width = image.shape[:2]
    layout = {"height": height, "width": width, "encoding": encoding, "is_bigendian": 0}
    return SimpleNamespace(**layout, step=rows.shape[1], data=rows.ravel())


def received(image, encoding):
    """The picture as ispace sees it, once it has been sent in that encoding."""
    return decode_message(encoded(image, encoding))


def frame_in(frame, encoding):
    return replace(frame, images=tuple(received(image, encoding) for image in frame.images))


def _pixels(image, encoding):
    if encoding in _CONVERTED:
        return cv2.cvtColor(image, _CONVERTED[encoding])
    if encoding in GREY_ENCODINGS:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        return grey.astype("<u2") * 257 if encoding == "mono16" else grey
    if encoding.startswith("bayer"):
        mosaic = np.empty(image.shape[:2], np.uint8)
        for cell, channel in enumerate(_BAYER[encoding[6:10]]):
            mosaic[cell // 2 :: 2, cell % 2 :: 2] = image[cell // 2 :: 2, cell % 2 :: 2, channel]
        return mosaic
    if "y" in encoding:
        luma, red, chroma = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
        chroma[:, 1::2] = red[:, ::2]
        planes = [
            cv2.convertScaleAbs(luma, alpha=219 / 255, beta=16),
            cv2.convertScaleAbs(chroma, alpha=224 / 255, beta=128 * 31 / 255),
        ]
        return cv2.merge(planes[:: -1 if encoding in ("yuv422", "uyvy") else 1])
    return image
