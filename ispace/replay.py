"""Runs a recording through the same stages as the nodes, offline and deterministically."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ispace.pipeline import Pipeline
from ispace.results import Result, result_of
from ispace.sources import Moment
from ispace_gestures.commander import Decision
from ispace_hand.errors import InputError
from ispace_hand.postures import Postures

_VIDEO_RATE = 30.0


@dataclass(frozen=True)
class Outcome:
    """Everything about one frame."""

    moment: Moment
    postures: Postures
    decision: Decision
    result: Result


Sink = Callable[[Outcome], None]


def replay(moments: Iterable[Moment], pipeline: Pipeline) -> Iterator[Outcome]:
    """The outcome of each frame. Times in results count from the first frame."""
    start = None
    for index, moment in enumerate(moments):
        start = moment.hands.t if start is None else start
        postures = pipeline.name(moment.hands)
        decision = pipeline.commander(postures)
        result = result_of(index, moment.hands.t - start, postures, decision)
        yield Outcome(moment, postures, decision, result)
    if start is None:
        raise InputError("the recording has no frames. Check that it is the right file.")


@contextmanager
def video_sink(path: Path) -> Iterator[Sink]:
    """Draws each outcome into a video that plays at the recording's own speed."""
    from ispace.files.media import writing_video
    from ispace.overlay import draw_views, with_banner

    due, last_t = 1.0, None

    def draw(outcome: Outcome) -> None:
        nonlocal due, last_t
        frame, decision = outcome.moment.frame, outcome.decision
        if frame is None:
            raise InputError("this recording has no images to draw on. Leave out --video.")
        due += 0 if last_t is None else min(max(frame.t - last_t, 0), 1) * _VIDEO_RATE
        last_t = frame.t
        views = draw_views(frame, outcome.postures, decision.operator)
        picture = with_banner(views, decision.state, decision.reason, decision.velocity)
        while due >= 0.5:
            write(picture)
            due -= 1

    with writing_video(path, _VIDEO_RATE) as write:
        yield draw


@contextmanager
def bag_sink(path: Path, storage: str) -> Iterator[Sink]:
    """Writes each outcome's inputs and result into a bag."""
    from ispace.files.bag_writer import writing_bag

    label = ""

    def store(outcome: Outcome) -> None:
        nonlocal label
        moment = outcome.moment
        bag.begin(moment.hands.t)
        if moment.label != label:
            bag.label(label := moment.label)
        if moment.frame and moment.room:
            bag.pictures(moment.room, moment.frame.rig, moment.pictures)
            bag.begin(moment.hands.t)
        else:
            bag.hands(moment.hands)
        bag.result(outcome.result)

    with writing_bag(path, storage) as bag:
        yield store
