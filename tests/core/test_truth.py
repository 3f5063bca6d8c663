"""The known answers, against large samples from the generators and against formulas written out here."""

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.spatial.distance import cdist
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier

from core import datasets, generators, polynomial, prepare, truth
from core.errors import InputError


def midpoints(low, high, count):
    return low + (high - low) * (np.arange(count) + 0.5) / count


def box(across, up):
    return np.add.outer(across, 1j * up).ravel()


HALF_TURN = np.exp(1j * midpoints(0, np.pi, 150))
ALONG = np.sqrt(midpoints(0.02, 1, 1000))
ARM = 2.5 * ALONG * np.exp(3j * np.pi * ALONG)
QUADRANT = box(midpoints(0.1, 1.5, 20), midpoints(0.1, 1.5, 20))
BAND = box(midpoints(-4, 4, 50), midpoints(0.7, 3, 25)) * (0.94 + 0.34j)
MEANS = np.random.RandomState(generators.MIXTURE_SEED).standard_normal((20, 2)) @ [1, 1j]
# Each class without its noise, as equally likely points x1 + i x2.
CLEAN = {
    "moons": {0: HALF_TURN, 1: 1 + 0.5j - HALF_TURN},
    "mixture": {0: 1 + MEANS[:10], 1: 1j + MEANS[10:]},
    "circles": {0: 1.5 * HALF_TURN**2, 1: 0.5 * HALF_TURN**2},
    "xor": {0: np.r_[QUADRANT, -QUADRANT], 1: 1j * np.r_[QUADRANT, -QUADRANT]},
    "spirals": {0: ARM, 1: -ARM},
    "blobs": {"A": [1j], "B": [-(0.75**0.5) - 0.5j], "C": [0.75**0.5 - 0.5j]},
    "row_of_three": {"A": [-1.6 - 0.9j], "B": [0], "C": [1.6 + 0.9j]},
    "separable": {-1: 5 + 5j - BAND, 1: 5 + 5j + BAND},
}
LARGE = 100_000


def sample(name, size, noise, seed):
    frame = datasets.load(name, size=size, noise=noise, seed=seed).to_numpy()
    return frame[:, :-1].astype(float), np.array(frame[:, -1].tolist())


def distances(name, x):
    return [cdist(x, np.c_[np.real(points), np.imag(points)]) for points in CLEAN[name].values()]


def assert_near_mean(value, losses):
    """Within 0.001, plus three standard errors of the sample's own mean."""
    assert value == pytest.approx(np.mean(losses), abs=0.001 + 3 * stats.sem(losses * 1.0))


def test_every_generated_set_has_a_truth_and_no_file_has():
    assert {name for name in datasets.DATASETS if truth.of(name)} == {*CLEAN, "sine"}
    assert {name for name, dataset in datasets.DATASETS.items() if dataset.generator} == {*CLEAN, "sine"}


@pytest.mark.parametrize("noise", [0.25, 0.6, 1.5])
@pytest.mark.parametrize("name", CLEAN)
def test_the_posterior_is_bayes_rule(name, noise):
    x, _ = sample(name, 300, noise, 1)
    density = np.array([np.exp(-0.5 * (d / noise) ** 2).mean(axis=1) for d in distances(name, x)]).T
    # The coarse lattices above limit the agreement for boxes.
    tolerance = 0.005 if name in ("xor", "separable") else 0.001
    expected = density / density.sum(axis=1, keepdims=True)
    assert truth.of(name, noise).posterior(x) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("noise", [0.15, 0.45, 1.5])
@pytest.mark.parametrize("name", CLEAN)
def test_errors_are_those_counted_on_a_large_sample(name, noise):
    known = truth.of(name, noise)
    x, y = sample(name, LARGE, noise, 2)
    assert_near_mean(known.bayes_error, known.predict(x) != y)
    for model in (KNeighborsClassifier(1), RidgeClassifier()):
        model.fit(*sample(name, 200, noise, 3))
        error = known.error(model.predict(known.points))
        assert_near_mean(error, model.predict(x) != y)
        assert error >= known.bayes_error


@pytest.mark.parametrize("noise", [0.3, 0.8, 1.5])
def test_bayes_errors_with_a_closed_form(noise):
    beyond_halfway = stats.norm.sf(np.hypot(1.6, 0.9) / 2 / noise)
    assert truth.of("row_of_three", noise).bayes_error == pytest.approx(4 / 3 * beyond_halfway, abs=0.001)
    flips = integrate.quad(stats.norm(scale=noise).sf, 0.1, 1.5)[0] / 1.4
    assert truth.of("xor", noise).bayes_error == pytest.approx(2 * flips * (1 - flips), abs=0.001)
    pair = truth.mixture({"b": [[0, 0]], "a": [[1, 0], [1, 0]]}, noise)
    assert pair.bayes_error == pytest.approx(stats.norm.sf(0.5 / noise), abs=0.001)
    assert pair.predict([[0.49, 3], [0.51, 3]]).tolist() == ["b", "a"]


@pytest.mark.parametrize("noise", [0, 1e-300, 0.001])
@pytest.mark.parametrize("name", CLEAN)
def test_without_noise_the_nearest_class_wins(name, noise):
    known = truth.of(name, noise)
    x, _ = sample(name, 500, 1.0, 4)
    nearest = np.array([d.min(axis=1) for d in distances(name, x)]).T
    clear = np.diff(np.sort(nearest))[:, 0] > 0.1
    assert clear.mean() > 0.6
    assert (known.predict(x) == np.array(list(CLEAN[name]))[nearest.argmin(axis=1)])[clear].all()
    assert known.bayes_error == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("name", CLEAN)
def test_the_true_error_without_noise(name):
    known, (x, y) = truth.of(name, 0), sample(name, LARGE, 0, 5)
    model = KNeighborsClassifier(1).fit(*sample(name, 12, 0.5, 6))
    assert_near_mean(known.error(model.predict(known.points)), model.predict(x) != y)


@pytest.mark.parametrize("name", CLEAN)
def test_classes_and_columns_are_those_of_the_table(name):
    frame, known = datasets.load(name), truth.of(name)
    classes = prepare.prepare(frame, "classification").classes
    assert (known.classes.tolist(), known.classes.dtype) == (classes.tolist(), classes.dtype)
    assert (known.predict(frame.iloc[:, ::-1]) == known.predict(frame[["x1", "x2"]].to_numpy())).all()


@pytest.mark.parametrize("noise", [0, 1.5])
@pytest.mark.parametrize("name", CLEAN)
def test_far_points_still_get_probabilities(name, noise):
    posterior = truth.of(name, noise).posterior([[1e3, 40], [-1e17, 3e16], [1.7e308, -1.7e308]])
    assert posterior.sum(axis=1) == pytest.approx(1)


def test_one_error_for_each_setting():
    known = truth.of("blobs")
    answers = [known.predict(known.points), np.full(len(known.points), "B")]
    assert known.error(answers) == pytest.approx([known.bayes_error, 2 / 3], abs=0.001)
    assert isinstance(known.error(answers[0]), float)


@pytest.mark.parametrize(
    ("name", "last_row"),
    [
        ("moons", [0.065, -0.012, 1]),
        ("circles", [0.338, 0.231, 1]),
        ("xor", [-0.97, -0.066, 1]),
        ("spirals", [0.848, 0.271, 1]),
        ("blobs", [-1.126, -0.392, "B"]),
        ("row_of_three", [-0.26, 0.108, "B"]),
        ("separable", [1.337, 4.545, 1]),
        ("sine", [0.13, 0.669]),
    ],
)
def test_a_seed_keeps_the_rows_that_it_gave_in_the_first_release(name, last_row):
    assert datasets.load(name, size=50, noise=0.3, seed=1).iloc[-1].tolist() == last_row


def test_the_mixture_opens_like_the_books():
    assert len(prepare.prepare(datasets.load("mixture"), "classification").train) == 200
    assert truth.of("mixture").bayes_error == pytest.approx(0.21, abs=0.02)


@pytest.mark.parametrize("noise", [0, 0.25, 1.5])
def test_the_sines_errors_are_those_of_a_large_sample(noise):
    known, (x, y) = truth.of("sine", noise), sample("sine", LARGE, noise, 7)
    assert_near_mean(known.bayes_error, (y - known.function(x[:, 0])) ** 2)
    for degree in (0, 3, 9):
        model = polynomial.fit(*sample("sine", 20, noise, 8), degree)
        assert_near_mean(known.error(model.predict(known.points)), (y - model.predict(x)) ** 2)


def test_the_sines_error_for_known_and_for_exploding_predictions():
    known = truth.of("sine", 0.5)
    constants = np.repeat([[0], [2], [1e200], [-np.inf], [np.nan]], len(known.points), axis=1)
    assert known.error(constants) == pytest.approx([0.75, 4.75, np.inf, np.inf, np.inf])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: truth.of("moon"), "must be one of"),
        (lambda: truth.of("moons", -0.1), "noise must be"),
        (lambda: truth.of("moons", np.nan), "noise must be"),
        (lambda: truth.of("moons", [0.1]), "noise must be"),
        (lambda: truth.of("moons").posterior([1, 2]), "as many features"),
        (lambda: truth.of("moons").error([0, 1]), "its shape is"),
        (lambda: truth.of("moons").error([[0, 1], [0]]), "differ in length"),
        (lambda: truth.of("blobs").error(np.zeros(truth.POINTS, int)), "must hold the labels"),
        (lambda: truth.of("sine").error(["a"] * 1001), "must hold numbers"),
        (lambda: truth.mixture({"a": [[0, 0]]}, 1), "at least two classes"),
        (lambda: truth.mixture({"a": [[0, 0]], "b": [[0, 0, 0]]}, 1), "means of class b"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_shared_points_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        truth.of("moons").points[0] = 0
