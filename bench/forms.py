"""An image as it arrives from a camera or a recorder that loses something."""

from dataclasses import replace

import cv2


def as_grey(image):
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def as_jpeg(image):
    return cv2.imdecode(cv2.imencode(".jpg", image)[1], cv2.IMREAD_COLOR)


def as_yuyv(image):
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_YUYV), cv2.COLOR_YUV2BGR_YUYV)


def converted(frame, convert):
    return replace(frame, images=tuple(map(convert, frame.images)))
