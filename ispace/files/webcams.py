"""Webcams, read together."""

from collections.abc import Iterator, Sequence

import cv2

from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_vision.geometry.camera import Size


def webcam_images(devices: Sequence[str], sizes: Sequence[Size | None]) -> Iterator[list[Array]]:
    """One image per device at a time, at the wanted size where the device offers it."""
    captures = [_open(device, size) for device, size in zip(devices, sizes, strict=False)]
    try:
        while True:
            for capture in captures:  # grabbing all before decoding any keeps them close in time
                capture.grab()
            images = [capture.retrieve()[1] for capture in captures]
            for device, image in zip(devices, images, strict=True):
                if image is None:
                    raise InputError(
                        f"camera {device} sends no images. Check its cable; two webcams may need "
                        "separate USB controllers."
                    )
            yield images
    finally:
        for capture in captures:
            capture.release()


def _open(device: str, size: Size | None) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(int(device)) if device.isdigit() else cv2.VideoCapture(device)
    if not capture.isOpened():
        raise InputError(
            f"camera {device} cannot be opened. Check `ls /dev/video*`, that no other program "
            "uses it, and that you are in the `video` group."
        )
    capture.set(
        cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")
    )  # two raw streams exceed USB 2
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)  # a longer queue would hand us old images as new
    if size:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    return capture
