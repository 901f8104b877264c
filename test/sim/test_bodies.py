"""A few trials of `bench.bodies`, from pixels."""

import pytest

from bench import bodies
from ispace.sim.poses import BUILT_IN


@pytest.mark.slow
def test_a_person_is_read_at_four_metres():
    seeds = range(2 * len(BUILT_IN))
    outcomes = [bodies.naming(bodies.CONDITIONS["distance 4 m"], seed) for seed in seeds]
    assert outcomes.count("right") >= len(seeds) - 1, outcomes


@pytest.mark.slow
@pytest.mark.parametrize("cause", [bodies.OPEN_HAND, bodies.ONE_CAMERA, bodies.GLOVED_ARMS_UP])
def test_a_driving_robot_stops_in_time(cause):
    seconds = bodies.reaction(cause, seed=0)
    assert seconds is not None
    assert seconds <= bodies.TARGETS[cause]
