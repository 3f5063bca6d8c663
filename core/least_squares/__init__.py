"""Linear regression, and least squares for K classes.

Both minimise J = |X~ W~ - T|^2 / 2, where X~ is the N rows of D features with a leading column of ones.
For regression T is the column y, and W~ is b above w. For K classes T has a one-hot row for each label, and
a point goes to the class with the largest score in W~'x~. The gradient X~'(X~ W~ - T) is zero at
W~ = (X~'X~)^-1 X~'T. Where that inverse does not exist, the pseudo-inverse gives the shortest such W~:

>>> x, labels = np.array([[1], [2], [3], [4], [5], [6]]), np.array([0, 0, 1, 1, 2, 2])
>>> design = np.column_stack([np.ones(6), x])   # X~, (N, D + 1)
>>> targets = np.eye(3)[labels]                 # T, (N, K)
>>> weights = np.linalg.pinv(design) @ targets  # W~, (D + 1, K)
>>> np.allclose(weights, fit_classifier(x, labels).weights)
True

At a higher degree, the columns of X~ are all `monomials` of the features. `solver` finds the same W~ without
losing digits to offsets and units, and `leave_one_out` saves refitting. `degrees` says which degrees can be
fitted, `masking` which classes need a higher one, and `equation` rounds W~ for printing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import metrics, progress
from ..curves import Curve
from ..equations import Rounded
from ..errors import InputError
from ..floats import TargetUnits, overflow_as_inf
from ..inputs import (
    ColumnNames,
    Floats,
    Ints,
    Labels,
    as_count,
    as_labels,
    as_matrix,
    as_test_rows,
    as_vector,
    column_names,
    encode_classes,
)
from ..reprs import Result
from . import equation, leave_one_out, masking
from .degrees import MAX_DEGREE, as_degree, require_reliable
from .degrees import max_degree as max_degree
from .degrees import reliable_degree as reliable_degree
from .solver import Fit, Problem

MAX_CLASSES = 1_000


@dataclass(frozen=True, repr=False, eq=False)
class _Model(Result):
    _solution: Fit
    _columns: ColumnNames

    @property
    def rank(self) -> int:
        """The rank of X~. Where it is below the number of terms, the weights are the shortest that fit."""
        return self._solution.rank

    def _rows(self, x: ArrayLike, name: str = "x") -> Floats:
        return as_matrix(x, name, features=self._solution.basis.monomials.features, columns=self._columns)


@dataclass(frozen=True, repr=False, eq=False)
class Regression(_Model):
    """y = w'x + b. The shortest weights leave b free, so a constant feature has weight 0.

    At a higher degree, `w` has a weight for each monomial: a, b, a², a·b, b², ...
    """

    w: Floats
    b: float
    _units: TargetUnits
    _y_range: Floats
    _shown = "w b"

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Floats:
        return self._units.restore(self._solution.predict(self._rows(x))[:, 0])

    def equation(self, x_train: ArrayLike) -> Rounded:
        """b and then w as they should be printed, to give the fit over the range of `x_train`."""
        x = self._rows(x_train, "x_train")
        return equation.of(self._solution, self._units, x, self._y_range, self.predict(x), digits=4)


@dataclass(frozen=True, repr=False, eq=False)
class Classifier(_Model):
    """`weights` is W~, (terms, classes) with the bias row first, and `objective` is its J."""

    weights: Floats
    classes: Labels
    objective: float
    _shown = "degree classes weights objective"

    @property
    def degree(self) -> int:
        return self._solution.basis.monomials.degree

    @np.errstate(all="ignore")
    def scores(self, x: ArrayLike) -> Floats:
        """X~ W~, (rows, classes)."""
        return self._solution.predict(self._rows(x))

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Labels:
        """The class with the largest score; of level classes, the one that sorts first."""
        return self.classes[self._solution.classify(self._rows(x))]

    @np.errstate(all="ignore")
    def design(self, x: ArrayLike) -> Floats:
        """X~, (rows, terms)."""
        return overflow_as_inf(self._solution.basis.monomials.at(self._rows(x)))

    def targets(self, y: ArrayLike) -> Floats:
        """T, (rows, classes): one-hot rows, and zeros for a label that training never saw."""
        return (as_labels(y)[:, None] == self.classes).astype(float)

    def term_names(self, feature_names: Sequence[str]) -> list[str]:
        """A name for each row of `weights`: 1, a, b, a², a·b, b², ..."""
        return self._solution.basis.monomials.names(feature_names)

    def equation(self, x_train: ArrayLike) -> Rounded:
        """W~ as it should be printed, to give the scores over the range of `x_train`."""
        x, ends = self._rows(x_train, "x_train"), np.array([0.0, 1.0])
        return equation.of(self._solution, TargetUnits(0, 1), x, ends, ends, digits=6)


@np.errstate(all="ignore")
def fit_regression(x: ArrayLike, y: ArrayLike, *, degree: int = 1) -> Regression:
    """The w and b with the least squared error, over all monomials of the features up to a total `degree`."""
    return _fit_regression(x, y, "", as_count(degree, "degree", 1, MAX_DEGREE))[0]


@np.errstate(all="ignore")
def fit_classifier(x: ArrayLike, y: ArrayLike, *, degree: int = 1) -> Classifier:
    """Least squares on one-hot targets, over all monomials of the features up to a total `degree`."""
    problem, classes, _ = _one_hot_problem(x, y, "")
    solution = problem.solve(as_degree(degree, "degree", problem.x))
    objective = sum(
        np.square(solution.predict(problem.x[rows]) - problem.targets(rows)).sum() / 2
        for rows in solution.blocks(len(problem.x))
    )
    weights = overflow_as_inf(solution.basis.in_own_units(solution.weights))
    return Classifier(solution, column_names(x), weights, classes, float(objective))


@np.errstate(all="ignore")
def masked_classes(model: Classifier, x_train: ArrayLike, y_train: ArrayLike) -> dict[object, int]:
    """Each class that `model` seldom predicts and a higher degree would find, with the lowest such degree."""
    problem, classes, codes = _one_hot_problem(model._rows(x_train, "x_train"), y_train, "_train")
    cures = masking.curing_degrees(problem, codes, model._solution)
    return {classes[code].item(): degree for code, degree in sorted(cures.items())}


@np.errstate(all="ignore")
def regression_curve(
    x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike | None, y_test: ArrayLike | None
) -> Curve:
    """Linear regression's mean squared errors, as a curve with the one value 1."""
    with progress.step(0, 2):
        model, problem = _fit_regression(x_train, y_train, "_train")
    sums = np.zeros(2)
    with progress.step(1, 2):
        for _, residuals, left_out in leave_one_out.residuals(problem, model._solution):
            sums += np.square(residuals).sum(), np.square(left_out).sum()
    errors = model._units.restore_squared(sums / len(problem.x))
    test = None
    if test_rows := as_test_rows(x_test, y_test):
        query = model._rows(test_rows[0], "x_test")
        actual = as_vector(test_rows[1], "y_test", rows=len(query))
        test = np.array([metrics.mean_squared_error(actual, model.predict(query))])
    return Curve(np.array([1]), errors[:1], test, errors[1:], "degree")


@np.errstate(all="ignore")
def classification_path(
    x_train: ArrayLike, y_train: ArrayLike, x_query: ArrayLike, max_degree: int
) -> Labels:
    """(max_degree, queries): the predicted labels for basis degrees 1..max_degree."""
    problem, classes, _ = _one_hot_problem(x_train, y_train, "_train")
    query = as_matrix(x_query, "x_query", features=problem.x.shape[1], columns=column_names(x_train))
    solutions = problem.solve_each(range(1, as_degree(max_degree, "max_degree", problem.x) + 1))
    return classes[np.array([solution.classify(query) for solution in solutions])]


@np.errstate(all="ignore")
def classification_curve(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    max_degree: int,
) -> Curve:
    """Error rates for basis degrees 1..max_degree."""
    problem, classes, codes = _one_hot_problem(x_train, y_train, "_train")
    degrees = range(1, as_degree(max_degree, "max_degree", problem.x) + 1)
    if test_rows := as_test_rows(x_test, y_test):
        query = as_matrix(test_rows[0], "x_test", features=problem.x.shape[1], columns=column_names(x_train))
        actual = as_labels(test_rows[1], "y_test", rows=len(query))
    train, test, left_out = np.zeros((3, len(degrees)))
    steps = len(degrees) + 1
    with progress.step(0, steps):
        solutions = list(problem.solve_each(degrees))
    for index, solution in enumerate(solutions):
        with progress.step(index + 1, steps):
            predicted = leave_one_out.classes(problem, solution)
            train[index], left_out[index] = np.count_nonzero(predicted != codes, axis=1) / len(codes)
            if test_rows:
                test[index] = metrics.error_rate(actual, classes[solution.classify(query)])
    return Curve(np.array(degrees), train, test if test_rows else None, left_out, "degree")


def _fit_regression(x: ArrayLike, y: ArrayLike, suffix: str, degree: int = 1) -> tuple[Regression, Problem]:
    inputs = as_matrix(x, "x" + suffix)
    outputs = as_vector(y, "y" + suffix, rows=len(inputs))
    units = TargetUnits.of(outputs)
    targets = units.reduce(outputs)[:, None]
    problem = Problem(inputs, lambda rows: targets[rows], free_bias=degree == 1)
    if degree == 1:
        solution = problem.solve(1)
        if solution.rank < len(solution.weights):
            require_reliable(inputs, 1)
        w = solution.weights[1:, 0] / 2 * units.scale / solution.basis.scale + 0.0
    else:
        solution = problem.solve(as_degree(degree, "degree", inputs))
        w = overflow_as_inf(solution.basis.in_own_units(solution.weights)[1:, 0] * units.scale)
    b = float(units.restore(solution.predict(np.zeros((1, inputs.shape[1])))[0])[0])
    y_range = np.array([outputs.min(), outputs.max()])
    return Regression(solution, column_names(x), w, b, units, y_range), problem


def _one_hot_problem(x: ArrayLike, y: ArrayLike, suffix: str) -> tuple[Problem, Labels, Ints]:
    """The problem, the sorted classes, and each row's index into them."""
    inputs = as_matrix(x, "x" + suffix)
    classes, codes = encode_classes(as_labels(y, "y" + suffix, rows=len(inputs)), "y" + suffix)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"Least squares takes at most {MAX_CLASSES:,} classes, but y{suffix} has {len(classes):,} "
            "different labels. If they are measurements, use regression."
        )
    one_hot = np.eye(len(classes))
    return Problem(inputs, lambda rows: one_hot.take(codes[rows], axis=0)), classes, codes
