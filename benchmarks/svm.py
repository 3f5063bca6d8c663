"""The SVM beside LIBSVM, scikit-learn-intelex, LIBLINEAR and plain cvxpy."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

import cvxpy as cp
import numpy as np
from sklearn.datasets import make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC
from sklearnex.svm import SVC as IntelSVC

from core import svm
from core.inputs import Floats

from .harness import Case

Data = tuple[Floats, Floats]
HARD = 1e8  # LIBSVM's C for a hard margin
STEPS = np.logspace(-3, 3, 13)


def separable(rows: int, features: int) -> Data:
    """A Gaussian cloud, cut by a random plane and pulled 0.2 apart."""
    rng = np.random.default_rng(0)
    x, normal = rng.normal(size=(rows, features)), rng.normal(size=features)
    normal /= np.linalg.norm(normal)
    y = np.sign(x @ normal)
    return x + 0.1 * np.outer(y, normal), y


def overlapping(rows: int, features: int) -> Data:
    """Two Gaussian clouds whose centres are 2 apart."""
    rng = np.random.default_rng(1)
    y = rng.choice([-1.0, 1.0], rows)
    return rng.normal(size=(rows, features)) + y[:, None] / np.sqrt(features), y


def noisy(rows: int, features: int) -> Data:
    """A Gaussian cloud, cut by a wave, with 15% of the labels flipped."""
    rng = np.random.default_rng(3)
    x = rng.normal(size=(rows, features))
    y = np.sign(x[:, 0] + np.sin(2 * x[:, 1]))
    return x, np.where(rng.random(rows) < 0.15, -y, y)


def moons(rows: int) -> Data:
    x, y = make_moons(rows, noise=0.25, random_state=0)
    return x, 2.0 * y - 1


def size(x: Floats) -> str:
    return f"{x.shape[0]:,} x {x.shape[1]}"


def svc(c: float, kernel: svm.Kernel | None) -> SVC:
    if kernel is None:
        return SVC(C=c, kernel="linear", break_ties=True)
    name = "rbf" if kernel.name == "rbf" else "poly"
    return SVC(
        C=c, kernel=name, gamma=kernel.gamma, degree=kernel.degree, coef0=kernel.coef0, break_ties=True
    )


def same_w(ours: svm.Solution, theirs: Floats) -> None:
    np.testing.assert_allclose(np.asarray(ours.w), theirs, atol=0.01 * np.abs(theirs).max())


def hard_margin(x: Floats, y: Floats) -> Case:
    def plain_primal() -> Any:
        w, b = cp.Variable(x.shape[1]), cp.Variable()
        constraint = cp.multiply(y, x @ w + b) >= 1  # its multipliers are the alphas
        cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [constraint]).solve(cp.CLARABEL)
        return w.value

    peers = {"LIBSVM": lambda: svc(HARD, None).fit(x, y).coef_[0], "cvxpy primal": plain_primal}
    return Case("hard-margin SVM with alphas", size(x), lambda: svm.solve_dual(x, y), peers, same_w, 10)


def soft_margin(x: Floats, y: Floats, job: str, target: float) -> Case:
    def objective(model: LinearSVC) -> float:
        w = model.coef_[0]
        return w @ w / 2 + np.maximum(1 - y * model.decision_function(x), 0).sum()

    def liblinear(tolerance: float) -> LinearSVC:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return LinearSVC(loss="hinge", tol=tolerance, max_iter=100_000, random_state=0).fit(x, y)

    @cache
    def loosest() -> float:
        """The cheapest tolerance that brings LIBLINEAR within 1e-4 of the optimum."""
        goal = svm.solve_dual(x, y, 1.0).objective * (1 + 1e-4)
        return next(tol for tol in (1, 0.5, 0.3, 0.1, 0.03, 0.01, 1e-3) if objective(liblinear(tol)) <= goal)

    def ours() -> svm.DualSolution:
        loosest()  # the search falls in the harness's untimed first call
        return svm.solve_dual(x, y, 1.0)

    def check(solution: svm.DualSolution, model: LinearSVC) -> None:
        np.testing.assert_allclose(objective(model), solution.objective, rtol=1e-4)

    return Case(job, size(x), ours, {"LIBLINEAR": lambda: liblinear(loosest())}, check, target)


def sheet_recipe(x: Floats, y: Floats) -> Case:
    def recipe() -> Floats:
        rows = y[:, None] * x
        alpha = cp.Variable(len(y))
        form = cp.quad_form(alpha, rows @ rows.T + 1e-13 * np.eye(len(y)))
        cp.Problem(cp.Maximize(cp.sum(alpha) - form / 2), [alpha >= 0, y @ alpha == 0]).solve(cp.CLARABEL)
        return np.asarray(alpha.value) @ rows

    return Case("SVM dual", size(x), lambda: svm.solve_dual(x, y), {"quad_form recipe": recipe}, same_w, 100)


def with_surface(x: Floats, y: Floats, kernel: svm.Kernel) -> Case:
    xs, ys = (np.linspace(column.min(), column.max(), 200) for column in x.T)
    nodes = np.column_stack([np.tile(xs, 200), np.repeat(ys, 200)])
    return Case(
        f"{kernel.name} SVM and its 200 x 200 surface",
        size(x),
        lambda: svm.fit(x, y, 1.0, kernel).pairs[0, 1].solution.surface(xs, ys),
        {"LIBSVM": lambda: svc(1.0, kernel).fit(x, y).decision_function(nodes).reshape(200, 200)},
        lambda ours, theirs: np.testing.assert_allclose(ours, theirs, atol=0.02, rtol=0.02),
        2,
    )


def noisy_fits(x: Floats, y: Floats, c: float) -> Iterator[Case]:
    """Both peers stop at a tolerance of 1e-3, and scikit-learn-intelex uses every core."""
    gamma = 1 / x.shape[1]

    def check(machine: svm.Machine, model: Any) -> None:
        np.testing.assert_allclose(
            machine.decision_function(x[:300]), model.decision_function(x[:300]), atol=0.05
        )

    def fit(model: Any) -> Any:
        return model(C=c, gamma=gamma).fit(x, y)

    ours = partial(svm.fit, x, y, c, svm.Kernel("rbf", gamma=gamma))
    for name, model, target in ("LIBSVM", SVC, 2), ("scikit-learn-intelex", IntelSVC, 1):
        yield Case(
            f"rbf SVM, noisy labels, C = {c:g}", size(x), ours, {name: partial(fit, model)}, check, target
        )


def swept(job: str, x: Floats, y: Floats, settings: list[tuple[float, svm.Kernel | None]]) -> Case:
    """Fit every setting and predict the training rows, as an error curve does."""

    def ours() -> list[tuple[svm.Machine, Any]]:
        return [(m, m.predict(x)) for m in svm.sweep(x, y, settings) if isinstance(m, svm.Machine)]

    def libsvm() -> list[Any]:
        return [svc(*setting).fit(x, y).predict(x) for setting in settings]

    def check(results: list[tuple[svm.Machine, Any]], theirs: list[Any]) -> None:
        """LIBSVM stops at a tolerance of 1e-3, so rows beside a boundary may differ."""
        for (machine, labels), expected in zip(results, theirs, strict=True):
            values = [pair.solution.decision_function(x) for pair in machine.pairs.values()]
            clear = np.abs(values).min(axis=0) > 0.05
            np.testing.assert_array_equal(labels[clear], expected[clear])

    return Case(job, size(x), ours, {"LIBSVM": libsvm}, check, 2)


def cases() -> Iterator[Case]:
    for features in (2, 10):
        yield hard_margin(*separable(100_000, features))
    for rows in (20_000, 100_000):
        yield soft_margin(*overlapping(rows, 10), "soft-margin linear SVM with alphas", 2)
    x, y = separable(500, 2)
    by_cvxpy = sheet_recipe(x, y)
    yield by_cvxpy
    yield replace(
        by_cvxpy,
        job="SVM dual by `svm.fit`, without cvxpy",
        ours=lambda: svm.fit(x, y).pairs[0, 1].solution,
        target=None,
    )
    for rows in (1000, 5000):
        yield with_surface(*moons(rows), svm.Kernel("rbf"))
    for rows, features, c in product((300, 1000, 3000, 8000), (2, 10), (1.0, 100.0)):
        yield from noisy_fits(*noisy(rows, features), c)


def wide_cases() -> Iterator[Case]:
    rbf, cubic = svm.Kernel("rbf"), svm.Kernel("polynomial")
    for name, kernel in (("linear", None), ("rbf", rbf), ("polynomial", cubic)):
        yield swept(f"{name} SVM, one fit", *moons(100), [(1.0, kernel)])
        for rows in (30, 500):
            yield swept(f"{name} SVM, 13 values of C", *moons(rows), [(c, kernel) for c in STEPS])
    for rows in (30, 500):
        gammas = [svm.Kernel("rbf", gamma=gamma) for gamma in STEPS]
        yield swept("rbf SVM, 13 values of gamma", *moons(rows), [(1.0, kernel) for kernel in gammas])
    for name, kernel in (("linear", None), ("rbf", svm.Kernel("rbf", gamma=1 / 6))):
        yield swept(f"{name} SVM, 7 values of C", *overlapping(1200, 6), [(c, kernel) for c in STEPS[::2]])
    yield with_surface(*moons(1000), cubic)

    for rows, classes in ((150, 3), (5000, 10)):
        x, y = make_blobs(rows, 4, centers=classes, cluster_std=3, random_state=0)
        for name, kernel in (("linear", None), ("rbf", svm.Kernel("rbf", gamma=svm.default_gamma(x)))):
            yield swept(f"{name} SVM, {classes} classes", x, y, [(1.0, kernel)])
    for rows, features in ((20_000, 2), (5000, 20), (2000, 200)):
        kernel = svm.Kernel("rbf", gamma=1 / features)
        yield swept("rbf SVM, one fit", *overlapping(rows, features), [(1.0, kernel)])
    yield swept("linear SVM, more features than rows", *overlapping(200, 5000), [(1.0, None)])

    x, y = overlapping(4000, 4)
    rng = np.random.default_rng(2)
    awkward = {
        "clustered": x[rng.integers(0, 20, len(x))] * 3 + 0.1 * x,
        "heavy-tailed": x + rng.standard_t(2, x.shape),
        "identical rows": np.ones_like(x),
        "small integers": np.round(x),
        "one outlier": np.vstack([x[:-1], 1000 * x[-1]]),
        "large offset": x + 100,  # at 1,000 LIBSVM, with its float32 kernel, gets rows wrong
    }
    for shape, points in awkward.items():
        for name, kernel in (("linear", None), ("rbf", svm.Kernel("rbf", gamma=0.25))):
            yield swept(f"{name} SVM, {shape}", points, y, [(1.0, kernel)])
