"""Judge whether a table's first row names its columns."""

import re
from itertools import pairwise

from .like import is_header_like
from .notes import Notes, quote
from .table import Table
from .top_rows import EMPTY, NUMBER, WHOLE, WORD, Row, TopRows

YEAR = re.compile(r"(19|20)\d\d")


def has_header(top: TopRows, like: Table | None, notes: Notes) -> bool:
    """Whether the first row holds names. A guess comes with a warning."""
    verdict, sure = _judge_first_row(top)
    if like:
        verdict, sure = is_header_like(like, top.rows[0], verdict, sure and len(top.rows) > 1)
    reading, other = ("column names", "data") if verdict else ("data", "column names")
    sentence = f"The first row, {quote(', '.join(top.rows[0].cells))}, is read as {reading}."
    notes.add(
        sentence if sure else f"{sentence} If it is {other}, change the header row option.", warning=not sure
    )
    return verdict


def _judge_first_row(top: TopRows) -> tuple[bool, bool]:
    """Whether it is a header, and whether that is sure."""
    first = top.rows[0]
    if len(top.rows) == 1:
        return NUMBER not in first.kinds or all(first.quoted), True
    kinds = first.kinds_in(top.numeric)
    words, numbers = kinds.count(WORD), kinds.count(NUMBER)
    below = [row for row in top.typical if row is not first]
    if top.numeric and len(first.cells) >= top.extent and _only_names_are_quoted(first, below):
        return True, True
    if numbers:
        if (series := _is_series(top, first)) is not None:
            return series, False
        return words >= numbers and not resembles_data(top, first), not words
    if words > 1 or first.width == top.extent - 1:
        return True, True
    if words:
        # One word above the numbers may be a typo, such as "about 5", in a row of data.
        word = first.cell(top.numeric[kinds.index(WORD)])
        return True, not (re.search(r"\b\d", word) or resembles_data(top, first))
    if resembles_data(top, first):
        alike, unlike = _likeness(top, first)
        recurs = any(row.cell(at) == cell for row in top.rows[1:] for at, cell in enumerate(first.cells))
        return False, recurs and alike > unlike
    repeats = any(len({row.cell(column) for row in below}) <= len(below) / 5 for column in range(top.extent))
    return WORD in first.kinds, repeats and not top.numeric


def _only_names_are_quoted(first: Row, below: list[Row]) -> bool:
    cells = (cell for row in below for cell in zip(row.quoted, row.kinds, strict=True))
    return all(first.quoted) and (True, NUMBER) not in cells


def _is_series(top: TopRows, first: Row) -> bool | None:
    """Whether evenly spaced whole numbers (years, or pandas' 0, 1, 2) are names. None if there are none."""

    def numbers(row: Row) -> list[str]:
        return [row.cell(column) for column in top.numeric if row.kinds[column : column + 1] == NUMBER]

    def series(row: Row) -> list[int]:
        cells = numbers(row)
        values = [int(cell) for cell in cells] if all(map(WHOLE.fullmatch, cells)) else []
        steps = {b - a for a, b in pairwise(values)}
        return values if len(steps) == 1 and min(steps) > 0 else []

    values, below = series(first), top.rows[1:]
    empty_corner = first.kinds[0] == EMPTY and all(row.cells[0] for row in below)
    if empty_corner and first.cells[1:] == [str(number) for number in range(top.extent - 1)]:
        return True
    if all(map(YEAR.fullmatch, numbers(first))) and (values or WORD in first.kinds):
        return None if any(YEAR.fullmatch(row.cell(top.numeric[-1])) for row in below) else bool(values)
    if not values:
        return None
    fractions = not all(WHOLE.fullmatch(cell) for row in below for cell in numbers(row))
    if len(values) == 2:
        return False if values == [0, 1] and fractions and top.extent == 2 else None
    if any(map(series, below)):
        return None
    return len(values) >= 5 or WORD in first.kinds_in(top.numeric) or (fractions and values[0] == 0)


def resembles_data(top: TopRows, first: Row) -> bool:
    """Whether the text in `first` is like the text below: the same labels, or the same pattern of digits."""
    alike, unlike = _likeness(top, first)
    return alike > 0 and alike >= unlike


def _likeness(top: TopRows, first: Row) -> tuple[int, int]:
    """How many words in `first` are like those below them, and how many stand out from a few labels."""

    def shape(cell: str) -> str:
        return re.sub(r"\d+", "0", cell[:100].lower())

    alike = unlike = 0
    below = [row for row in top.rows if row is not first]
    for column, cell in enumerate(first.cells):
        if first.kinds[column] != WORD or column in top.numeric:
            continue
        shapes = {shape(row.cell(column)) for row in below}
        alike += shape(cell) in shapes
        unlike += shape(cell) not in shapes and len(shapes) <= len(below) / 2
    return alike, unlike
