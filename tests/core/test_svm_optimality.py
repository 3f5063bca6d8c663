"""The solvers on hard data, judged by the definitions and by LIBSVM."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, make_moons

from core import svm
from core.errors import NotSeparableError, SolveError
from core.svm import kernels
from core.svm.fast import kernel as fast_kernel
from tests.oracles import svm as oracle


def clouds(rows=80, features=3, apart=2.0, seed=0):
    x = np.random.default_rng(seed).normal(size=(rows, features))
    y = np.resize([-1.0, 1.0], rows)
    x[:, 0] += apart * y / 2
    return x, y


def hardships():
    x, y = clouds()
    cancer, benign = load_breast_cancer(return_X_y=True)
    return {
        "duplicate rows": (np.tile(x[:20], (4, 1)), y),
        "one point with both labels": (np.vstack([x[1], x[1:]]), y),
        "imbalance": (clouds(202)[0], np.where(np.arange(202) < 2, 1.0, -1.0)),
        "more features than rows": clouds(20, 100),
        "constant column": (np.column_stack([x, np.full(80, 7.3)]), y),
        "scale 1e-6": (x * 1e-6, y),
        "scale 1e6": (x * 1e6, y),
        "scales 1e-6 to 1e6": (x * [1, 1e-6, 1e6], y),
        "separable at scale 1e6": (clouds(apart=9)[0] * 1e6, y),
        "offset 1e9": (x + 1e9, y),
        "small integers": (np.round(x), y),
        "breast cancer": (cancer, 2.0 * benign - 1),
    }


HARDSHIPS = hardships()


def assert_optimal(x, y, dual):
    """Feasible alphas whose dual value meets the primal value prove each other optimal."""
    assert dual.alpha.min() >= 0
    assert dual.alpha.max() <= (dual.c or np.inf)
    assert abs(dual.alpha @ y) <= 1e-9 * dual.alpha.sum()
    values = dual.decision_function(x)
    if dual.c is None:
        assert (y * values).min() >= 1 - 1e-6
    primal = oracle.primal_objective(values, y, dual.margin**-2, dual.c or 0)
    support = dual.support
    assert oracle.dual_objective(x[support], y[support], dual.alpha[support], dual.kernel) == pytest.approx(
        primal, rel=1e-6, abs=0
    )
    assert dual.objective == pytest.approx(primal, rel=1e-6, abs=0)
    return primal


@pytest.mark.parametrize("c", [1e-3, 1, 1e6])
@pytest.mark.parametrize("name", HARDSHIPS)
def test_the_linear_svm_survives_each_hardship(name, c):
    x, y = HARDSHIPS[name]
    dual, primal = svm.solve_dual(x, y, c), svm.solve_primal(x, y, c)
    objective = assert_optimal(x, y, dual)
    assert objective <= oracle.libsvm_objective(x, y, c) * (1 + 1e-9)
    assert primal.objective == pytest.approx(objective, rel=1e-6, abs=0)
    assert svm.certify(x, y, dual).relative_gap <= 1e-6
    fast = svm.fit(x, y, c).pairs[0, 1].solution
    assert fast.support.tolist() == dual.support.tolist()
    for other in (primal, fast):
        assert other.decision_function(x) == pytest.approx(dual.decision_function(x), rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("c", [1e-3, 1, 1e6])
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (name, kind)
        for name in HARDSHIPS
        for kind in ("rbf", "polynomial")
        if (name, kind) != ("offset 1e9", "polynomial")
    ],
)
def test_kernels_survive_each_hardship(name, kind, c):
    x, y = HARDSHIPS[name]
    kernel = svm.Kernel(kind, gamma=svm.default_gamma(x))
    by_libsvm = oracle.libsvm_objective(x, y, c, kernel)
    for dual in (svm.solve_dual(x, y, c, kernel), svm.fit(x, y, c, kernel).pairs[0, 1].solution):
        assert assert_optimal(x, y, dual) <= by_libsvm * (1 + 1e-7)
        assert svm.certify(x, y, dual).relative_gap <= 1e-6


def test_a_cubic_kernel_at_an_offset_of_1e9_is_refused_rather_than_guessed():
    with pytest.raises(SolveError, match="Standardise"):
        svm.solve_dual(*HARDSHIPS["offset 1e9"], 1, svm.Kernel("polynomial"))


@pytest.mark.parametrize("rows", [200, 1500])
def test_a_hard_margin_beyond_float64_is_refused(rows):
    with pytest.raises(SolveError, match="soft margin"):
        svm.solve_dual(*clouds(rows, 1, apart=0), kernel=svm.Kernel("rbf"))


@pytest.mark.parametrize("features", [1, 2, 7])
def test_compiled_kernel_values_are_right_to_the_last_digits(features):
    x, kernel = clouds(600, features)[0] + 1e6, svm.Kernel("rbf", gamma=1.5)
    expected = oracle.kernel_matrix(kernel, x[:50], x).astype(float)
    # The exponent's own rounding is magnified by its size.
    error = np.abs(kernels.gram(kernel, x[:50], x) / expected - 1) / (1 - np.log(expected))
    assert error.max() < 1e-15
    assert kernels.weighted_sum(kernel, x, x[:50], np.arange(50.0)) == pytest.approx(
        np.arange(50) @ expected, rel=1e-13
    )


@pytest.mark.parametrize(("features", "c"), [(2, 100), (10, 100)])
def test_noisy_labels_are_solved_far_within_the_tolerance(features, c):
    x, y = clouds(500, features, apart=1)
    dual = svm.fit(x, y, c, svm.Kernel("rbf", gamma=1 / features)).pairs[0, 1].solution
    assert_optimal(x, y, dual)
    assert max(condition.residual for condition in svm.certify(x, y, dual).conditions) < 1e-10


@pytest.mark.parametrize("kernel", [svm.Kernel("rbf", gamma=5), svm.Kernel("polynomial", degree=5)])
def test_a_kernel_allows_a_hard_margin_on_curved_classes(kernel):
    x, y = make_moons(100, noise=0.15, random_state=0)
    assert_optimal(x, 2.0 * y - 1, svm.solve_dual(x, y, kernel=kernel))
    assert_optimal(x, 2.0 * y - 1, svm.fit(x, y, kernel=kernel).pairs[0, 1].solution)


@pytest.mark.parametrize("features", [2, 30])
@pytest.mark.parametrize(
    "kernel", [None, svm.Kernel("rbf", gamma=0.1), svm.Kernel("polynomial", gamma=0.1, coef0=2)]
)
def test_new_points_get_the_values_that_libsvm_gives(kernel, features):
    x, y = clouds(features=features)
    dual, model = svm.solve_dual(x, y, 1, kernel), oracle.libsvm(x, y, 1, kernel)
    new = clouds(features=features, seed=1)[0]
    assert dual.support.tolist() == sorted(model.support_)
    assert dual.b == pytest.approx(model.intercept_[0], abs=1e-4)
    assert dual.decision_function(new) == pytest.approx(model.decision_function(new), abs=1e-4)


@pytest.mark.parametrize(("c", "apart", "scale"), [(None, 10, 1), (1, 2, 1), (1e6, 10, 1e6), (1e3, 0, 1)])
def test_working_sets_reach_the_optimum_of_all_rows(c, apart, scale):
    x, y = clouds(30_000, apart=apart)
    assert_optimal(x * scale, y, svm.solve_dual(x * scale, y, c))


def test_one_far_outlier_does_not_disturb_the_rest():
    x, y = clouds()
    x[3] *= -1e7
    assert_optimal(x, y, svm.solve_dual(x, y, 1))


@pytest.mark.parametrize(
    ("c", "gamma", "max_free"), [(1e-3, 0.3, 3000), (2, 0.3, 3000), (2, 30, 3000), (2, 30, 300)]
)
def test_blocks_agree_with_the_whole_kernel_matrix(monkeypatch, c, gamma, max_free):
    x, y = clouds(700)
    kernel = svm.Kernel("rbf", gamma=gamma)
    whole = svm.fit(x, y, c, kernel).pairs[0, 1].solution
    monkeypatch.setattr(fast_kernel, "WHOLE_ROWS", 0)
    monkeypatch.setattr(fast_kernel, "MAX_FREE", max_free)
    blocks = svm.fit(x, y, c, kernel).pairs[0, 1].solution
    assert_optimal(x, y, blocks)
    assert blocks.decision_function(x) == pytest.approx(whole.decision_function(x), abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_many_rows_with_no_free_support_vector_get_the_middle_b(monkeypatch, seed):
    monkeypatch.setattr(fast_kernel, "WHOLE_ROWS", 0)
    x, y = clouds(1600, seed=seed)
    kernel = svm.Kernel("rbf", gamma=0.3)
    expected = oracle.libsvm(x, y, 1e-3, kernel).intercept_[0]
    assert svm.solve_dual(x, y, 1e-3, kernel).b == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("rows", "features"), [(30, 1), (40, 2), (200, 6), (30_000, 3)])
def test_the_overlap_is_a_point_in_both_hulls(rows, features):
    x, y = clouds(rows, features, apart=1)
    x *= np.logspace(-5, 5, features)
    with pytest.raises(NotSeparableError) as info:
        svm.solve_dual(x, y)
    overlap = info.value.overlap
    assert len(overlap.rows) <= features + 2
    assert overlap.weights.min() > 0
    for sign in (-1, 1):
        weights = overlap.weights * (y[overlap.rows] == sign)
        assert weights.sum() == pytest.approx(1)
        assert weights @ x[overlap.rows] == pytest.approx(overlap.point, rel=1e-9)


def test_a_hair_between_the_classes_is_enough():
    assert svm.solve_dual([0, 1, 1 + 1e-7, 2], [0, 0, 1, 1]).margin == pytest.approx(5e-8)


def test_threads_do_not_disturb_each_other():
    problems = [clouds(seed=seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda problem: svm.solve_dual(*problem, 1).objective, problems))
    assert together == pytest.approx([svm.solve_dual(*problem, 1).objective for problem in problems])


@pytest.mark.parametrize("seed", range(20))
def test_heavy_tails_under_a_large_c(seed):
    x, y = clouds(200, 2, seed=seed)
    x += np.random.default_rng(seed).standard_cauchy(x.shape)
    assert_optimal(x, y, svm.fit(x, y, 1e6).pairs[0, 1].solution)


@pytest.mark.parametrize("whole_rows", [0, 2000])
def test_a_rare_class_that_leaves_a_kernel_nothing_to_learn(monkeypatch, whole_rows):
    monkeypatch.setattr(fast_kernel, "WHOLE_ROWS", whole_rows)
    x = np.random.default_rng(3).normal(size=(2000, 1))
    y = np.where(np.arange(2000) < 20, 1.0, -1.0)
    assert_optimal(x, y, svm.solve_dual(x, y, 1, svm.Kernel("rbf")))
