import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from ispace.sim.poses import any_angles, posture_angles
from ispace.sim.samples import skeletons_of
from ispace_hand.frame import in_hand_frame
from ispace_hand.joints import Build, landmarks
from ispace_hand.pointing import floor_hit

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.booleans())
def test_a_hand_looks_the_same_moved_turned_scaled_and_mirrored(seed, mirrored):
    rng = np.random.default_rng(seed)
    skeleton = skeletons_of([any_angles(rng)], rng)[0]
    turn = Rotation.from_quat(rng.normal(size=4)).as_matrix()
    other = skeleton * [-1 if mirrored else 1, 1, 1] @ turn * rng.uniform(0.5, 2) + rng.normal(
        size=3
    )
    assert in_hand_frame(other) == pytest.approx(in_hand_frame(skeleton), abs=1e-6)


def test_a_collapsed_hand_gives_numbers():
    assert np.isfinite(in_hand_frame(np.ones((16, 3)))).all()


@given(seeds)
def test_bending_keeps_every_bone_its_length(seed):
    rng = np.random.default_rng(seed)
    build = Build.random(rng)
    chains = landmarks(any_angles(rng), build)[1:].reshape(5, 4, 3)
    assert np.linalg.norm(np.diff(chains, axis=1), axis=2) == pytest.approx(build.bones)


def test_a_fist_folds_toward_the_palm():
    tips = landmarks(posture_angles("fist"), Build())[8::4]
    assert (tips[:, 1] < 0.9).all()
    assert (tips[:, 2] > 0).all()


def test_a_ray_meets_the_floor_only_downward():
    origin = np.array([1.0, 2.0, 1.5])
    assert floor_hit(origin, np.array([0.8, 0, -0.6])) == pytest.approx([3, 2])
    assert floor_hit(origin, np.array([1.0, 0, 0])) is None
