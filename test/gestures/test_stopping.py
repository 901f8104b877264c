"""Which hands stop the robot."""

from dataclasses import replace

import numpy as np
import pytest
from support.acting import ARM, GO_TO, acted, actor, decided, with_other

from bench import stops
from ispace.pipeline import Pipeline
from ispace.profile import Profile
from ispace.sim.performance import Cue
from ispace.sim.poses import BUILT_IN
from ispace_fuzzy.modeller import Modeller
from ispace_fuzzy.weights import encode
from ispace_gestures.engagement import State


@pytest.mark.parametrize("name", stops.RAISINGS)
def test_a_raised_hand_stops_however_it_is_held_or_seen(name):
    seen = [stops.sees(stops.RAISINGS[name], seed, pixels=False) for seed in range(20)]
    assert sum(seen) >= 18


@pytest.mark.parametrize("posture", [*BUILT_IN[1:], "rock", "call"])
def test_no_other_raised_posture_stops(posture):
    raising = stops.Raising(posture)
    assert not any(stops.sees(raising, seed, pixels=False) for seed in range(10))


def test_a_real_hand_stops_edge_on(data):
    assert np.mean(stops.stops_in_video(data / "webcam/a/open_hand_edge_on.mp4")) >= 0.95


def test_real_hands_stop_with_the_thumb_tucked_in(data):
    assert all(stops.stops_in_photos(sorted(data.glob("photos/hagrid/none/four*"))[:10]))


@pytest.mark.parametrize("lowered", [[], [Cue(None, 2)]])
@pytest.mark.parametrize(("lean", "stopped"), [(60, True), (90, True), (120, True), (170, False)])
def test_on_the_way_to_a_goal_an_open_hand_stops_unless_it_hangs(pipeline, lowered, lean, stopped):
    opened = [Cue(actor().pose(posture, lean)) for posture in ("fist", "open_hand")]
    decisions = decided(pipeline, acted([*ARM, *GO_TO, *lowered, *opened]))
    assert decisions[-35].state is State.NAVIGATING
    assert decisions[-1].armed != stopped


def test_a_bystanders_level_hand_does_not_stop_the_driver(pipeline):
    level = [Cue(actor().pose("open_hand", 90), 2)]
    frames = with_other(acted([*ARM, Cue("point", 2)]), level, since=3)
    assert decided(pipeline, frames)[-1].velocity == (0.2, 0)


@pytest.mark.parametrize("source", ["the profile", "a message"])
def test_no_weights_can_weaken_stop(tmp_path, source):
    profile = Profile(tmp_path)
    shipped = profile.network()
    blind = replace(
        shipped, output_centre=0 * shipped.output_centre, output_spread=0 * shipped.output_spread
    )
    if source == "the profile":
        profile.weights_file.write_bytes(encode(blind))
    pipeline = Pipeline(profile)
    if source == "a message":
        pipeline.modeller = Modeller(blind)
    frame = acted([Cue("open_hand")])[0]
    posture = pipeline.name(frame).postures[0]
    assert posture.name != "open_hand"
    assert posture.stop_degree > 0.9
    assert pipeline(frame).gesture == "stop"
