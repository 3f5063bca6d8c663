"""Find where a table starts, whether its first row names the columns, and what the names are."""

import re
import statistics
from itertools import pairwise

import pyarrow as pa

from ..errors import InputError
from .columns import unguard
from .head import EMPTY, NUMBER, WORD, Head, Row
from .notes import Notes, count, show
from .table import ROW_NAMES

PREAMBLE_ROWS = 12
WHOLE = re.compile(r"-?\d{1,9}")


def find_start(head: Head, separator: str | None, header: bool | None, notes: Notes) -> int:
    """The number of lines above the header or the first row of data."""
    rows = head.plain
    prose = _prose_rows(head) if separator == "spaces" else 0
    start = next((at for at in range(prose, len(rows)) if not _is_title(head, rows[at], separator)), 0)
    start = _later_header(head, start)
    first = rows[start]
    above = [row for row in head.rows if row.line < first.line]
    lost_names = False
    if above and header is not False and not head.names_numbers(first):
        last = above[-1]
        adjacent = last.line == first.line - 1
        if (
            last.commented
            and (adjacent or not last.cells[0].startswith("# "))
            and _is_commented_header(head, last, first)
        ):
            first = above.pop()
        elif (
            adjacent and not last.commented and last.filled > 1 and last.width != head.width and head.numeric
        ):
            # Names that do not fit the rows are a fault to report, unless spaces within them are the cause.
            lost_names = separator == "spaces"
            first = first if lost_names else above.pop()
    if above:
        notes.tell(
            f"Skipped {count(first.line, 'line')} above the table, starting with "
            f"{show(' '.join(above[0].cells).strip())}. Set the rows to skip to change that.",
            warning=lost_names
            or any(not row.commented and (NUMBER in row.kinds or head.width == 1) for row in above),
        )
    elif first.line:
        notes.tell(f"Skipped {count(first.line, 'blank line')} above the table.", warning=head.width == 1)
    return first.line


def _prose_rows(head: Head) -> int:
    """The length of a description above the table, some of whose lines have the table's width by chance."""
    misfits = [at for at, row in enumerate(head.plain) if row.width != head.width and WORD in row.kinds]
    ends = [at + 1 for seen, at in enumerate(misfits) if 2 * seen > at > 3 and at + 3 < len(head.plain)]
    return max(ends, default=0)


def _is_title(head: Head, row: Row, separator: str | None) -> bool:
    if head.width == 1 and row.width == 1:
        followed = any(other.line == row.line + 1 for other in head.rows)
        return not followed and not row.terse and not row.quoted[0] and row not in head.typical
    kinds = row.kinds_in(head.numeric)
    if NUMBER in kinds and WORD not in kinds and (row.width >= head.extent or separator != "spaces"):
        return False
    if WORD not in row.kinds or row in head.typical:
        return False
    if row.width < head.extent:
        return row.width < head.extent - 1 or not _has_row_names(head, row)
    if len(row.cells) > head.width:
        return separator == "spaces"
    corner = row.kinds.startswith(EMPTY) and len(row.cells) == head.extent
    return (
        row.filled == 1
        and not corner
        and statistics.median(row.filled for row in head.typical) > 1
        and (bool(head.numeric) or head.extent > 2)
    )


def _later_header(head: Head, start: int) -> int:
    """Export details or group names may be as wide as the table. Then a fuller row of names follows them."""
    rows = head.plain
    for place in range(start + 1, min(start + PREAMBLE_ROWS, len(rows) - 1)):
        row, before = rows[place], rows[start:place]
        if not head.names_numbers(row) or row.width < head.extent - 1 or row.cells == rows[start].cells:
            continue
        if row.kinds.count(WORD) < sum(
            any(other.cell(column) for other in head.typical) for column in range(head.extent)
        ) - (head.extent > 2):
            continue
        apart = row.line > before[-1].line + 1 and rows[place + 1].line == row.line + 1
        thinner = all(
            other.filled < row.filled - (other.kinds[1:].count(WORD) == head.extent - 1 > 1)
            for other in before
        )
        sentence = head.width == 1 and all(" " in other.cells[0] and other.kinds == WORD for other in before)
        if (apart and (head.width > 1 or before[-1].kinds == WORD)) or thinner or sentence:
            return place
    return start


def _is_commented_header(head: Head, row: Row, first: Row) -> bool:
    """As NumPy writes one ("# x y"), or with a name that starts with the sign ("#", "% fat")."""
    if row.cells[0].startswith(("```", "sep=")) or NUMBER in row.kinds or not row.terse:
        return False
    if head.width == 1:
        return (bool(head.numeric) or row.cells[0][0] == "%") and len(row.cells[0].split()) <= 2
    fits = len(_bare_names(head, row)) == head.extent
    return fits and (
        bool(head.numeric) or _recurs(Head(head.plain), first) or not row.cells[0].startswith("# ")
    )


def _bare_names(head: Head, row: Row) -> list[str]:
    if not row.commented:
        return row.cells
    if row.cells[0] in ("#", "%") and len(row.cells) > head.extent:
        return row.cells[1:]
    return [re.sub(r"^# +(?!of )", "", row.cells[0]), *row.cells[1:]]


def _has_row_names(head: Head, header: Row) -> bool:
    """R leaves out the name of its first column, whose values are all different."""
    labels = [row.cells[0] for row in head.plain if row.line > header.line]
    counted = all(map(WHOLE.fullmatch, labels))
    if header.width == 1 and not header.quoted[0]:
        return False
    return (
        NUMBER not in header.kinds and len(set(labels)) == len(labels) and (counted or 0 not in head.numeric)
    )


def has_header(head: Head, notes: Notes) -> bool:
    """Whether the first row names the columns. A guess comes with a warning."""
    verdict, sure = _judge_first_row(head)
    reading = "column names" if verdict else "data"
    doubt = (
        ""
        if sure
        else f", but it could be {'data' if verdict else 'column names'}. Set the header option if so"
    )
    notes.tell(
        f"The first row, {show(', '.join(head.rows[0].cells))}, is read as {reading}{doubt}.",
        warning=not sure,
    )
    return verdict


def _judge_first_row(head: Head) -> tuple[bool, bool]:
    """Whether it is a header, and whether that is sure."""
    first = head.rows[0]
    if len(head.rows) == 1:
        return NUMBER not in first.kinds or all(first.quoted), True
    kinds = first.kinds_in(head.numeric)
    words, numbers = kinds.count(WORD), kinds.count(NUMBER)
    below = [row for row in head.typical if row is not first]
    quoted_below = any(
        quoted and kind == NUMBER for row in below for quoted, kind in zip(row.quoted, row.kinds, strict=True)
    )
    if (words and not numbers) or first.width == head.extent - 1 > numbers == 0:
        return True, True
    if head.numeric and all(first.quoted) and len(first.cells) >= head.extent and not quoted_below:
        return True, True
    if numbers:
        if (series := _is_series(head, first)) is not None:
            return series, False
        return words >= numbers and not _recurs(head, first), not words
    if _recurs(head, first):
        return False, True
    repeats = any(len({row.cell(column) for row in below}) <= len(below) / 5 for column in range(head.extent))
    return WORD in first.kinds, repeats and not head.numeric


def _is_series(head: Head, first: Row) -> bool | None:
    """Whether evenly spaced whole numbers, such as years or pandas' 0, 1, 2, are names. None if there are none."""

    def series(row: Row) -> list[int]:
        cells = [row.cell(column) for column in head.numeric if row.kinds_in([column]) == NUMBER]
        values = [int(cell) for cell in cells] if all(map(WHOLE.fullmatch, cells)) else []
        steps = {b - a for a, b in pairwise(values)}
        return values if len(steps) == 1 and min(steps) > 0 else []

    values, below = series(first), head.rows[1:]
    corner = first.kinds[0] == EMPTY and all(row.cells[0] for row in below)
    if corner and first.cells[1:] == [str(number) for number in range(head.extent - 1)]:
        return True
    if not values:
        return None
    cells = [row.cell(column) for row in below for column in head.numeric if row.kinds_in([column]) == NUMBER]
    if values[0] >= 1900 and values[-1] <= 2100:
        return (
            True
            if not any(re.fullmatch(r"(19|20)\d\d", row.cell(head.numeric[-1])) for row in below)
            else None
        )
    fractions = not all(map(WHOLE.fullmatch, cells))
    if len(values) == 2:
        return False if values == [0, 1] and fractions and head.extent == 2 else None
    if any(map(series, below)):
        return None
    return len(values) >= 5 or WORD in first.kinds_in(head.numeric) or (fractions and values[0] == 0)


def _recurs(head: Head, first: Row) -> bool:
    """Whether the text in `first` is like the text below: the same labels, or the same pattern of digits."""

    def shape(cell: str) -> str:
        return re.sub(r"\d+", "0", cell[:100].lower())

    alike = unlike = 0
    below = [row for row in head.rows if row is not first]
    for column, cell in enumerate(first.cells):
        if first.kinds[column] != WORD or column in head.numeric:
            continue
        shapes = {shape(row.cell(column)) for row in below}
        alike += shape(cell) in shapes
        unlike += shape(cell) not in shapes and len(shapes) <= len(below) / 2
    return alike > 0 and alike >= unlike


def header_cells(head: Head, notes: Notes) -> list[str]:
    """The first row as names, one for each column from the left."""
    first = head.rows[0]
    names = _bare_names(head, first)
    if first.width >= head.extent:
        return names
    if first.width == head.extent - 1 and _has_row_names(head, first):
        notes.tell(
            f"The header is one name short, so the first column is named {show(ROW_NAMES)}.",
            warning=not all(first.quoted),
        )
        return ["", *names]
    raise InputError(
        f"The header on line {first.line + 1:,} has {count(first.width, 'name')}, but the rows have "
        f"{head.extent:,} values. Check the separator, or raise the rows to skip if that line is a title."
    )


def unique_names(names: dict[int, str], header: bool, notes: Notes) -> list[str]:
    """A different name for each kept column, from its place in the file and its header cell."""
    left = min(names)
    written = unguard(pa.array([" ".join(name.split()) for name in names.values()])).to_pylist()
    taken, result = set(written), []
    for place, name in zip(names, written, strict=True):
        if header and place == left and len(names) > 1 and name in ("", "Unnamed: 0"):
            base = ROW_NAMES
        else:
            base = name or f"Column {place - left + 1}"
        unique, copy = base, 1
        while unique in result or (unique != name and unique in taken):
            copy += 1
            unique = f"{base} ({copy})"
        if name and copy > 1:
            notes.tell(
                f"Another column named {show(name)} is renamed {show(unique)}.", topic="got a new name"
            )
        result.append(unique)
    return result
