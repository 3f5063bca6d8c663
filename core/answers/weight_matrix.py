"""Checking W~, the weights of least squares for K classes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .. import least_squares
from ..errors import InputError
from ..inputs import Floats, Ints, as_matrix
from .coefficients import NEGLIGIBLE, RELATIVE_ALLOWANCE
from .names import Group, Numbers
from .parsing import numbers_in
from .remarks import allows_a_remark
from .verdict import Reading, Slip, Verdict, judge
from .weight_names import CONSTANTS

TRANSPOSED = Slip("transposed", "the matrix is transposed, with a row for each class", excusable=True)
BIAS_LAST = Slip("bias_last", "the column of ones comes last in X̃, so that the biases do", excusable=True)
PLUS_MINUS = Slip("plus_minus_targets", "the targets are -1 and 1 instead of 0 and 1")
CENTRED = Slip("centred", "the features are centred first, and the biases are not moved back")


@allows_a_remark
def check_weight_matrix(text: str, x: ArrayLike, y: ArrayLike) -> Verdict:
    """W~ row by row: the biases and then each feature's weights, with a column per class in sorted order.

    Or one named list for each class, with its bias first.
    """
    numbers, inputs = numbers_in(text, may_have_index=False), as_matrix(x)
    model = least_squares.fit_classifier(inputs, y)
    weights, classes = model.weights, [str(label) for label in model.classes]
    order = _order(numbers, len(weights), classes)
    terms = ["the bias", *(f"feature {feature}" for feature in range(1, len(weights)))]
    with np.errstate(all="ignore"):
        negligible = NEGLIGIBLE / max(1.0, np.abs(inputs).max())
    weights = np.where(np.abs(weights) < 1e-3 * negligible, 0.0, weights)  # 0 but for rounding

    def answer(slips: Sequence[Slip]) -> Floats:
        matrix = weights.copy()
        if CENTRED in slips:
            matrix[0] += inputs.mean(axis=0) @ matrix[1:]
        if PLUS_MINUS in slips:
            matrix *= 2
            matrix[0] -= 1
        matrix = np.roll(matrix, -1, axis=0) if BIAS_LAST in slips else matrix
        return (matrix.T if TRANSPOSED in slips else matrix).ravel()

    reading = Reading(
        numbers.values[order],
        numbers.tolerances[order],
        lambda place: f"{terms[place // len(classes)]} of class {classes[place % len(classes)]}",
        answer,
        lambda values: RELATIVE_ALLOWANCE * np.abs(values) + negligible,
    )
    verdict = judge([reading], [[TRANSPOSED], [BIAS_LAST], [PLUS_MINUS, CENTRED]])
    if model.rank < len(weights) and not verdict.right:
        raise InputError(
            f"X̃ has {len(weights):,} columns but rank {model.rank:,}, so many matrices fit equally well, and "
            "this is not the one of least norm. Drop the features that repeat others."
        )
    return verdict


def _order(numbers: Numbers, rows: int, classes: list[str]) -> Ints:
    """The places of W~'s entries among the numbers, row by row."""
    values, groups, columns = numbers.values, numbers.groups, len(classes)
    sizes = [len(group.places) for group in groups]
    if sizes == [columns] * rows and any(map(_is_bias, groups)):
        return np.concatenate(
            [group.places for group in sorted(groups, key=lambda group: not _is_bias(group))]
        )
    if sizes == [rows] * columns:
        named = {_class_of(group, classes): group for group in groups}
        if named.keys() == set(classes):
            return np.array([named[label].places for label in classes]).T.ravel()
        if rows != columns:
            return np.array([group.places for group in groups]).T.ravel()
    if len(values) == rows * columns:
        return np.arange(len(values))
    # pandas numbers the rows, and the columns too unless they have names.
    header = len(values) - rows * (columns + 1)
    if header in (0, columns):
        table = np.arange(header, len(values)).reshape(rows, -1)
        if values[table[0, 0]] in (0, 1) and (np.diff(values[table[:, 0]]) == 1).all():
            return table[:, 1:].ravel()
    raise InputError(
        f"W̃ has {rows:,} rows, the biases first, and a column for each of {columns:,} classes: "
        f"{rows * columns:,} numbers in all, but {len(values):,} were given."
    )


def _is_bias(group: Group) -> bool:
    return any(name.words & CONSTANTS or name.text in ("b", "w0", "w_0") for name in group.names[-1:])


def _class_of(group: Group, classes: list[str]) -> str | None:
    """The class in a name such as w_A or "class A"."""
    name = group.names[-1].text if group.names else ""
    return next(
        (label for label in classes if name in (label, f"w{label}", f"w_{label}", f"class {label}")), None
    )
