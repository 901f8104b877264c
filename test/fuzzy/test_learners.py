import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from bench.teaching import TABLES, artlib_models, table
from ispace.training.comparison import LEARNERS
from ispace_fuzzy.artmap import complement_coded, learn_boxes
from ispace_fuzzy.learners import FunctionalLink, Mlp, PotentialFunctions, Rbf, Sfam
from ispace_fuzzy.learners.links import gabor_step
from ispace_fuzzy.orderings import genetic_order, min_max_order

XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array(["same", "other", "other", "same"])
MOONS = make_moons(120, noise=0.15, random_state=0)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_works_in_scikit_learn_and_repeats_itself(name):
    x, y = make_blobs(90, 4, random_state=1)
    labels = np.array(["a", "b", "c"])[y]
    first, second = (cross_val_score(clone(LEARNERS[name]), x, labels, cv=3) for _ in range(2))
    assert first.tolist() == second.tolist()
    assert first.min() > 0.95


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", TABLES)
def test_sfam_agrees_with_artlib(data, name, seed):
    pytest.importorskip("artlib")
    x, y, test, _ = table(name, seed)
    theirs = artlib_models()["SimpleARTMAP"]().fit(complement_coded(x), y)
    ours = Sfam().fit(x, y)
    assert ours.boxes_[0].weights == pytest.approx(np.array(theirs.module_a.W))
    assert ours.predict(test).tolist() == theirs.predict(complement_coded(test)).tolist()


def test_match_tracking_keeps_a_box_from_swallowing_another_class():
    boxes = learn_boxes(np.array([[0.1], [0.5], [0.9], [0.2]]), np.array([0, 1, 0, 0]))
    assert np.hstack(boxes.corners) == pytest.approx(np.array([[0.1, 0.2], [0.5, 0.5], [0.9, 0.9]]))


def test_min_max_begins_with_distant_classes_and_goes_on_with_the_nearest():
    samples = np.array([[0.4], [0.0], [0.1], [0.9], [0.6], [0.75]])
    assert min_max_order(samples, np.array([0, 0, 0, 1, 1, 1])).tolist() == [1, 3, 2, 5, 4, 0]


def test_evolution_never_makes_the_order_worse_on_its_own_validation():
    x, y = make_moons(100, noise=0.35, random_state=0)
    x, scores = (x - x.min(axis=0)) / np.ptp(x, axis=0), []
    for generations in (0, 15):
        order = genetic_order(x, y, 0, np.random.default_rng(0), 10, generations)
        assert sorted(order) == list(range(100))
        scores.append(
            np.mean(
                learn_boxes(x[order[:70]], y[order[:70]]).classify(x[order[70:]]) == y[order[70:]]
            )
        )
    assert scores[1] >= scores[0]


def test_the_quadratic_link_is_polynomial_regression():
    reference = make_pipeline(PolynomialFeatures(2), LinearRegression()).fit(
        MOONS[0], 2 * MOONS[1] - 1
    )
    ours = FunctionalLink().fit(*MOONS)
    assert ours.errors_[0] == pytest.approx(
        np.mean((reference.predict(MOONS[0]) - 2 * MOONS[1] + 1) ** 2)
    )
    assert (ours.predict(MOONS[0]) == (reference.predict(MOONS[0]) > 0)).all()


def test_the_fourier_link_finds_a_square_waves_series():
    x = np.linspace(-1, 1, 2001)[:, None]
    weights = FunctionalLink("fourier", harmonics=3).fit(x, np.abs(x[:, 0]) < 0.5).weights_[:, 1]
    assert weights[5:] == pytest.approx([4 / np.pi, 0, -4 / (3 * np.pi)], abs=0.01)


def test_the_pca_link_keeps_only_the_main_direction():
    along, across = np.random.default_rng(0).normal(size=(2, 200))
    x, link = (
        np.column_stack([along + 0.1 * across, along - 0.1 * across]),
        FunctionalLink("pca", components=1),
    )
    assert link.fit(x, along > 0).score(x, along > 0) > 0.95
    assert link.fit(x, across > 0).score(x, across > 0) < 0.65


@pytest.mark.parametrize("trainer", ["lms", "hybrid"])
def test_iteration_reaches_the_least_squares_error(trainer):
    best = FunctionalLink().fit(*MOONS).errors_[0]
    assert FunctionalLink(trainer=trainer, rate=0.005, epochs=150).fit(*MOONS).errors_[
        -1
    ] == pytest.approx(best, rel=0.02)


def test_gabors_step_lands_on_the_minimum_and_skips_a_flat_weight():
    term, residuals = np.random.default_rng(0).normal(size=(2, 30))
    best = minimize_scalar(lambda step: ((residuals - step * term) ** 2).sum()).x
    assert gabor_step(term, residuals[:, None]) == pytest.approx([best], abs=1e-6)
    assert gabor_step(0 * term, residuals[:, None]).tolist() == [0]


@pytest.mark.parametrize(
    "model", [FunctionalLink(trainer="lms"), PotentialFunctions(), Rbf(), Mlp(), Sfam()]
)
def test_xor_is_solved(model):
    assert model.fit(*XOR).predict(XOR[0]).tolist() == XOR[1].tolist()


def test_potentials_end_with_a_clean_pass():
    model = PotentialFunctions(width=0.15).fit(*MOONS)
    assert model.converged_
    assert model.score(*MOONS) == 1
    assert len(model.centres_) < 60


def test_an_rbf_on_every_sample_interpolates():
    model = Rbf(distance=0, width=0.1).fit(*MOONS)
    bumps = np.exp(-model.gamma_ * cdist(model.centres_, model.centres_, "sqeuclidean"))
    assert (bumps @ model.weights_)[:, 1] == pytest.approx(2 * np.sort(MOONS[1]) - 1, abs=1e-3)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="order cannot be 'best'"):
        Sfam(order="best").fit(*XOR)
    with pytest.raises(ValueError, match="NaN"):
        Rbf().fit(XOR[0] * np.nan, XOR[1])
    with pytest.raises(ValueError, match="3 features, not 2"):
        Rbf().fit(*XOR).predict([[1, 2, 3]])
