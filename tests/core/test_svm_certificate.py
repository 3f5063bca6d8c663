from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import make_moons

from core import svm
from core.errors import InputError
from tests.oracles import svm as oracle

X, CODES = make_moons(60, noise=0.3, random_state=1)
Y = 2.0 * CODES - 1
kernels = pytest.mark.parametrize("kernel", [None, svm.Kernel("polynomial"), svm.Kernel("rbf")])


def failures(dual):
    return {condition.name for condition in svm.certify(X, Y, dual).conditions if not condition.holds}


@kernels
def test_the_certificate_matches_the_definitions(kernel):
    dual = svm.solve_dual(X, Y, 2, kernel)
    proof, values = svm.certify(X, Y, dual), dual.decision_function(X)
    assert not failures(dual)
    assert proof.dual_objective == pytest.approx(oracle.dual_objective(X, Y, dual.alpha, kernel))
    assert proof.primal_objective == pytest.approx(oracle.libsvm_objective(X, Y, 2, kernel), rel=1e-5)
    assert proof.margins == pytest.approx(Y * values)
    assert proof.slack == pytest.approx(np.maximum(1 - Y * values, 0), abs=1e-9)
    assert proof.b_range == (dual.b, dual.b)
    assert proof.w_from_alpha == (None if kernel else pytest.approx((dual.alpha * Y) @ X))


@kernels
def test_roles_agree_with_alphas_and_margins(kernel):
    dual = svm.solve_dual(X, Y, 2, kernel)
    proof = svm.certify(X, Y, dual)
    expected = np.select(
        [dual.alpha == 0, dual.alpha < 2, dual.predict(X) == Y],
        ["outside", "on the margin", "inside"],
        "misclassified",
    )
    assert proof.roles.tolist() == expected.tolist()
    assert len(set(expected)) == 4
    assert proof.margins[expected == "on the margin"] == pytest.approx(1)


def test_each_condition_can_fail():
    dual = svm.solve_dual(X, Y, 2)
    one_more = dual.alpha.copy()
    one_more[dual.alpha.argmin()] = 1
    shifted = replace(dual.function, at_centre=dual.function.at_centre + 0.01)
    assert failures(replace(dual, alpha=one_more)) >= {"Stationarity in w", "Stationarity in b"}
    assert "Dual feasibility" in failures(replace(dual, alpha=2 * dual.alpha))
    assert failures(replace(dual, function=shifted)) == {
        "Primal feasibility",
        "Complementary slackness",
        "Zero duality gap",
    }


def test_kernel_alphas_are_judged_afresh():
    dual = svm.solve_dual(X, Y, 2, svm.Kernel("rbf"))
    assert "Zero duality gap" in failures(replace(dual, alpha=0.9 * dual.alpha))


def test_other_rows_are_refused():
    with pytest.raises(InputError, match=r"60 solved rows.*59 rows"):
        svm.certify(X[1:], Y[1:], svm.solve_dual(X, Y, 2))


@pytest.mark.parametrize("seed", range(60))
def test_uniqueness_and_the_choice_among_ties_on_a_grid(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 4, (8, 2)).astype(float), np.append([-1, 1], rng.choice([-1, 1], 6))
    c = [0.25, 1, 10][seed % 3]
    dual = svm.solve_dual(x, y, c)
    proof = svm.certify(x, y, dual)

    # The optimal alphas are those with the same w and the same sum.
    system = np.vstack([x.T * y, y, np.ones(8)])
    direction = rng.normal(size=8)
    ends = [
        linprog(d, A_eq=system, b_eq=system @ dual.alpha, bounds=(0, c)).x for d in (direction, -direction)
    ]
    assert proof.alpha_unique == np.allclose(*ends, atol=1e-6)
    assert all(dual.alpha @ dual.alpha <= end @ dual.alpha + 1e-6 for end in ends)
    assert svm.fit(x, y, c).pairs[0, 1].solution.support.tolist() == dual.support.tolist()

    def objective(b):
        return oracle.primal_objective(x @ dual.w + b, y, dual.w @ dual.w, c)

    low, high = proof.b_range
    assert dual.b == pytest.approx((low + high) / 2, abs=1e-9)
    assert [objective(low), objective(high)] == pytest.approx([dual.objective] * 2)
    assert min(objective(low - 1e-3), objective(high + 1e-3)) > dual.objective + 1e-5


@pytest.mark.parametrize(("name", "features"), [("rbf", 2), ("polynomial", 2), ("polynomial", 40)])
def test_equal_rows_share_their_alpha_under_a_kernel(name, features):
    x = np.eye(2, features)
    once, twice = (svm.solve_dual(x[rows], rows, kernel=svm.Kernel(name)) for rows in ([0, 1], [0, 1, 1]))
    assert twice.alpha == pytest.approx(once.alpha[[0, 1, 1]] / [1, 2, 2])
    assert svm.certify(x, [0, 1], once).alpha_unique
    assert not svm.certify(x[[0, 1, 1]], [0, 1, 1], twice).alpha_unique


def test_dependent_rows_are_noticed_through_a_kernel_matrix():
    square = np.pad([(0, 0), (0, 1), (2, 0), (2, 1)], [(0, 0), (0, 400)])
    dual = svm.solve_dual(square, [0, 0, 1, 1], kernel=svm.Kernel("polynomial", degree=1))
    assert not svm.certify(square, [0, 0, 1, 1], dual).alpha_unique
