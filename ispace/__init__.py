"""Command a mobile robot by hand: the application around the vision, fuzzy and gesture stages."""

import os

__version__ = "0.1.0"

# Our matrices and images are small, so worker threads would only spin and cost CPU.
SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
# We report a video or camera that fails ourselves, in one message.
QUIET = {"OPENCV_LOG_LEVEL": "SILENT", "OPENCV_FFMPEG_LOGLEVEL": "-8"}


def prepare_process() -> None:
    """For programs to call before numpy and OpenCV load. The user's own settings win."""
    for name, value in (SINGLE_THREADED | QUIET).items():
        os.environ.setdefault(name, value)
