"""Choosing a setting by cross-validation on the training rows, and learning curves.

x is in the data's own units with NaN for a gap: fill values and scaling are learned inside each fold.
An error is a rate for classes and a mean squared error for numbers; NaN marks a failed solve.
A solve that runs out of time raises `TimeLimitError` instead, since another try may succeed.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import first_alone, metrics, progress
from .curves import minimisers
from .errors import InputError, SolveError
from .inputs import (
    Floats,
    Ints,
    Labels,
    as_count,
    as_labels,
    as_matrix_with_gaps,
    as_test_rows,
    as_vector,
    check_choice,
    check_flag,
    column_names,
)
from .methods import Method
from .methods.method import Outcomes
from .reprs import Result
from .splits import random_stream

RULES = ("minimum", "one_standard_error")
LEARNING_SIZES = 8


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Result):
    """Errors at each of `values`, simplest model first. `fold_errors` is (folds, values).

    `train` is the error of the fit to all the rows. `best` is the simplest value with the least `mean`;
    `one_standard_error` is the simplest whose mean is within one standard error of that.
    """

    values: Labels
    fold_errors: Floats
    mean: Floats
    standard_error: Floats
    train: Floats
    best: float
    one_standard_error: float
    _shown = "best one_standard_error values mean standard_error"


@dataclass(frozen=True, repr=False, eq=False)
class Assessment(Result):
    """The chosen `value`, and its errors. `test` is None without test rows."""

    validation: CrossValidation
    value: float
    train: float
    cross_validated: float
    test: float | None
    _shown = "value train cross_validated test"


@dataclass(frozen=True, repr=False, eq=False)
class LearningCurve(Result):
    """Means over the folds at each number of training rows; `standard_error` is that of `validation`."""

    sizes: Ints
    train: Floats
    validation: Floats
    standard_error: Floats


def assign_folds(y: ArrayLike, count: int, *, stratified: bool, seed: int) -> Ints:
    """Each row's fold, from 0. Folds differ by at most one row; if `stratified`, within each class too."""
    check_flag(stratified, "stratified")
    labels = as_labels(y)
    if len(labels) < 2:
        raise InputError("Cross-validation needs at least 2 training rows, but there is 1.")
    count = as_count(count, "The number of folds", 2, len(labels), "the number of training rows")
    order = random_stream(seed).permutation(len(labels))
    if stratified:
        order = order[np.argsort(labels[order], kind="stable")]
    folds = np.empty(len(labels), dtype=np.intp)
    folds[order] = np.arange(len(labels)) % count
    return folds


def cross_validate(
    method: Method, x: ArrayLike, y: ArrayLike, folds: ArrayLike, *, scaling: str = "none"
) -> CrossValidation:
    """Fit on all folds but one and measure on that one, for each fold and every value of the setting."""
    rows = method.checked_rows(x, y)
    x, y, splits = rows.x, rows.y, _rows_by_fold(folds, len(rows.x))
    values = np.asarray(method.values(len(x) - max(map(len, splits)), x.shape[1]))
    everyone = np.arange(len(x))
    errors = np.full((len(splits) + 1, len(values)), np.nan)

    def measure(fold: int) -> SolveError | None:
        """Fill in one fold's errors, or after the folds those on all rows. Gives its first failure."""
        held = splits[fold] if fold < len(splits) else everyone
        kept = np.delete(everyone, held) if fold < len(splits) else everyone
        # A value that fails anywhere can never be chosen, so after the first fold it is not tried again.
        working = ~np.isnan(errors[0]) if fold else np.ones(len(values), bool)
        outcomes = method.attempt(rows.take(kept), x[held], values[working], scaling) if working.any() else []
        errors[fold, working] = _errors(method, outcomes, y[held])
        return next((outcome for outcome in outcomes if isinstance(outcome, SolveError)), None)

    failures = [failure for failure in first_alone.map(measure, range(len(errors))) if failure]
    errors[:, np.isnan(errors).any(axis=0)] = np.nan
    if np.isnan(errors).all():
        where = f" at any {method.setting.name}" if method.setting else ""
        raise SolveError(f"{method.title} could not be fitted{where}. {failures[0] if failures else ''}")
    mean, standard_error = _mean_and_standard_error(errors[:-1])
    least = minimisers(np.arange(len(values)), mean)
    if len(least) == 0:
        raise InputError(
            f"Squared errors must stay below 1e308, but those of {method.title} do not, with targets as "
            f"large as {np.abs(y).max():.3g} and features up to {np.nanmax(np.abs(x), initial=0):.3g}. "
            "Divide them by a large number first."
        )
    near = mean / (1 + 1e-12) - standard_error[least[0]] <= mean[least[0]]
    best, simplest = values[least[0]].item(), values[near][0].item()
    return CrossValidation(values, errors[:-1], mean, standard_error, errors[-1], best, simplest)


def assess(
    method: Method,
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    folds: ArrayLike,
    *,
    scaling: str = "none",
    rule: str = "minimum",
) -> Assessment:
    """Choose the setting from the training rows alone, and only then look at the test rows."""
    check_choice(rule, "rule", RULES)
    test_rows = as_test_rows(x_test, y_test)
    validation = cross_validate(method, x_train, y_train, folds, scaling=scaling)
    value = validation.best if rule == "minimum" else validation.one_standard_error
    place = validation.values.tolist().index(value)
    test = None
    if test_rows:
        query = as_matrix_with_gaps(test_rows[0], "x_test", columns=column_names(x_train))
        (predicted,) = method.predict_path(x_train, y_train, query, [value], scaling)
        if method.task == "classification":
            test = metrics.error_rate(as_labels(test_rows[1], "y_test", rows=len(query)), predicted)
        else:
            test = metrics.mean_squared_error(as_vector(test_rows[1], "y_test", rows=len(query)), predicted)
    return Assessment(validation, value, float(validation.train[place]), float(validation.mean[place]), test)


def learning_curve(
    method: Method,
    value: float,
    x: ArrayLike,
    y: ArrayLike,
    folds: ArrayLike,
    *,
    scaling: str = "none",
    seed: int = 0,
) -> LearningCurve:
    """Errors at one `value` of the setting, as ever more of each fold's training rows are used."""
    rows = method.checked_rows(x, y)
    x, y, splits = rows.x, rows.y, _rows_by_fold(folds, len(rows.x))
    most = len(x) - max(map(len, splits))
    values = method.checked_values([value])
    fewest = method.fewest_rows(values[0])
    if fewest > most:
        raise InputError(
            f"{method.title_at(value)} needs at least {fewest:,} training rows, "
            f"but the folds leave {most:,}. Use more folds or a smaller value."
        )
    smallest = min(max(fewest, most // 30, 4), most)
    sizes = np.unique(np.geomspace(smallest, most, LEARNING_SIZES).round().astype(np.intp))
    random = random_stream(seed)
    orders = [random.permutation(np.delete(np.arange(len(x)), held)) for held in splits]
    errors = np.empty((2, len(splits), len(sizes)))

    def measure(fold: int) -> None:
        held, order = splits[fold], orders[fold]
        if method.task == "classification":
            order = order[_interleaved(y[order])]
        for place, size in enumerate(sizes):
            kept = np.sort(order[:size])  # the tie rule needs the file's order
            with progress.step(place, len(sizes)):
                (outcome,) = method.attempt(rows.take(kept), x[np.append(kept, held)], values, scaling)
            if isinstance(outcome, SolveError):
                errors[:, fold, place] = np.nan
            else:
                errors[0, fold, place] = _errors(method, [outcome[:size]], y[kept])[0]
                errors[1, fold, place] = _errors(method, [outcome[size:]], y[held])[0]

    first_alone.map(measure, range(len(splits)))
    return LearningCurve(sizes, _mean_and_standard_error(errors[0])[0], *_mean_and_standard_error(errors[1]))


def _rows_by_fold(folds: ArrayLike, rows: int) -> list[Ints]:
    membership = as_labels(folds, "folds", rows=rows)
    names = np.unique(membership)
    if len(names) < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, but every row is in fold {names[0]}.")
    return [np.flatnonzero(membership == name) for name in names]


def _errors(method: Method, outcomes: Outcomes, y: Labels) -> Floats:
    if not isinstance(outcomes, np.ndarray):
        return np.array([np.nan if isinstance(o, SolveError) else _errors(method, o, y) for o in outcomes])
    if method.task == "classification":
        return np.count_nonzero(outcomes != y, axis=-1) / np.float64(len(y))
    with np.errstate(over="ignore"):
        residuals = outcomes - y
        return np.vecdot(residuals / len(y), residuals)


@np.errstate(all="ignore")
def _mean_and_standard_error(errors: Floats) -> tuple[Floats, Floats]:
    """Over the folds, which count equally. Where the mean is infinite, its standard error is undefined."""
    mean = (errors / len(errors)).sum(axis=0)
    return mean, np.hypot.reduce((errors - mean) / np.sqrt(len(errors) * (len(errors) - 1)), axis=0)


def _interleaved(codes: Ints) -> Ints:
    """An order in which every leading run of rows has the classes in nearly their overall proportions."""
    by_class = np.argsort(codes, kind="stable")
    sizes = np.bincount(codes)
    rank = np.arange(len(codes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return by_class[np.argsort((rank + 0.5) / np.repeat(sizes, sizes), kind="stable")]
