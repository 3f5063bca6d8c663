"""The one interface that model selection needs from a method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import transform
from ..errors import InputError, SolveError
from ..inputs import Floats, Labels, as_labels, as_matrix, as_vector

# For each value of the setting: its predictions, or why it has none.
Outcomes = Labels | Sequence[Labels | SolveError]


@dataclass(frozen=True)
class Job:
    """Checked rows with their gaps filled, in the data's own units, and the values of the setting to try."""

    x: Floats
    y: Labels
    query: Floats
    values: Labels
    learned: transform.Transform

    def scaled(self) -> tuple[Floats, Labels, Floats]:
        """x, y and the queries, with the features scaled."""
        with np.errstate(over="ignore"):
            return self.learned.scaled(self.x), self.y, self.learned.scaled(self.query)


@dataclass(frozen=True, kw_only=True)
class Method:
    """A way to predict, with at most one `setting` ("k", "degree", "C" or "") to choose."""

    name: str
    title: str
    task: str
    solve: Callable[[Job], Outcomes]
    # (rows, features, classes): a rough time for `validation.assess` with ten folds on two cores.
    estimated_seconds: Callable[[int, int, int], float]
    setting: str = ""
    # (rows, features): the values worth trying, simplest model first.
    values: Callable[[int, int], Labels] = lambda rows, features: np.array([0])
    suits: Callable[[int, int, int], bool] = lambda rows, features, classes: True
    # (value): the fewest training rows on which that value means what it says.
    fewest_rows: Callable[[float], int] = lambda value: 1
    linear_in_y: bool = False

    def predict_path(
        self,
        x_train: ArrayLike,
        y_train: ArrayLike,
        x_query: ArrayLike,
        values: ArrayLike,
        scaling: str = "none",
    ) -> Labels:
        """(len(values), queries). x is unscaled, with NaN for a gap. A failed solve raises `SolveError`."""
        outcomes = self.attempt(x_train, y_train, x_query, values, scaling)
        for outcome in outcomes:
            if isinstance(outcome, SolveError):
                raise outcome
        return np.asarray(outcomes)

    def attempt(
        self, x_train: ArrayLike, y_train: ArrayLike, x_query: ArrayLike, values: ArrayLike, scaling: str
    ) -> Outcomes:
        """Like `predict_path`, but a value that fails gives its `SolveError` in place of its predictions."""
        x, y = self.checked(x_train, y_train, "x_train", "y_train")
        query = with_gaps(x_query, "x_query", x.shape[1])
        settings = self.checked_values(values)
        if self.task == "classification" and (y == y[0]).all():
            # A small fold may hold one class, and then there is only one thing to predict.
            return np.full((len(settings), len(query)), y[0])
        learned = transform.learn(x, scaling)
        return self.solve(Job(learned.filled(x), y, learned.filled(query), settings, learned))

    def checked(
        self, x: ArrayLike, y: ArrayLike, x_name: str = "x", y_name: str = "y"
    ) -> tuple[Floats, Labels]:
        inputs = with_gaps(x, x_name)
        return inputs, (as_labels if self.task == "classification" else as_vector)(
            y, y_name, rows=len(inputs)
        )

    def checked_values(self, values: ArrayLike) -> Labels:
        settings = as_vector(values, "values")
        if self.setting == "C":
            return settings
        low = 0 if self.setting == "" else self.values(1, 1).min()
        wrong = (settings != settings.round()) | (settings < low) | (settings > 1e9)
        if wrong.any():
            raise InputError(
                f"{self.setting or 'A value'} must be a whole number from {low} up, "
                f"but it is {settings[wrong][0]:g}."
            )
        return settings.astype(np.intp)


def with_gaps(x: ArrayLike, name: str, features: int | None = None) -> Floats:
    """`as_matrix`, except that NaN is allowed."""
    try:
        raw = np.asarray(x)
        gaps = raw != raw  # unlike isnan, this takes columns of mixed types
    except (TypeError, ValueError):
        return as_matrix(x, name, features=features)
    if not gaps.any():
        return as_matrix(x, name, features=features)
    matrix = as_matrix(np.where(gaps, 0.0, raw), name, features=features)
    return np.where(gaps.reshape(matrix.shape), np.nan, matrix)
