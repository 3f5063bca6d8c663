"""Checking which k has the least error."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .. import knn
from ..curves import minimisers
from ..errors import InputError
from ..inputs import as_count, as_labels, as_matrix
from .error_curves import OTHER_CURVES, curve_sizes, largest_k, other_vote_rules
from .members import listed, whole_numbers
from .notation import plain
from .verdict import Slip, Verdict, caused_by, on_members

EXAMPLE = "k = 3, or k = 3 and 9"

LARGEST = Slip("largest_error", "you take the k with the largest error, or with the least accuracy")

_VALUE = r"(?<![0-9.])[0-9]{1,9}(?:\.[0-9]{1,20})?(?: ?(?:/|of|out of) ?[0-9]{1,9})?(?: ?%)?"
_MEASURE = r"(?:errors?|mistakes?|wrong|misclassifi[a-z]{2,7})"
# What an answer may say beside its k: "4 errors", "error = 4/14", "0.286".
_ERROR = re.compile(
    rf"({_VALUE}) {_MEASURE}|{_MEASURE}(?: rate)?(?: of| is| ?=)? ?({_VALUE})"
    r"|(?<![0-9.])([0-9]{1,9}(?:\.[0-9]{0,20}[1-9] ?%?|/[0-9]{1,9}| ?%))",
    re.IGNORECASE,
)
_TITLE = re.compile(r"\b(?:(?:data ?)?set ?|A)[0-9]\b", re.IGNORECASE)


def check_best_k(
    text: str,
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    *,
    which: str = "leave_one_out",
    y_tie: object = None,
    first: int = 1,
    last: int = 15,
    step: int = 1,
    scale: ArrayLike | None = None,
) -> Verdict:
    """Every k of first, first + step, ..., last at which k-NN misclassifies the fewest rows.

    Some of several such k are right, but not `complete`.
    """
    given, x = _read(plain(text)), as_matrix(x_train, "x_train")
    y = as_labels(y_train, "y_train", rows=len(x))
    sizes = curve_sizes(which, len(x), y_test)
    first = as_count(first, "The first k", 1, largest_k(which, sizes))
    last = min(as_count(last, "The last k", first, 1_000_000_000), largest_k(which, sizes))
    ks = np.arange(first, last + 1, as_count(step, "step", 1, 1_000_000))
    votes = knn.vote_split(x, y, x_test, y_test, ks.max(), scale=scale)

    def best(name: str = which, tie_class: object = y_tie, sign: int = 1) -> list[int]:
        errors = getattr(votes.curve(tie_class), name)[ks - 1]
        return minimisers(ks, errors if sign > 0 else 1 - errors).tolist()

    right = best()

    def verdict(hint: str) -> Verdict:
        return on_members(given, right, "k = {}", hint, f"The error is least at k = {listed(right)}.")

    if given == right:
        return verdict("Right.")
    if set(given) < set(right):
        return replace(
            verdict("Right, but another k does just as well. Give them all."), right=True, complete=False
        )
    if not np.isin(given, ks).all():
        choice = f"The choice is among k = {listed(ks.tolist())}."
        if len(given) > 1:  # some of them may be errors
            raise InputError(f"{choice} Give only the best of these.")
        return verdict(f"Not right. {choice}")
    slipped = {slip: best(name) for slip, name in OTHER_CURVES[which].items() if name in sizes}
    slipped |= {slip: best(tie_class=label) for slip, label in other_vote_rules(y, y_tie).items()}
    for slip, values in (slipped | {LARGEST: best(sign=-1)}).items():
        if given == values:
            return verdict(f"Not right. {caused_by([slip])}").with_slip(slip)
    return verdict(
        "Not right. Another k has a smaller error. Check your errors against k to see where they differ."
    )


def _read(text: str) -> list[int]:
    """The values of k. Two titles or two different errors mean that it is more than one answer."""
    errors = {"".join(groups) for groups in _ERROR.findall(text)}
    titles, rest = set(_TITLE.findall(text.lower())) - {"a2"}, _ERROR.sub(" ", _TITLE.sub(" ", text))
    if len(titles) > 1 or (len(errors) > 1 and len(re.findall(r"\bk\b", text, re.IGNORECASE)) > 1):
        raise InputError(f"Give only the best k, for one data set, as in: {EXAMPLE}.")
    return whole_numbers(rest, "k|with", EXAMPLE)
