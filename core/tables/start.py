"""Find where a table starts, below any titles, comments and export details."""

import statistics

from .head import EMPTY, NUMBER, WORD, Head, Row
from .header import recurs
from .names import bare_names, has_row_names
from .notes import Notes, count, show

PREAMBLE_ROWS = 12


def find_start(head: Head, separator: str | None, header: bool | None, notes: Notes) -> int:
    """The number of lines above the header or the first row of data."""
    rows = head.plain
    prose = _prose_rows(head) if separator == "spaces" else 0
    start = next((at for at in range(prose, len(rows)) if not _is_title(head, rows[at], separator)), 0)
    first = rows[_later_header(head, start)]
    above = [row for row in head.rows if row.line < first.line]
    doubt = False
    if above and header is not False and not head.names_numbers(first):
        last = above[-1]
        if last.commented:
            first = above.pop() if _is_commented_header(head, last, first) else first
        elif last.line == first.line - 1 and head.numeric:
            # Names that do not fit the rows are a fault to report, unless spaces within them are the cause.
            misfit = last.filled > 1 and last.width != head.width and separator != "spaces"
            first = above.pop() if misfit else first
            doubt = not misfit and last.width > 1
    if above:
        doubt |= any(not row.commented and (NUMBER in row.kinds or head.width == 1) for row in above)
        notes.tell(
            f"Skipped {count(first.line, 'line')} above the table, starting with "
            f"{show(' '.join(above[0].cells).strip())}. Set the rows to skip to change that.",
            warning=doubt,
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
    if WORD not in row.kinds or row.line >= head.typical[0].line:
        return False
    if head.width == 1 and row.width == 1:
        followed = any(other.line == row.line + 1 for other in head.rows)
        return not (followed or row.terse or row.quoted[0])
    kinds = row.kinds_in(head.numeric)
    if NUMBER in kinds and WORD not in kinds and (row.width >= head.extent or separator != "spaces"):
        return False
    if row.width < head.extent:
        return row.width < head.extent - 1 or not has_row_names(head, row)
    if len(row.cells) > head.width:
        return separator == "spaces"
    # A spreadsheet pads its title to the table's width.
    empty_corner = row.kinds.startswith(EMPTY) and len(row.cells) == head.extent
    if row.filled > 1 or empty_corner or recurs(head, row):
        return False
    usual_fill = statistics.median(other.filled for other in head.typical)
    return usual_fill > 1 and (bool(head.numeric) or head.extent > 2)


def _later_header(head: Head, start: int) -> int:
    """Export details or group names may be as wide as the table. Then a fuller row of names follows them."""
    rows = head.plain
    used = sum(any(row.cell(column) for row in head.typical) for column in range(head.extent))
    for place in range(start + 1, min(start + PREAMBLE_ROWS, len(rows) - 1)):
        row, before = rows[place], rows[start:place]
        complete = row.kinds.count(WORD) >= used - (head.extent > 2)
        if not complete or not head.names_numbers(row) or row.cells == rows[start].cells:
            continue
        apart = row.line > before[-1].line + 1 and rows[place + 1].line == row.line + 1
        if head.width == 1:
            if all(other.kinds == WORD and (apart or " " in other.cells[0]) for other in before):
                return place
        elif apart or all(
            other.filled < row.filled and not _lacks_only_corner(head, other) for other in before
        ):
            return place
    return start


def _lacks_only_corner(head: Head, row: Row) -> bool:
    return head.extent > 2 and row.kinds == EMPTY + WORD * (head.extent - 1)


def _is_commented_header(head: Head, row: Row, first: Row) -> bool:
    """As NumPy writes one ("# x y"), or with a name that starts with the sign ("#", "% fat")."""
    remark = row.cells[0].startswith("# ")
    if row.cells[0].startswith("```") or NUMBER in row.kinds or not row.terse:
        return False
    if remark and row.line < first.line - 1:
        return False
    if head.width == 1:
        return (bool(head.numeric) or not remark) and len(row.cells[0].split()) <= 2
    return len(bare_names(head, row)) == head.extent and (
        bool(head.numeric) or not remark or recurs(head, first)
    )
