"""Checking an error curve: k-NN for classes or numbers, and polynomials."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from .. import knn, polynomial
from ..curves import Curve
from ..errors import InputError
from ..inputs import Floats, Ints, Labels, as_count, as_labels, as_matrix, as_vector, check_choice
from .members import listed
from .names import Numbers, check_once, subscripts
from .parsing import numbers_in
from .remarks import allows_a_remark
from .tie_orders import FURTHER_NEIGHBORS, MOST_COUNTS, TieOrders
from .verdict import Reading, Slip, Verdict, judge

CURVES = ("train", "test", "leave_one_out")
# Wide enough for float32, and for normal equations on a modest degree.
RELATIVE_ALLOWANCE = 1e-6
MOST_NEIGHBORS = 20_000_000
MOST_TIE_CLASSES = 10
# Fewer errors than this can lie within the range of the tie orders by chance.
FEWEST_FOR_A_GUESS = 3

LATER_ROW = Slip("later_row", "a distance tie goes to the later row instead of the earlier one")
FLOAT_TIES = Slip(
    "float_rounding", "float rounding hides a distance tie, between rows that on paper are equally far away"
)
UNSTABLE_SORT = Slip(
    "unstable_sort",
    "rows that are equally far away are taken in no fixed order, as with scikit-learn's classifier, or "
    'np.argsort without kind="stable"',
)
SCIKIT_LEARN = Slip(
    "scikit_learn",
    "you use scikit-learn's KNeighborsClassifier, which gives a level vote to the first class, and takes "
    "rows that are equally far away in no fixed order",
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
OTHER_CURVES = {
    "train": {LEFT_OUT: "leave_one_out", SWAPPED: "test"},
    "test": {SWAPPED: "train"},
    "leave_one_out": {LEFT_IN: "train"},
}
# The words by which a list's name says what it holds.
_CURVE_WORDS = {
    "train": {"train", "training", "trn"},
    "test": {"test", "testing", "tst"},
    "leave_one_out": {"loo", "loocv", "leave"},
}
_OTHER_MEASURES = {"accuracy", "accuracies", "acc", "rmse", "rms", "sse", "rss", "mae"}


@allows_a_remark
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
    last: int | None = None,
    scale: ArrayLike | None = None,
) -> Verdict:
    """Errors as rates, percentages or counts, at k = first, first + step, ..., or at the text's own k.

    In this and the other curves, the answer is not `complete` if it lacks a value up to `last`.
    """
    numbers, x = _parse(text, "k"), as_matrix(x_train, "x_train")
    y = as_labels(y_train, "y_train", rows=len(x))
    sizes = curve_sizes(which, len(x), y_test)
    ks = _ks(numbers, first, step, which, sizes)
    others = other_vote_rules(y, y_tie)

    @cache
    def votes(order: int, exact: bool) -> knn.SplitVotes:
        return knn.vote_split(x[::order], y[::order], x_test, y_test, ks.max(), scale=scale, exact_ties=exact)

    def rates(slips: Sequence[Slip]) -> Floats:
        tie_class = next((others[slip] for slip in slips if slip in others), y_tie)
        curve = votes(-1 if LATER_ROW in slips else 1, FLOAT_TIES not in slips).curve(tie_class)
        errors = getattr(curve, _reported(which, slips))[ks - 1]
        return 1 - errors if ACCURACY in slips else errors

    def reading(unit: str) -> Reading:
        def all_wrong(slips: Sequence[Slip]) -> int:
            """The error in this unit if every row is misclassified."""
            return {"rates": 1, "percentages": 100, "counts": sizes[_reported(which, slips)]}[unit]

        one_row = all_wrong(()) / sizes[which]
        return Reading(
            numbers.values,
            np.zeros_like(numbers.tolerances) if unit == "counts" else numbers.tolerances,
            lambda place: f"k = {ks[place]}",
            lambda slips: (rates(slips) * all_wrong(slips)).round(9 if unit == "counts" else 16),
            lambda answer: np.minimum(RELATIVE_ALLOWANCE * answer, one_row / 4) + 1e-15,
            note="" if unit == "rates" else f"The numbers were read as {unit}.",
            spacing=one_row,
        )

    def likely_slips(reading: Reading) -> list[Slip]:
        """The slips, if another order of rows that are equally far away can give these numbers."""
        cells = sizes[which] * (ks.max() + FURTHER_NEIGHBORS) * len(np.unique(y))
        if len(ks) < FEWEST_FOR_A_GUESS or cells > MOST_COUNTS:
            return []
        queries = {"train": (x, y), "test": (x_test, y_test), "leave_one_out": (None, y)}[which]
        orders = TieOrders(x, y, queries[0], np.asarray(queries[1]), ks, scale)
        first_class, slack = orders.classes[0].item(), reading.tolerances + 1e-9
        everything = reading.spacing * sizes[which]
        # With three classes the range also spans the ways to settle a level vote, which no sort changes.
        by_order = [(UNSTABLE_SORT, y_tie)] if (orders.fewest != orders.most).any() else []
        for slip, label in (*by_order, (SCIKIT_LEARN, first_class)):
            least, most = (everything * rates for rates in orders.error_range(label))
            for errors, slips in ((reading.given, [slip]), (everything - reading.given, [slip, ACCURACY])):
                if ((least - slack <= errors) & (errors <= most + slack)).all():
                    return slips
        return []

    groups = [list(others), _curve_slips(which, sizes), [ACCURACY], [FLOAT_TIES], [LATER_ROW]]
    verdict = judge([reading(unit) for unit in _units(numbers)], groups, likely_slips=likely_slips)
    for name in numbers.names:
        if name.stem == "y_tie" and str(name.subscript) not in ("None", _shown(y_tie)) and not verdict.slip:
            raise InputError(
                f"These numbers are for {name.text}, but the check uses another. Change its y_tie."
            )
    return _up_to(_as_named(verdict, numbers, which), "k", ks, first, step, last)


@allows_a_remark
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
    last: int | None = None,
    scale: ArrayLike | None = None,
) -> Verdict:
    """Mean squared errors of the plain mean, at k = first, first + step, ..., or at the text's own k."""
    numbers, x = _parse(text, "k"), as_matrix(x_train, "x_train")
    y = as_vector(y_train, "y_train", rows=len(x))
    sizes = curve_sizes(which, len(x), y_test)
    ks = _ks(numbers, first, step, which, sizes)

    @cache
    def curve(order: int, exact: bool) -> Curve:
        return knn.regression_curve(
            x[::order], y[::order], x_test, y_test, ks.max(), scale=scale, exact_ties=exact
        )

    def errors(name: str, slips: Sequence[Slip]) -> Floats:
        return getattr(curve(-1 if LATER_ROW in slips else 1, FLOAT_TIES not in slips), name)[ks - 1]

    reading = _squared_errors(numbers, "k", ks, errors, which, sizes, y)
    groups = [_curve_slips(which, sizes), [RMSE, SUM], [FLOAT_TIES], [LATER_ROW]]
    return _up_to(_as_named(judge([reading], groups), numbers, which), "k", ks, first, step, last)


@allows_a_remark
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
    last: int | None = None,
) -> Verdict:
    """Mean squared errors at degree = first, first + step, ..., or at the text's own degrees."""
    numbers, y = _parse(text, "degree"), as_vector(y_train, "y_train")
    sizes = curve_sizes(which, len(y), y_test)
    degrees = _settings(numbers, first, step, "degree", 0, polynomial.MAX_DEGREE)
    curve = polynomial.error_curve(x_train, y, x_test, y_test, degrees.max())
    reading = _squared_errors(
        numbers, "degree", degrees, lambda name, slips: getattr(curve, name)[degrees], which, sizes, y
    )
    advice = "If only high degrees differ, raw powers of x have lost their digits: centre and scale x first."
    groups = [_curve_slips(which, sizes), [RMSE, SUM]]
    verdict = judge([reading], groups, advice=lambda _: advice if degrees.max() > 3 else "")
    return _up_to(_as_named(verdict, numbers, which), "degree", degrees, first, step, last)


def _parse(text: str, key: str) -> Numbers:
    """The numbers of plain text, with the subscripts of names such as error_3 as their index."""
    numbers = numbers_in(text)
    places, names = subscripts(numbers, key, f"{key} = 3: 0.25")
    if not names:
        return numbers
    index = np.array([name.subscript for name in names])
    return replace(numbers, values=numbers.values[places], tolerances=numbers.tolerances[places], index=index)


def _as_named(verdict: Verdict, numbers: Numbers, which: str) -> Verdict:
    """Refuse a list that is named as another curve or measure, unless a slip already says so."""
    other_words = set(_OTHER_MEASURES)
    if not any(name.words & _CURVE_WORDS[which] for name in numbers.names):
        other_words.update(*_CURVE_WORDS.values())
    others = [name.text for name in numbers.names if name.words & other_words]
    if others and verdict.slip is None:
        wanted = {"train": "training", "test": "test", "leave_one_out": "leave-one-out"}[which]
        raise InputError(
            f"These numbers are named “{others[0][:30]}”, but the check is of the {wanted} error. "
            "Give that, or choose another check."
        )
    return verdict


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


def curve_sizes(which: str, rows: int, y_test: ArrayLike | None) -> dict[str, int]:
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
    return _settings(numbers, first, step, "k", 1, largest_k(which, sizes))


def largest_k(which: str, sizes: dict[str, int]) -> int:
    return min(sizes["train"] - (which == "leave_one_out"), max(MOST_NEIGHBORS // sum(sizes.values()), 50))


def _up_to(verdict: Verdict, name: str, values: Ints, first: int, step: int, last: int | None) -> Verdict:
    """Say so if the answer lacks some of first, first + step, ..., last, or if a wrong one has others too."""
    if last is None:
        return verdict
    asked = np.arange(first, as_count(last, f"The last {name}", first, 1_000_000) + 1, step)
    if not verdict.right and not verdict.slip and len(extra := np.setdiff1d(values, asked)):
        surplus = f"No number was asked for at {name} = {listed(extra.tolist())}."
        verdict = replace(verdict, conclusive=False).adding(surplus)
    if not (missing := np.setdiff1d(asked, values).tolist()):
        return verdict
    return replace(verdict, complete=False).adding(f"There is no number for {name} = {listed(missing)}.")


def _settings(numbers: Numbers, first: int, step: int, name: str, low: int, high: int) -> Ints:
    """The k or degree of each number. An unnamed index from 0, where k starts at 1, only counts the lines."""
    values = numbers.index
    if values is not None:
        check_once(values, f"{name} =")
    if values is not None and values.min() < low and numbers.key:
        raise InputError(f"{name} starts at {low}, but these numbers start at {name} = {values.min()}.")
    if values is None or values.min() < low:
        start = as_count(first, f"The first {name}", low, high)
        lines = np.arange(len(numbers.values)) if values is None else values
        values = start + as_count(step, "step", 1, 1_000_000) * lines
    if values.max() > high:
        raise InputError(
            f"Here {name} can be at most {high:,}, but these {len(values):,} numbers run to "
            f"{name} = {values.max():,}. Paste one curve, with one number for each {name}."
        )
    return values


def _reported(which: str, slips: Sequence[Slip]) -> str:
    return next((name for slip, name in OTHER_CURVES[which].items() if slip in slips), which)


def _curve_slips(which: str, sizes: dict[str, int]) -> list[Slip]:
    return [slip for slip, name in OTHER_CURVES[which].items() if name in sizes]


def other_vote_rules(y: Labels, y_tie: object) -> dict[Slip, object]:
    labels = np.unique(y).tolist()[:MOST_TIE_CLASSES]
    rules = {}
    for label in labels:
        remark = " (as in scikit-learn's classifier)" if label == labels[0] else ""
        rules[Slip("other_y_tie", f"a level vote goes to class {_shown(label)}{remark}")] = label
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
