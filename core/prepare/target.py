"""Guess which column is to be predicted, and say whether the table settles it."""

import re
from collections import Counter

import pandas as pd

from .columns import Column
from .names import is_unnamed, words
from .relations import predictability, relatedness

# These say "predict me" in any table. The others are often predicted, but just as often features.
ROLE_NAMES = {"target", "label", "labels", "class", "y", "outcome", "response"}
USUAL_TARGETS = {
    "survived", "species", "variety", "diagnosis", "quality", "churn", "default", "mpg", "price", "sales",
    "medv", "value",
}  # fmt: skip


def candidates(columns: dict[str, Column]) -> list[Column]:
    """The columns that could be the target, in the table's order."""
    varying = [c for c in columns.values() if c.distinct > 1 and not c.is_split_flag]
    usable = [c for c in varying if not c.why_no_feature or (c.looks_like_class and _is_plain_class(c))]
    if len(usable) < 2:  # then what looks like a counter is a variable
        usable = [c for c in varying if c.numeric or c in usable]
    return usable or varying or list(columns.values())


def ranked(columns: dict[str, Column], sample: pd.DataFrame) -> tuple[list[Column], bool]:
    """The candidates, likeliest first, and whether the first is sure."""
    usable = candidates(columns)
    named = _named(usable)
    settled = _by_name(usable, named) or _odd_name_out(usable)
    if not settled and len(usable) <= 2:
        settled = _of_two(usable, named)
    if not settled and (clear := _clear_class(usable, sample)) and named in ([], [clear]):
        settled = clear
    scores = _scores(columns, usable, named)
    if not settled:  # the other columns were gathered to explain the target, so it goes with most of them
        for name, share in relatedness(sample[list(scores)]).items():
            scores[name] += 2 * share
    order = sorted(range(len(usable)), key=lambda i: (usable[i] is settled, scores[usable[i].name], i))
    return [usable[i] for i in reversed(order)], settled is not None


def _scores(columns: dict[str, Column], usable: list[Column], named: list[Column]) -> dict[str, float]:
    """Targets tend to have a telling name, stand at an end, have two classes and have no gaps."""
    complete = [c for c in usable if c.missing <= 0.02 * c.known] or usable
    first, last = complete[0], complete[-1]
    scores = {c.name: 3.0 if c in named else 0.0 for c in usable}
    scores[first.name] += 1.5
    varying = [c for c in columns.values() if c.distinct > 1 and not c.is_split_flag]
    scores[last.name] += 2 if last in varying[-1:] else 1
    for column in complete:
        scores[column.name] += 0.6 if column.distinct == 2 else 0
    # In a table of categories throughout, a first column of two classes is likelier than a last one of many.
    if first.distinct == 2 < last.distinct and not (first.numeric or last.numeric):
        scores[first.name] += 1
    return scores


def _is_plain_class(column: Column) -> bool:
    return not column.is_identifier and column.missing <= column.known


def has_role_name(column: Column) -> bool:
    return "".join(words(column.name)) in ROLE_NAMES or "target" in words(column.name)


def _named(usable: list[Column]) -> list[Column]:
    """The columns with a telling name."""
    named = [c for c in usable if has_role_name(c) or set(words(c.name)[-1:]) & USUAL_TARGETS]
    names = [c.name.lower() for c in usable]
    # Beside x, y is a coordinate if z or classes are there too.
    if "x" in names and len(usable) > 2 and ("z" in names or _has_other_class_at_an_end(usable)):
        return [c for c in named if c.name.lower() != "y" or (c.looks_like_class and c is usable[-1])]
    return named


def _has_other_class_at_an_end(usable: list[Column]) -> bool:
    return usable[-1].looks_like_class and usable[-1].name.lower() not in ("x", "y")


def _by_name(usable: list[Column], named: list[Column]) -> Column | None:
    """A telling name settles it if no other competes, and its place agrees."""
    roles = [c for c in named if has_role_name(c)]
    if len(roles) == 1:
        # "Class" is also a seat on a ship or a year at school.
        ambiguous = roles[0].name.lower() in ("class", "response") and roles[0] is not usable[-1]
        if not ambiguous or (roles[0] is usable[0] and len(named) == 1):
            return roles[0]
    if len(named) == 1 and named[0] in (usable[0], usable[-1]):
        return named[0]
    return None


def _odd_name_out(usable: list[Column]) -> Column | None:
    """The one column beside a numbered family, such as pixel1, pixel2, pixel3."""
    stems = [re.sub(r"\d+", "0", c.name) for c in usable]
    counts = Counter(stems)
    if len(usable) < 3 or len(counts) != 2 or any(is_unnamed(c.name) for c in usable):
        return None
    return next((usable[end] for end in (-1, 0) if counts[stems[end]] == 1), None)


def _of_two(usable: list[Column], named: list[Column]) -> Column:
    """The second column, unless only the first holds text."""
    first, second = usable[0], usable[-1]
    return first if second.numeric and not first.numeric and second not in named else second


def _clear_class(usable: list[Column], sample: pd.DataFrame) -> Column | None:
    """The one column of classes, at an end of a table of measurements."""
    first, last = usable[0], usable[-1]
    # Classes usually come last. A count there, or any first column, could as well describe the row.
    if _is_only_class(last, usable) and (last.distinct == 2 or not last.numeric):
        return last
    for column in (last, first):
        if not _is_only_class(column, usable):
            continue
        if is_unnamed(column.name) and sample[column.name].is_monotonic_increasing:
            return column  # the examples are listed class by class
        names_a_group = (
            column is first and not is_unnamed(column.name) and max(len(usable), column.distinct) < 6
        )
        if not names_a_group and predictability(column.name, sample[[c.name for c in usable]]) >= 0.5:
            return column
    return None


def _is_only_class(column: Column, usable: list[Column]) -> bool:
    """Whether a column holds classes, with hardly a gap, and all others hold numbers of more variety."""
    least = 2 * column.distinct if column.numeric else min(2 * column.distinct, 5)
    measured = all(c.numeric and c.distinct >= least for c in usable if c is not column)
    return column.looks_like_class and column.missing <= 0.02 * column.known and measured
