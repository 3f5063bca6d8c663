"""The one interface that model selection needs from a method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .. import transform
from ..errors import InputError, SolveError, TimeLimitError
from ..inputs import Floats, Labels, as_labels, as_matrix_with_gaps, as_vector, column_names
from ..reprs import Result

# For each value of the setting: its predictions, or why it has none.
Outcomes = Labels | Sequence[Labels | SolveError]


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The number that sets how flexible a method is, with all that a check, slider or axis needs to know."""

    name: str
    label: str
    default: float
    larger_is_more_flexible: bool
    whole: bool = False
    may_be_zero: bool = False
    log_axis: bool = False

    def checked(self, values: ArrayLike) -> Labels:
        """`values` as integers or floats, if they are all allowed."""
        numbers = as_vector(values, self.name)
        wrong = numbers < 0 if self.may_be_zero else numbers <= 0
        rule = "zero or more" if self.may_be_zero else "positive"
        if self.whole:
            wrong |= (numbers != numbers.round()) | (numbers > 1e9)
            rule = f"a whole number from {0 if self.may_be_zero else 1} up"
        if wrong.any():
            raise InputError(f"{self.name} must be {rule}, but it is {numbers[wrong][0]:g}.")
        return numbers.astype(np.intp) if self.whole else numbers


@dataclass(frozen=True, repr=False, eq=False)
class Job(Result):
    """Fit to `x` and `y`, and predict `query`, at each of the setting's `values`.

    Rows are in the data's own units, with their gaps filled. In classification, `y` and the predictions
    are indices into `classes`; a fold's `y` may lack some of them.
    """

    x: Floats
    y: Labels
    query: Floats
    values: Labels
    learned: transform.Transform
    classes: Labels
    options: Mapping[str, object]
    _shown = "x y query values"

    def scaled(self) -> tuple[Floats, Labels, Floats]:
        """x, y and the queries, with the features scaled."""
        with np.errstate(over="ignore"):
            return self.learned.scaled(self.x), self.y, self.learned.scaled(self.query)


@dataclass(frozen=True, repr=False, eq=False)
class TrainingRows(Result):
    """Checked rows: `x` has NaN for a gap, and `y` holds numbers or indices into `classes`."""

    x: Floats
    y: Labels
    classes: Labels

    def take(self, rows: Labels) -> Self:
        return replace(self, x=self.x[rows], y=self.y[rows])


@dataclass(frozen=True, kw_only=True, repr=False)
class Method:
    """A way to predict, with at most one `setting` for cross-validation to choose."""

    name: str
    title: str
    task: str
    solve: Callable[[Job], Outcomes]
    setting: Setting | None = None
    # (rows, features): the values worth trying, simplest model first.
    values: Callable[[int, int], Labels] = lambda rows, features: np.array([0])
    # Choices that are the caller's to make, by name, with their defaults.
    options: Mapping[str, object] = field(default_factory=dict, hash=False)
    suits: Callable[[int, int, int], bool] = lambda rows, features, classes: True
    # (value): the fewest training rows on which that value means what it says.
    fewest_rows: Callable[[float], int] = lambda value: 1
    linear_in_y: bool = False
    # Methods are offered in this order, and then by name.
    position: int = 100

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"Method({self.task!r}, {self.name!r}{options})"

    def setting_at(self, value: float) -> str | None:
        """A value of the setting in words, such as "k = 5", with a kernel's gamma if that is set."""
        if self.setting is None:
            return None
        gamma = self.options.get("gamma")
        return f"{self.setting.name} = {value:g}" + (f", gamma = {gamma:g}" if gamma else "")

    def title_at(self, value: float) -> str:
        """The title with a value of the setting, such as "k-NN, k = 5"."""
        return f"{self.title}, {self.setting_at(value)}" if self.setting else self.title

    def with_options(self, options: Mapping[str, object]) -> Self:
        """A copy that takes from `options` those that this method has."""
        return replace(self, options={name: options.get(name, old) for name, old in self.options.items()})

    def predict_path(
        self,
        x_train: ArrayLike,
        y_train: ArrayLike,
        x_query: ArrayLike,
        values: ArrayLike,
        scaling: str = "none",
    ) -> Labels:
        """Predictions (len(values), queries). x is unscaled, with NaN for a gap. May raise `SolveError`."""
        train = self.checked_rows(x_train, y_train, "x_train", "y_train")
        query = as_matrix_with_gaps(
            x_query, "x_query", features=train.x.shape[1], columns=column_names(x_train)
        )
        outcomes = self.attempt(train, query, self.checked_values(values), scaling)
        for outcome in outcomes:
            if isinstance(outcome, SolveError):
                raise outcome
        path = np.asarray(outcomes)
        return train.classes[path] if self.task == "classification" else path

    def attempt(self, train: TrainingRows, query: Floats, values: Labels, scaling: str) -> Outcomes:
        """Learn the fill values and the scaling from `train`, and solve."""
        learned = transform.learn(train.x, scaling)
        if self.task == "classification" and (train.y == train.y[0]).all():
            # A small fold may hold one class, and then there is only one thing to predict.
            return np.full((len(values), len(query)), train.y[0])
        x, query = learned.filled(train.x), learned.filled(query)
        outcomes = self.solve(Job(x, train.y, query, values, learned, train.classes, self.options))
        for outcome in outcomes:
            if isinstance(outcome, TimeLimitError):  # it says nothing about that value of the setting
                raise outcome
        return outcomes

    def checked_rows(self, x: ArrayLike, y: ArrayLike, x_name: str = "x", y_name: str = "y") -> TrainingRows:
        matrix = as_matrix_with_gaps(x, x_name)
        if self.task == "regression":
            return TrainingRows(matrix, as_vector(y, y_name, rows=len(matrix)), np.empty(0))
        classes, codes = np.unique(as_labels(y, y_name, rows=len(matrix)), return_inverse=True)
        return TrainingRows(matrix, codes.astype(np.min_scalar_type(len(classes))), classes)

    def checked_values(self, values: ArrayLike) -> Labels:
        return self.setting.checked(values) if self.setting else as_vector(values, "values")
