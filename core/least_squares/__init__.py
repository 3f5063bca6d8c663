"""Linear regression, and least squares for K classes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .. import metrics, progress
from ..curves import Curve
from ..equations import Rounded
from ..errors import InputError, SolveError
from ..factorisation import TargetUnits, overflow_as_inf
from ..inputs import (
    Floats,
    Ints,
    Labels,
    as_count,
    as_labels,
    as_matrix,
    as_test_rows,
    as_vector,
    encode_classes,
)
from . import equation, monomials
from .linear_system import Solution, System

MAX_DEGREE = 10
MAX_CLASSES = 1_000
# Scores sum to 1 over the classes, so an absolute tolerance suits data in any units.
SCORE_TIE = 1e-9
_MAX_TERMS = 300
_MAX_OPERATIONS = 5e9


@dataclass(frozen=True)
class Regression:
    """y = w'x + b. `rank` counts the column of ones; below len(w) + 1, w is the shortest that fits."""

    w: Floats
    b: float
    rank: int
    _solution: Solution = field(repr=False)
    _units: TargetUnits = field(repr=False)
    _y_range: Floats = field(repr=False)

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Floats:
        return self._units.restore(self._solution.predict(as_matrix(x, features=len(self.w)))[:, 0])

    @np.errstate(all="ignore")
    def equation(self, x_train: ArrayLike) -> Rounded:
        """b and then w as they should be printed, to give the fit over the range of `x_train`."""
        x = as_matrix(x_train, "x_train", features=len(self.w))
        return equation.of(self._solution, self._units, x, self.predict(x), self._y_range, fewest_digits=4)


@dataclass(frozen=True)
class Classifier:
    """W~ = `weights`, (terms, classes) with the bias row first, minimises J = |X~ W~ - T|^2 / 2."""

    weights: Floats
    classes: Labels
    rank: int
    objective: float
    _solution: Solution = field(repr=False)

    @property
    def degree(self) -> int:
        return self._solution.basis.monomials.degree

    @np.errstate(all="ignore")
    def scores(self, x: ArrayLike) -> Floats:
        """X~ W~, (rows, classes), computed on centred features so that offsets cost no digits."""
        return self._solution.predict(self._rows(x))

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Labels:
        """The class with the largest score; of classes level to `SCORE_TIE`, the one that sorts first."""
        return self.classes[_predict_codes(self._solution, self._rows(x))]

    @np.errstate(all="ignore")
    def design(self, x: ArrayLike) -> Floats:
        """X~, (rows, terms), in x's own units."""
        return overflow_as_inf(self._solution.basis.monomials.at(self._rows(x)))

    def targets(self, y: ArrayLike) -> Floats:
        """T, (rows, classes): one-hot rows, and zeros for a label that training never saw."""
        return (as_labels(y)[:, None] == self.classes).astype(float)

    def term_names(self, feature_names: Sequence[str]) -> list[str]:
        """A name for each row of `weights`: 1, a, b, a², a·b, b², ..."""
        terms = self._solution.basis.monomials
        if len(feature_names) != terms.features:
            raise InputError(
                f"There must be one name per feature ({terms.features}), but there are {len(feature_names)}."
            )
        return terms.names(feature_names)

    @np.errstate(all="ignore")
    def equation(self, x_train: ArrayLike) -> Rounded:
        """W~ as it should be printed, to give the scores over the range of `x_train`."""
        ends = np.array([0.0, 1.0])
        return equation.of(
            self._solution, TargetUnits(0, 1), self._rows(x_train), ends, ends, fewest_digits=6
        )

    def _rows(self, x: ArrayLike) -> Floats:
        return as_matrix(x, features=self._solution.basis.monomials.features)


@np.errstate(all="ignore")
def fit_regression(x: ArrayLike, y: ArrayLike) -> Regression:
    """The w and b with the least squared error."""
    return _fit_regression(*_regression_system(x, y, "x", "y"))


@np.errstate(all="ignore")
def regression_curve(
    x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike | None, y_test: ArrayLike | None
) -> Curve:
    """Linear regression's mean squared errors, as a curve with the one value 1."""
    system, units = _regression_system(x_train, y_train, "x_train", "y_train")
    model = _fit_regression(system, units)
    sums = np.zeros(2)
    for _, residuals, left_out in system.residuals(model._solution):
        sums += np.square(residuals).sum(), np.square(left_out).sum()
    errors = units.restore_squared(sums / len(system.x))
    test = None
    if test_rows := as_test_rows(x_test, y_test):
        query = as_matrix(test_rows[0], "x_test", features=len(model.w))
        actual = as_vector(test_rows[1], "y_test", rows=len(query))
        test = np.array([metrics.mean_squared_error(actual, model.predict(query))])
    return Curve(np.array([1]), errors[:1], test, errors[1:])


def max_degree(rows: int, features: int) -> int:
    """The highest basis degree on offer: each must have rows left to fit, and stay quick to solve."""
    degree = 1
    while degree < MAX_DEGREE and monomials.count(features, degree) < rows:
        terms = monomials.count(features, degree + 1)
        if terms > _MAX_TERMS or rows * terms**2 > _MAX_OPERATIONS:
            break
        degree += 1
    return degree


@np.errstate(all="ignore")
def reliable_degree(x: ArrayLike, limit: int) -> int:
    """`limit`, or less where a far outlier leaves float64 too few digits; never below 1."""
    inputs = as_matrix(x)
    swamped = System(inputs, lambda rows: inputs[rows, :1], free_bias=False).first_swamped(limit)
    return max(1, swamped[0] - 1) if swamped else limit


@np.errstate(all="ignore")
def fit_classifier(x: ArrayLike, y: ArrayLike, *, degree: int = 1) -> Classifier:
    """Least squares on one-hot targets, over all monomials of the features up to a total `degree`."""
    system, classes, _ = _classification_system(x, y, "x", "y")
    solution = system.solve(_as_degree(degree, "degree", system))
    objective = sum(
        np.square(solution.predict(system.x[rows]) - system.targets(rows)).sum() / 2
        for rows in solution.blocks(len(system.x))
    )
    weights = overflow_as_inf(solution.basis.in_own_units(solution.weights))
    return Classifier(weights, classes, solution.rank, float(objective), solution)


@np.errstate(all="ignore")
def classification_path(
    x_train: ArrayLike, y_train: ArrayLike, x_query: ArrayLike, max_degree: int
) -> Labels:
    """(max_degree, queries): the predicted labels for basis degrees 1..max_degree."""
    system, classes, _ = _classification_system(x_train, y_train, "x_train", "y_train")
    query = as_matrix(x_query, "x_query", features=system.x.shape[1])
    solutions = system.solve_each(range(1, _as_degree(max_degree, "max_degree", system) + 1))
    return classes[np.array([_predict_codes(solution, query) for solution in solutions])]


@np.errstate(all="ignore")
def classification_curve(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    max_degree: int,
) -> Curve:
    """Error rates for basis degrees 1..max_degree."""
    system, classes, codes = _classification_system(x_train, y_train, "x_train", "y_train")
    degrees = range(1, _as_degree(max_degree, "max_degree", system) + 1)
    if test_rows := as_test_rows(x_test, y_test):
        query = as_matrix(test_rows[0], "x_test", features=system.x.shape[1])
        actual = as_labels(test_rows[1], "y_test", rows=len(query))
    train, test, leave_one_out = np.zeros((3, len(degrees)))
    for index, solution in enumerate(system.solve_each(degrees)):
        with progress.step(index, len(degrees)):
            for rows, residuals, left_out in system.residuals(solution):
                targets = system.targets(rows)
                train[index] += np.count_nonzero(_winners(targets - residuals) != codes[rows])
                leave_one_out[index] += np.count_nonzero(_winners(targets - left_out) != codes[rows])
            if test_rows:
                test[index] = metrics.error_rate(actual, classes[_predict_codes(solution, query)])
    return Curve(
        np.array(degrees), train / len(codes), test if test_rows else None, leave_one_out / len(codes)
    )


def _regression_system(x: ArrayLike, y: ArrayLike, x_name: str, y_name: str) -> tuple[System, TargetUnits]:
    inputs = as_matrix(x, x_name)
    outputs = as_vector(y, y_name, rows=len(inputs))
    units = TargetUnits.of(outputs)
    reduced = units.reduce(outputs)[:, None]
    return System(inputs, lambda rows: reduced[rows], free_bias=True), units


def _fit_regression(system: System, units: TargetUnits) -> Regression:
    solution = system.solve(1)
    if solution.rank < len(solution.weights):
        _require_digits(system, 1)
    w = solution.weights[1:, 0] / 2 * units.scale / solution.basis.scale
    b = units.restore(solution.predict(np.zeros((1, len(w))))[0])[0]
    y = units.restore(system.targets(slice(None)))
    return Regression(w + 0.0, float(b), solution.rank, solution, units, np.array([y.min(), y.max()]))


def _classification_system(
    x: ArrayLike, y: ArrayLike, x_name: str, y_name: str
) -> tuple[System, Labels, Ints]:
    inputs = as_matrix(x, x_name)
    classes, codes = encode_classes(as_labels(y, y_name, rows=len(inputs)), y_name)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"Least squares takes at most {MAX_CLASSES:,} classes, but {y_name} has {len(classes):,} "
            "different labels. If they are measurements, use regression."
        )
    one_hot = np.eye(len(classes))
    return System(inputs, lambda rows: one_hot.take(codes[rows], axis=0), free_bias=False), classes, codes


def _as_degree(degree: int, name: str, system: System) -> int:
    """Few rows never forbid a degree, which then gets the minimum-norm weights; only size does."""
    rows, features = system.x.shape
    limit = max_degree(max(rows, _MAX_TERMS), features)
    degree = as_count(degree, name, 1, limit, f"the most for {rows:,} rows of {features:,} features")
    _require_digits(system, degree)
    return degree


def _require_digits(system: System, degree: int) -> None:
    if swamped := system.first_swamped(degree):
        lower = f", or use a degree below {swamped[0]}" * (swamped[0] > 1)
        raise SolveError(
            f"Training row {swamped[1] + 1:,} lies so far from the others that a fit of degree {swamped[0]} "
            f"needs more digits than float64 has. Correct or remove that row{lower}."
        )


def _predict_codes(solution: Solution, x: Floats) -> Ints:
    return np.concatenate([_winners(solution.predict(x[rows])) for rows in solution.blocks(len(x))])


def _winners(scores: Floats) -> Ints:
    by_class = np.ascontiguousarray(scores.T)
    return (by_class >= by_class.max(axis=0) - SCORE_TIE).argmax(axis=0)
