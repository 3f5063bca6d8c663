"""Array-likes in, checked arrays out. Every public function starts here."""

from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]
# The columns of the training rows, if they came as a DataFrame.
ColumnNames = tuple[Hashable, ...] | None


def column_names(x: Any) -> ColumnNames:
    """The names of a DataFrame's columns, or a named Series' one name. None for an array, which has none."""
    if _is_series(x):
        return (x.name,) if isinstance(x.name, str) else None
    return tuple(x.columns) if hasattr(x, "columns") else None


def in_training_order(x: Any, columns: ColumnNames, name: str) -> Any:
    """A DataFrame's training `columns`, in the training order. Arrays can only be matched by position.

    A Series is one row, named by its index, unless it can be the column of a lone feature.
    """
    if columns is not None and _is_series(x):
        if len(columns) == 1 and not (isinstance(columns[0], str) and columns[0] in x.index):
            return x
        x = x.to_frame().T
    given = column_names(x)
    if columns is None or given is None or given == columns:
        return x
    if absent := [column for column in columns if column not in given]:
        raise InputError(
            f"{name} has no column {absent[0]!r}. Columns are matched by name: the training rows have "
            f"{_first_few(columns)}, and {name} has {_first_few(given)}. To match by position, pass an array."
        )
    if repeated := [column for column in columns if columns.count(column) > 1 or given.count(column) > 1]:
        raise InputError(f"DataFrames are matched by column name, but two columns are named {repeated[0]!r}.")
    return x[list(columns)]


def as_matrix(
    x: ArrayLike, name: str = "x", *, features: int | None = None, columns: ColumnNames = None
) -> Floats:
    """Finite floats, one row per sample. A 1-D `x` is one feature.

    New rows are checked against the training rows' number of `features`, and matched to their `columns`.
    """
    values = _as_floats(in_training_order(x, columns, name), name)
    if values.ndim > 2:
        raise InputError(f"{name} must have one or two dimensions, but its shape is {values.shape}.")
    matrix = values if values.ndim == 2 else values.reshape(-1, 1)
    if features is not None and matrix.shape[1] != features:
        raise InputError(
            f"{name} must have as many features as the training rows ({features}), "
            f"but it has {matrix.shape[1]}. Rows are samples, so one point is written [[x1, x2]]."
        )
    return matrix


def as_matrix_with_gaps(
    x: ArrayLike, name: str = "x", *, features: int | None = None, columns: ColumnNames = None
) -> Floats:
    """`as_matrix`, except that NaN is allowed."""
    x = in_training_order(x, columns, name)
    try:
        raw = np.asarray(x)
        gaps = raw != raw  # unlike isnan, this takes columns of mixed types
    except (TypeError, ValueError):
        return as_matrix(x, name, features=features)
    if not gaps.any():
        return as_matrix(x, name, features=features)
    matrix = as_matrix(np.where(gaps, 0.0, raw), name, features=features)
    return np.where(gaps.reshape(matrix.shape), np.nan, matrix)


def as_vector(y: ArrayLike, name: str = "y", *, rows: int | None = None) -> Floats:
    """Finite floats, one per sample."""
    return _one_per_row(_as_floats(y, name), name, rows)


def as_labels(y: ArrayLike, name: str = "y", *, rows: int | None = None) -> Labels:
    """Class labels, numbers or text, one per sample and none missing."""
    try:
        labels = _one_per_row(np.asarray(y), name, rows)
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{name} must hold one label per row, but its rows differ in length.") from None
    if labels.dtype == object:
        items = labels.tolist()
        for row, label in enumerate(items):
            if not isinstance(label, str | int | float | np.generic) or label != label:
                raise InputError(f"Every row of {name} needs a label, but row {row + 1} holds {label}.")
        labels = np.asarray(items)
    if labels.dtype.kind == "f":
        _check_finite(labels, name)
    return labels


def as_test_rows(x_test: ArrayLike | None, y_test: ArrayLike | None) -> tuple[ArrayLike, ArrayLike] | None:
    if x_test is None and y_test is None:
        return None
    if x_test is None or y_test is None:
        missing = "x_test" if x_test is None else "y_test"
        raise InputError(f"x_test and y_test must both be given or both be None, but {missing} is missing.")
    return x_test, y_test


def encode_classes(labels: Labels, name: str = "y") -> tuple[Labels, Ints]:
    """The sorted classes, of which there must be at least two, and each row's index into them."""
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise InputError(
            f"Classification needs at least two classes, but all {len(labels):,} rows of {name} "
            f"have the label {classes[0]}."
        )
    return classes, codes


def as_count(value: object, name: str, low: int, high: int, reason: str = "") -> int:
    """A whole number from `low` to `high`; `reason` says where `high` comes from."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        limit = f"{high:,} ({reason})" if reason else f"{high:,}"
        raise InputError(f"{name} must be a whole number from {low} to {limit}, but it is {value}.")
    return int(value)


def check_choice(value: object, name: str, options: Sequence[str]) -> None:
    if value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, but it is {value!r}.")


def check_flag(value: object, name: str) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, but it is {value!r}.")


def class_code(classes: Labels, label: Any, name: str) -> int:
    """The index in `classes` of `label`, which the caller gave as `name`."""
    labels = classes.tolist()
    if np.ndim(label) or label not in labels:
        raise InputError(
            f"{name} must be one of the training labels ({_first_few(labels)}), but it is {label!r}."
        )
    return labels.index(label)


def _first_few(items: Sequence[object]) -> str:
    return ", ".join(map(repr, items[:10])) + (", ..." if len(items) > 10 else "")


def _is_series(x: object) -> bool:
    return getattr(x, "ndim", None) == 1 and hasattr(x, "index")


def _as_floats(data: Any, name: str) -> Floats:
    try:
        raw = np.asarray(data)
    except ValueError:
        lengths = sorted({len(row) if hasattr(row, "__len__") else 1 for row in data})
        raise InputError(
            f"Every row of {name} must have the same length, but lengths run from "
            f"{lengths[0]} to {lengths[-1]}."
        ) from None
    if raw.dtype.kind in "cmM":
        raise InputError(f"{name} must hold real numbers, but its type is {raw.dtype}.")
    try:
        values = np.atleast_1d(raw.astype(np.float64, copy=False))
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold only numbers: {error}.") from None
    if values.size == 0:
        raise InputError(f"{name} must hold at least one value, but its shape is {values.shape}.")
    _check_finite(values, name)
    return values


def _check_finite(values: Floats, name: str) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        first = tuple(np.argwhere(~finite)[0])
        raise InputError(
            f"{name} must hold finite numbers, but row {first[0] + 1:,} holds {values[first]} "
            f"({values.size - np.count_nonzero(finite):,} of {values.size:,} values are not finite)."
        )


def _one_per_row(values: Labels, name: str, rows: int | None) -> Labels:
    if values.ndim > 1 and values.shape[1:] != (1,):
        raise InputError(f"{name} must hold one value per row, but its shape is {values.shape}.")
    vector = values.reshape(-1)
    if rows is not None and len(vector) != rows:
        raise InputError(f"{name} must hold one value per row ({rows:,}), but it holds {len(vector):,}.")
    if len(vector) == 0:
        raise InputError(f"{name} must hold at least one value, but it holds 0.")
    return vector
