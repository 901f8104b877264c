"""Streams of one uncalibrated camera, which are too long to hold as clips."""

from ispace.files.rooms import pair_room
from ispace_vision.input.optics import Optics
from ispace_vision.input.room import Medium


def frames_of(timed_images):
    """A frame for each time and list of one image."""
    optics = Optics(pair_room(["stream"], Medium.FILE, None))
    return (optics.frame(t, images) for t, images in timed_images)
