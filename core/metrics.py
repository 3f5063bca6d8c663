"""How good predictions are. NaN marks a quantity that the data leaves undefined."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .floats import TargetUnits, overflow_as_inf
from .inputs import Floats, Ints, Labels, as_labels, as_vector
from .reprs import Result


@dataclass(frozen=True, repr=False, eq=False)
class Roc(Result):
    """From (0, 0) to (1, 1), one point per distinct score. All NaN unless both classes are present."""

    false_positive_rate: Floats
    true_positive_rate: Floats
    area: float
    _shown = "area false_positive_rate true_positive_rate"


def error_rate(y: ArrayLike, predicted: ArrayLike) -> float:
    actual, guessed = _label_pair(y, predicted)
    return float(np.mean(actual != guessed))


@np.errstate(all="ignore")
def mean_squared_error(y: ArrayLike, predicted: ArrayLike) -> float:
    """inf if a prediction is infinite or the mean is past float64's range."""
    actual = as_vector(y)
    residuals = _unbounded(predicted, "predicted", len(actual)) - actual
    return float(np.sum(residuals / len(actual) * residuals))


@np.errstate(all="ignore")
def r_squared(y: ArrayLike, predicted: ArrayLike) -> float:
    """1 - sum (y - predicted)^2 / sum (y - mean y)^2. NaN for a constant y."""
    actual = as_vector(y)
    units = TargetUnits.of(actual)
    reduced = units.reduce(actual)
    residuals = units.reduce(_unbounded(predicted, "predicted", len(actual))) - reduced
    spread = reduced.var()
    return float(1 - overflow_as_inf(np.square(residuals)).mean() / spread) if spread else np.nan


def confusion(y: ArrayLike, predicted: ArrayLike, classes: ArrayLike) -> Ints:
    """Counts, with a row per actual class and a column per predicted class, in the order of `classes`."""
    actual, guessed = _label_pair(y, predicted)
    names = as_labels(classes, "classes")
    cells = _positions(actual, names, "y") * len(names) + _positions(guessed, names, "predicted")
    return np.bincount(cells, minlength=len(names) ** 2).reshape(len(names), -1)


def precision_recall(y: ArrayLike, predicted: ArrayLike, positive: Any) -> tuple[float, float]:
    """The share of predicted positives that are right, and the share of actual positives found."""
    actual, guessed = (labels == positive for labels in _label_pair(y, predicted))
    hits, claimed, present = (int(rows.sum()) for rows in (actual & guessed, guessed, actual))
    return hits / claimed if claimed else np.nan, hits / present if present else np.nan


def roc(y: ArrayLike, scores: ArrayLike, positive: Any) -> Roc:
    """A higher score means `positive`. Level scores make one sloping step, and count half in the area."""
    actual = as_labels(y) == positive
    values = _unbounded(scores, "scores", len(actual))
    if actual.all() or not actual.any():
        return Roc(np.full(2, np.nan), np.full(2, np.nan), np.nan)
    ranked, positives = np.sort(values), np.sort(values[actual])
    starts = np.flatnonzero(np.append(True, ranked[1:] != ranked[:-1]))
    found = len(positives) - np.searchsorted(positives, ranked[starts])
    true = np.append(0, found[::-1])
    false = np.append(0, (len(ranked) - starts - found)[::-1])
    area = np.diff(false) @ (true[1:] + true[:-1]) / (2 * true[-1] * false[-1])
    return Roc(false / false[-1], true / true[-1], float(area))


def majority_class(y: ArrayLike) -> Any:
    """The commonest label; of several, the one that sorts first."""
    classes, counts = np.unique(as_labels(y), return_counts=True)
    return classes[counts.argmax()]


def _label_pair(y: ArrayLike, predicted: ArrayLike) -> tuple[Labels, Labels]:
    actual = as_labels(y)
    guessed = as_labels(predicted, "predicted", rows=len(actual))
    if (actual.dtype.kind in "US") != (guessed.dtype.kind in "US"):
        raise InputError(
            "Actual and predicted labels must both be text or both be numbers, but the first are "
            f"{actual[0].item()!r} and {guessed[0].item()!r}."
        )
    return actual, guessed


def _unbounded(values: ArrayLike, name: str, rows: int) -> Floats:
    """Like `as_vector`, but a model's output may have overflowed to infinity."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "f" and np.isinf(values).any():
        as_vector(np.sign(values), name, rows=rows)
        return values.reshape(-1).astype(float)
    return as_vector(values, name, rows=rows)


def _positions(labels: Labels, classes: Labels, name: str) -> Ints:
    order = np.argsort(classes)
    positions = order[np.searchsorted(classes[order], labels).clip(max=len(classes) - 1)]
    unknown = np.flatnonzero(classes[positions] != labels)
    if len(unknown):
        raise InputError(
            f"Every label must be among the classes, but row {unknown[0] + 1:,} of {name} holds "
            f"{labels[unknown[0]]}."
        )
    return positions
