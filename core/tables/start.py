"""Find where a table starts, below any titles, comments and export details."""

import statistics

from .header import resembles_data
from .names import bare_names, has_row_names
from .notes import Notes, plural, quote
from .top_rows import EMPTY, NUMBER, WORD, Row, TopRows

PREAMBLE_ROWS = 12


def find_start(top: TopRows, separator: str | None, header: bool | None, notes: Notes) -> int:
    """The number of lines above the header or the first row of data."""
    rows = top.uncommented
    prose = _prose_rows(top) if separator == "spaces" else 0
    start = next((at for at in range(prose, len(rows)) if not _is_title(top, rows[at], separator)), 0)
    first = rows[_later_header(top, start)]
    above = [row for row in top.rows if row.line < first.line]
    doubt = False
    if above and header is not False and not top.has_words_above_numbers(first):
        last = above[-1]
        if last.commented:
            first = above.pop() if _is_commented_header(top, last, first) else first
        elif last.line == first.line - 1 and top.numeric:
            # Names that do not fit the rows are a fault to report, unless spaces within them are the cause.
            misfit = last.filled > 1 and last.width != top.width and separator != "spaces"
            first = above.pop() if misfit else first
            doubt = not misfit and last.width > 1
    if above:
        doubt |= any(not row.commented and (NUMBER in row.kinds or top.width == 1) for row in above)
        notes.add(
            f"Skipped {plural(first.line, 'line')} above the table, starting with "
            f"{quote(' '.join(above[0].cells).strip())}. Set the rows to skip to change that.",
            warning=doubt,
        )
    elif first.line:
        notes.add(f"Skipped {plural(first.line, 'blank line')} above the table.", warning=top.width == 1)
    return first.line


def _prose_rows(top: TopRows) -> int:
    """The length of a description above the table, some of whose lines have the table's width by chance."""
    misfits = [at for at, row in enumerate(top.uncommented) if row.width != top.width and WORD in row.kinds]
    ends = [at + 1 for seen, at in enumerate(misfits) if 2 * seen > at > 3 and at + 3 < len(top.uncommented)]
    return max(ends, default=0)


def _is_title(top: TopRows, row: Row, separator: str | None) -> bool:
    if WORD not in row.kinds or row.line >= top.typical[0].line:
        return False
    if top.width == 1 and row.width == 1:
        followed = any(other.line == row.line + 1 for other in top.rows)
        return not (followed or row.is_brief or row.quoted[0])
    kinds = row.kinds_in(top.numeric)
    if NUMBER in kinds and WORD not in kinds and (row.width >= top.extent or separator != "spaces"):
        return False
    if row.width < top.extent:
        return row.width < top.extent - 1 or not has_row_names(top, row)
    if len(row.cells) > top.width:
        return separator == "spaces"
    # A spreadsheet pads its title to the table's width.
    empty_corner = row.kinds.startswith(EMPTY) and len(row.cells) == top.extent
    if row.filled > 1 or empty_corner or resembles_data(top, row):
        return False
    usual_fill = statistics.median(other.filled for other in top.typical)
    return usual_fill > 1 and (bool(top.numeric) or top.extent > 2)


def _later_header(top: TopRows, start: int) -> int:
    """The header's place: `start`, or a fuller row of names below export details or group names."""
    rows = top.uncommented
    used = sum(any(row.cell(column) for row in top.typical) for column in range(top.extent))
    for place in range(start + 1, min(start + PREAMBLE_ROWS, len(rows) - 1)):
        row, before = rows[place], rows[start:place]
        complete = row.kinds.count(WORD) >= used - (top.extent > 2)
        if not complete or not top.has_words_above_numbers(row) or row.cells == rows[start].cells:
            continue
        apart = row.line > before[-1].line + 1 and rows[place + 1].line == row.line + 1
        if top.width == 1:
            if all(other.kinds == WORD and (apart or " " in other.cells[0]) for other in before):
                return place
        elif apart or all(
            other.filled < row.filled and not _lacks_only_corner(top, other) for other in before
        ):
            return place
    return start


def _lacks_only_corner(top: TopRows, row: Row) -> bool:
    return top.extent > 2 and row.kinds == EMPTY + WORD * (top.extent - 1)


def _is_commented_header(top: TopRows, row: Row, first: Row) -> bool:
    """Whether a comment is the header: as NumPy writes one ("# x y"), or with a name like "% fat"."""
    remark = row.cells[0].startswith("# ")
    if row.cells[0].startswith("```") or NUMBER in row.kinds or not row.is_brief:
        return False
    if remark and row.line < first.line - 1:
        return False
    if top.width == 1:
        return (bool(top.numeric) or not remark) and len(row.cells[0].split()) <= 2
    return len(bare_names(top, row)) == top.extent and (
        bool(top.numeric) or not remark or resembles_data(top, first)
    )
