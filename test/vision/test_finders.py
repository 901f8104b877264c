from dataclasses import replace

import numpy as np
import pytest
from support.cli import ispace

from bench import conditions, stereo
from ispace.sim.actor import Actor
from ispace.sim.figure import Person, turned
from ispace.sim.performance import Cue, as_frame, perform
from ispace.sim.studio import Studio, stereo_rig
from ispace.vision import Vision
from ispace_hand.points import length
from ispace_vision.tracking.rig_check import KNOCKED, MIS_SCALED, SWAPPED

RIG = stereo_rig(baseline=0.15)
FINDERS = ("learned", "contour")


def film(cues, person=None, place=(0.07, 0.07, 0.8), rig=RIG):
    shots = list(perform(Actor(person or Person(), np.array(place)), cues, 15))
    studio = Studio(rig, plain=True)
    return shots, [as_frame(shot, studio) for shot in shots]


def seen(frames, finder="learned"):
    vision = Vision(finder)
    return [vision(frame) for frame in frames]


def test_the_real_narrow_pair_is_within_8_mm(data):
    assert stereo.narrow_error() <= 0.008


def test_bones_stay_steady_on_the_real_clip(data):
    assert stereo.bone_variation(stereo.raised_postures(stereo.clips.desk())) <= 0.05


def test_skin_is_found_in_the_real_photos(data):
    assert stereo.skin_f1() >= 0.9


@pytest.mark.parametrize(("baseline", "meeting_at"), [(0.05, np.inf), (0.92, 0.8)])
def test_fusion_holds_from_5_cm_to_70_degrees(baseline, meeting_at):
    shots, frames = film(
        [Cue("open_hand")], place=(0, 0.07, 0.8), rig=stereo_rig((640, 480), baseline, meeting_at)
    )
    (hand,) = seen(frames)[-1].hands
    truth = shots[-1].figures[0].skeleton
    assert hand.measured
    assert length(hand.centre - truth[[0, 4, 7, 10, 13]].mean(axis=0)) < 0.04
    assert (
        length(hand.skeleton - hand.skeleton.mean(axis=0) - truth + truth.mean(axis=0)).mean()
        < 0.012
    )


def test_a_hand_carries_on_briefly_when_one_view_is_blocked():
    shots, frames = film([Cue("victory", 3)], Person(palm=0.075))
    covered = lambda frame: replace(frame, images=(frame.images[0], 0 * frame.images[1]))  # noqa: E731
    hands = [
        each.hands[0] for each in seen([covered(f) if 1 < f.t < 2 else f for f in frames])[10:]
    ]
    assert len({hand.id for hand in hands}) == 1
    assert [hands[frame - 10].measured for frame in (20, 28, 45)] == [True, False, True]
    assert length(hands[10].skeleton - shots[20].figures[0].skeleton).mean() < 0.04


@pytest.mark.parametrize("at", [9, 10])
def test_a_hand_that_jumps_is_found_at_once_under_a_new_id(at):
    here, there = (film([Cue("victory", 1)], place=(x, 0.07, 0.8))[1] for x in (0, 0.2))
    (before,), (after,) = (each.hands for each in seen([*here[:at], there[at]])[-2:])
    assert after.id != before.id
    assert after.centre[0] - before.centre[0] == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("finder", FINDERS)
def test_two_hands_keep_their_ids_and_depths(finder):
    near, far = (Actor(Person(), np.array(place)) for place in ((-0.1, 0.1, 0.8), (0.3, 0.1, 1.1)))
    cues = [Cue("victory"), Cue("open_hand"), Cue("point")]
    shots = zip(perform(near, cues, 15), perform(far, cues[::-1], 15), strict=True)
    studio = Studio(RIG, plain=True)
    frames = seen(
        [as_frame(replace(a, figures=a.figures + b.figures), studio) for a, b in shots], finder
    )
    depths = {}
    for hand in (hand for frame in frames[8:] for hand in frame.hands):
        depths.setdefault(hand.id, []).append(hand.centre[2])
    assert sorted(map(np.median, depths.values())) == pytest.approx([0.8, 1.1], abs=0.05)
    assert all(np.ptp(each) < 0.25 for each in depths.values())


def knocked(frame):
    left, right = frame.rig.cameras
    return replace(frame.rig, cameras=(left, replace(right, rotation=turned(tilt=5))))


@pytest.mark.parametrize("finder", FINDERS)
@pytest.mark.parametrize(
    "fault", [SWAPPED, KNOCKED, MIS_SCALED], ids=["swapped", "knocked", "poster"]
)
def test_views_that_cannot_be_one_hand_give_no_hand_and_a_reason(finder, fault):
    poster = {"person": Person(palm=0.27), "place": (0.07, 0.2, 2.4)} if fault == MIS_SCALED else {}
    _, frames = film([Cue("open_hand", 2)], **poster)
    rig = knocked(frames[0]) if fault == KNOCKED else RIG
    results = seen(
        [replace(f, rig=rig, images=f.images[:: -1 if fault == SWAPPED else 1]) for f in frames],
        finder,
    )
    assert not any(hand.measured for result in results for hand in result.hands)
    assert (results[-1].hands, results[-1].fault) == ((), fault)


def test_replay_refuses_swapped_cameras(data):
    folder = data / "stereo_narrow"
    done = ispace(
        "replay",
        folder / "right.png",
        folder / "left.png",
        "--calibration",
        folder / "calibration",
        code=2,
    )
    assert '"points": null' in done.stdout
    assert "swapped" in done.stderr


def test_a_small_distant_hand_is_found():
    assert conditions.accuracy(conditions.CONDITIONS["distance 3 m, 720p"], 12) > 0.8


@pytest.mark.parametrize("tone", range(1, 11))
def test_contour_finds_every_skin_tone_and_marks_what_it_inferred(pipeline, tone):
    shots, frames = film([Cue("victory", 0.3)], Person(tone=tone))
    (posture,) = pipeline.name(seen(frames, "contour")[-1]).postures
    assert (posture.name, posture.hand.measured) == ("victory", True)
    assert [point for point in range(15) if not posture.hand.inferred[point]] == [5, 8]
    assert length(posture.hand.points - shots[-1].figures[0].skeleton[1:])[[5, 8]].max() < 0.03


def test_contour_downloads_nothing(data, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    lines = ispace("identify", "--finder", "contour", data / "photos/digits").stdout.splitlines()
    known = [line.split("\t") for line in lines if "/none/" not in line]
    assert np.mean([f"/{posture}/" in path for path, posture, _ in known]) >= 0.9
    assert not list(tmp_path.iterdir())


def test_two_hands_that_are_each_outside_one_camera_are_no_fault():
    rig, cues = stereo_rig(baseline=0.5), [Cue("open_hand", 2)]
    first, second = (
        perform(Actor(Person(), np.array(at)), cues, 15)
        for at in ((-0.2, -0.05, 0.8), (0.7, 0.2, 0.8))
    )
    shots = [replace(a, figures=a.figures + b.figures) for a, b in zip(first, second, strict=True)]
    last = seen([as_frame(shot, Studio(rig, plain=True, seed=i)) for i, shot in enumerate(shots)])[
        -1
    ]
    assert ([hand.measured for hand in last.hands], last.fault) == ([False, False], "")
