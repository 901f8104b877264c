"""The published safety figures, by the code in bench/ that measures them."""

import pytest

from bench import reactions, runs, tracks


@pytest.mark.parametrize(
    ("step", "recall"), [pytest.param(1, 0.88, marks=pytest.mark.slow), (5, 0.80)]
)
def test_real_tracks_never_arm_and_their_movements_are_found(data, step, recall):
    found, shown, false, armings, minutes = tracks.score_movements(list(tracks.tracks()), step)
    assert armings == 0
    assert found.total() >= recall * shown.total()
    assert false.total() < minutes


@pytest.mark.slow
def test_real_stretches_spliced_together_arm_and_drive(data):
    assert tracks.spliced_successes().all(axis=1).mean() >= 0.95


@pytest.mark.slow
def test_real_bystanders_never_arm(data):
    armed, frames = reactions.bystander_armings()
    assert armed == 0
    assert frames > 2000


@pytest.mark.slow
def test_simulated_runs_take_the_intended_gestures_and_no_others():
    counts = runs.totals(200)
    assert counts["taken"] >= 0.99 * counts["intended"] > 1000
    assert counts["other motion"] == 0


@pytest.mark.parametrize(
    ("cause", "limit"), list(zip(reactions.CAUSES, (0.1, 0.25, 0.4), strict=True))
)
@pytest.mark.parametrize("precision", ["auto", "f32"])
def test_from_pixels_the_command_is_soon_zero(cause, limit, precision):
    trials = [reactions.reaction(cause, seed, precision=precision) for seed in range(4)]
    times = [t for t in trials if t is not None]
    assert len(times) >= 3
    assert max(times) <= limit  # on the frames' stamps, so no machine's speed matters
