"""CPU time per frame against MediaPipe Hands, side by side. Decoding and start-up are left out."""

import statistics
import time
from functools import partial

import click

from bench import NO_PROFILE, clips, print_table
from bench.peer import run_peer
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.vision import Vision

# Name: the clip, the hands that the peer looks for, and our precision.
CASES = {
    "stereo_desk": (clips.desk, 1, "auto"),
    "stereo_desk, f32": (clips.desk, 1, "f32"),
    "simulated 480p": (partial(clips.simulated, (640, 480)), 1, "auto"),
    "simulated 480p, f32": (partial(clips.simulated, (640, 480)), 1, "f32"),
    "simulated 720p": (partial(clips.simulated, (1280, 720)), 1, "auto"),
    "simulated 720p, f32": (partial(clips.simulated, (1280, 720)), 1, "f32"),
    "two hands, armed": (partial(clips.simulated, (640, 480), hands=2), 2, "auto"),
    "nobody in view": (partial(clips.simulated, (640, 480), hands=0), 1, "auto"),
    "room.mp4, one camera": (clips.room, 1, "auto"),
    "room.mp4, one camera, f32": (clips.room, 1, "f32"),
}


def run_ours(clip, precision, armed=False):
    """CPU seconds over all threads, from pixels to the command."""
    vision, pipeline = Vision("learned", precision), Pipeline(Profile(NO_PROFILE))
    vision.alert = lambda: armed or pipeline.armed()
    start = time.process_time()
    for frame in clip:
        pipeline(vision(frame))
    return time.process_time() - start


def measure(name, repeats, armed):
    make, hands, precision = CASES[name]
    clip = make()
    runs = [(run_peer(clip, hands)[0], run_ours(clip, precision, armed)) for _ in range(repeats)]
    peer, ours = (1000 * statistics.median(times) / len(clip) for times in zip(*runs, strict=True))
    return name, f"{peer:.2f}", f"{ours:.2f}", f"{peer / ours:.1f}x"


@click.command()
@click.argument("words", nargs=-1)
@click.option("--repeats", default=3)
@click.option("--armed", is_flag=True, help="Force the path of a robot that may be moving.")
def main(words, repeats, armed):
    """Measures the cases whose names hold all the WORDS."""
    names = [name for name in CASES if all(word in name for word in words)]
    rows = (measure(name, repeats, armed) for name in names)
    print_table(["Case", "MediaPipe, ms", "ispace, ms", "Less CPU"], rows)


if __name__ == "__main__":
    main()
