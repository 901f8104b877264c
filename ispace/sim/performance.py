"""A simulated actor's poses over time, as 3D hands or as pixels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ispace.sim.actor import Actor, Pose
from ispace.sim.figure import Figure
from ispace.sim.studio import Studio
from ispace_hand.points import Hand
from ispace_hand.scene import Hands, Scene
from ispace_vision.input.frames import Frame


@dataclass(frozen=True)
class Cue:
    """Move to a pose, or to a posture by name, and stay there. None hides the hand."""

    pose: Pose | str | None
    hold: float = 0.8  # seconds, after the move
    move: float = 0.25


@dataclass(frozen=True)
class Shot:
    """One frame of a performance."""

    t: float
    cue: int  # its index
    figures: list[Figure] = field(default_factory=list)


def perform(actor: Actor, cues: Iterable[Cue], rate: float = 30.0) -> Iterator[Shot]:
    """The actor's hand at each frame. A hand that appears is in its pose at once."""
    frame, start, hidden = 0, 0.0, True
    for index, cue in enumerate(cues):
        if cue.pose is not None:
            pose = actor.pose(cue.pose) if isinstance(cue.pose, str) else cue.pose
            actor.move_to(pose, -np.inf if hidden else start, cue.move)
        hidden = cue.pose is None
        start += cue.move + cue.hold
        while (t := frame / rate) < start - 1e-9:
            yield Shot(t, index, [] if hidden else [actor.figure(t)])
            frame += 1


def as_hands(shot: Shot, scene: Scene) -> Hands:
    """What a perfect finder would report."""
    stereo = len(scene.cameras) > 1
    hands = (Hand(i, figure.skeleton, stereo) for i, figure in enumerate(shot.figures, start=1))
    return Hands(shot.t, tuple(hands), scene)


def as_frame(shot: Shot, studio: Studio) -> Frame:
    """What the cameras would see."""
    return Frame(shot.t, studio.images(shot.figures), studio.rig)
