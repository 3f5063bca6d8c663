"""Checking an error curve: k-NN for classes or numbers, and polynomials."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from .. import knn, polynomial
from ..curves import Curve
from ..errors import InputError
from ..inputs import Floats, Ints, Labels, as_count, as_labels, as_matrix, as_vector, check_choice
from .parsing import Numbers, parse_numbers
from .verdict import Reading, Slip, Verdict, judge

CURVES = ("train", "test", "leave_one_out")
# Wide enough for float32, and for normal equations on a modest degree.
RELATIVE_ALLOWANCE = 1e-6
MOST_NEIGHBORS = 20_000_000
MOST_TIE_CLASSES = 10

LATER_ROW = Slip("later_row", "a distance tie goes to the later row instead of the earlier one")
FLOAT_TIES = Slip(
    "float_rounding", "float rounding hides a distance tie, between rows that on paper are equally far away"
)
LEFT_OUT = Slip(
    "own_row_left_out", "each training row is left out of its own prediction, as in leave-one-out"
)
LEFT_IN = Slip(
    "own_row_left_in", "each row is left in for its own prediction, which gives the training error"
)
SWAPPED = Slip("train_test_swapped", "the training and test errors are swapped")
ACCURACY = Slip("accuracy", "you report the accuracy instead of the error")
RMSE = Slip("rmse", "you report the root of the mean squared error")
SUM = Slip("sum", "you sum the squared errors instead of averaging them")

# For each curve asked for: the slips that give another curve instead.
_OTHER_CURVES = {
    "train": {LEFT_OUT: "leave_one_out", SWAPPED: "test"},
    "test": {SWAPPED: "train"},
    "leave_one_out": {LEFT_IN: "train"},
}


def check_knn_curve(
    text: str,
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    *,
    which: str = "train",
    y_tie: object = None,
    first: int = 1,
    step: int = 1,
    scale: ArrayLike | None = None,
) -> Verdict:
    """Errors as rates, percentages or counts, at k = first, first + step, ..., or at the text's own k."""
    numbers, x = parse_numbers(text), as_matrix(x_train, "x_train")
    y = as_labels(y_train, "y_train", rows=len(x))
    sizes = _sizes(which, len(x), y_test)
    ks = _ks(numbers, first, step, which, sizes)
    others = _other_vote_rules(y, y_tie)

    @cache
    def votes(order: int, exact: bool) -> knn.SplitVotes:
        return knn.vote_split(x[::order], y[::order], x_test, y_test, ks.max(), scale=scale, exact_ties=exact)

    def rates(slips: Sequence[Slip]) -> Floats:
        favourite = next((others[slip] for slip in slips if slip in others), y_tie)
        curve = votes(-1 if LATER_ROW in slips else 1, FLOAT_TIES not in slips).curve(favourite)
        errors = getattr(curve, _reported(which, slips))[ks - 1]
        return 1 - errors if ACCURACY in slips else errors

    def reading(unit: str) -> Reading:
        def whole(slips: Sequence[Slip]) -> int:
            return {"rates": 1, "percentages": 100, "counts": sizes[_reported(which, slips)]}[unit]

        return Reading(
            numbers.values,
            numbers.tolerances * (unit != "counts"),
            lambda place: f"k = {ks[place]}",
            lambda slips: (rates(slips) * whole(slips)).round(9 if unit == "counts" else 16),
            lambda answer: np.minimum(RELATIVE_ALLOWANCE * answer, grain / 4) + 1e-15,
            note="" if unit == "rates" else f"The numbers were read as {unit}.",
            grain=(grain := whole(()) / sizes[which]),
        )

    groups = [list(others), _curve_slips(which, sizes), [ACCURACY], [FLOAT_TIES], [LATER_ROW]]
    return judge([reading(unit) for unit in _units(numbers)], groups)


def check_knn_regression_curve(
    text: str,
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    *,
    which: str = "train",
    first: int = 1,
    step: int = 1,
    scale: ArrayLike | None = None,
) -> Verdict:
    """Mean squared errors of the plain mean, at k = first, first + step, ..., or at the text's own k."""
    numbers, x = parse_numbers(text), as_matrix(x_train, "x_train")
    y = as_vector(y_train, "y_train", rows=len(x))
    sizes = _sizes(which, len(x), y_test)
    ks = _ks(numbers, first, step, which, sizes)

    @cache
    def curve(order: int, exact: bool) -> Curve:
        return knn.regression_curve(
            x[::order], y[::order], x_test, y_test, ks.max(), scale=scale, exact_ties=exact
        )

    def errors(name: str, slips: Sequence[Slip]) -> Floats:
        return getattr(curve(-1 if LATER_ROW in slips else 1, FLOAT_TIES not in slips), name)[ks - 1]

    reading = _squared_errors(numbers, "k", ks, errors, which, sizes, y)
    return judge([reading], [_curve_slips(which, sizes), [RMSE, SUM], [FLOAT_TIES], [LATER_ROW]])


def check_polynomial_curve(
    text: str,
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    *,
    which: str = "train",
    first: int = 0,
    step: int = 1,
) -> Verdict:
    """Mean squared errors at degree = first, first + step, ..., or at the text's own degrees."""
    numbers, y = parse_numbers(text), as_vector(y_train, "y_train")
    sizes = _sizes(which, len(y), y_test)
    degrees = _settings(numbers, first, step, "degree", 0, polynomial.MAX_DEGREE)
    curve = polynomial.error_curve(x_train, y, x_test, y_test, degrees.max())
    reading = _squared_errors(
        numbers, "degree", degrees, lambda name, slips: getattr(curve, name)[degrees], which, sizes, y
    )
    hint = "If only high degrees differ, raw powers of x have lost their digits: centre and scale x first."
    return judge([reading], [_curve_slips(which, sizes), [RMSE, SUM]], hint=hint if degrees.max() > 3 else "")


def _squared_errors(
    numbers: Numbers,
    setting: str,
    values: Ints,
    errors: Callable[[str, Sequence[Slip]], Floats],
    which: str,
    sizes: dict[str, int],
    y: Floats,
) -> Reading:
    def answer(slips: Sequence[Slip]) -> Floats:
        name = _reported(which, slips)
        mean = errors(name, slips)
        return np.sqrt(mean) if RMSE in slips else mean * (sizes[name] if SUM in slips else 1)

    def allowance(answer: Floats) -> Floats:
        # An exact fit leaves a program with residuals near 0, not at 0.
        return RELATIVE_ALLOWANCE * answer + np.square(min(1e-7 * np.ptp(y / 2), 1e150))

    return Reading(
        numbers.values, numbers.tolerances, lambda place: f"{setting} = {values[place]}", answer, allowance
    )


def _sizes(which: str, rows: int, y_test: ArrayLike | None) -> dict[str, int]:
    """How many rows each available curve is measured on."""
    check_choice(which, "which", CURVES)
    sizes = {"train": rows, "leave_one_out": rows}
    if y_test is not None:
        sizes["test"] = len(as_labels(y_test, "y_test"))
    if which not in sizes:
        raise InputError(
            "A test error needs test rows, but there are none. Split the data, or add a test file."
        )
    if which == "leave_one_out" and rows < 2:
        raise InputError("Leave-one-out needs at least 2 training rows, but there is 1.")
    return sizes


def _ks(numbers: Numbers, first: int, step: int, which: str, sizes: dict[str, int]) -> Ints:
    largest = min(sizes["train"] - (which == "leave_one_out"), max(MOST_NEIGHBORS // sum(sizes.values()), 50))
    return _settings(numbers, first, step, "k", 1, largest)


def _settings(numbers: Numbers, first: int, step: int, name: str, low: int, high: int) -> Ints:
    """The k or degree of each number. An index from 0 where k starts at 1 only counts the lines."""
    values = numbers.index
    if values is None or values.min() < low:
        start = as_count(first, f"The first {name}", low, high)
        values = start + as_count(step, "step", 1, 1_000_000) * np.arange(len(numbers.values))
    if values.max() > high:
        raise InputError(
            f"Here {name} can be at most {high:,}, but these {len(values):,} numbers run to "
            f"{name} = {values.max():,}. Paste one curve, with one number for each {name}."
        )
    return values


def _reported(which: str, slips: Sequence[Slip]) -> str:
    return next((name for slip, name in _OTHER_CURVES[which].items() if slip in slips), which)


def _curve_slips(which: str, sizes: dict[str, int]) -> list[Slip]:
    return [slip for slip, name in _OTHER_CURVES[which].items() if name in sizes]


def _other_vote_rules(y: Labels, y_tie: object) -> dict[Slip, object]:
    labels = np.unique(y).tolist()[:MOST_TIE_CLASSES]
    rules = {Slip("other_y_tie", f"a level vote goes to class {_shown(label)}"): label for label in labels}
    rules[Slip("other_y_tie", "a level vote goes to the class of the nearest neighbour")] = None
    return {slip: label for slip, label in rules.items() if not np.array_equal(label, y_tie)}  # type: ignore[arg-type]


def _shown(label: object) -> str:
    return f"{label:g}" if isinstance(label, float) else str(label)


def _units(numbers: Numbers) -> list[str]:
    """What the numbers could be, the most exact reading first."""
    if numbers.percent:
        return ["rates"]
    values = numbers.values
    if (values == values.round()).all():
        return ["counts", "rates"] if values.max() <= 1 else ["counts", "percentages"]
    return ["rates", "percentages"] if values.max() <= 1 else ["percentages"]
