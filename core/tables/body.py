"""Pick a grid's rows of data from among blank lines, comments, units, repeated headers and totals."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..errors import ReadError
from .grid import Grid, Indices, Mask, matches, offsets, to_mask
from .limits import check_cells, check_shape
from .notes import Notes, plural, quote
from .numerals import ANY_NUMBER, SYMBOL
from .top_rows import MAX_TOP_CELLS, NUMBER, WORD, Row, TopRows

FOOTER_ROWS = 12
TOTAL = re.compile(r"((grand |sub)?totals?|totale|summe|gesamt|sum|average)( ?:| \(.*\))?", re.IGNORECASE)
RULE = r"[-=+:|]{3,}"
RULED_ROW = re.compile(r" *+(?:[-=+:|]{3,}+ ?)++")
UNIT_CELL = re.compile(rf"\(.*\)|\[.*\]|{SYMBOL}")


@dataclass(frozen=True)
class Body:
    """The grid's `rows` of data, `width` columns wide. The `misaligned` ones are read as missing."""

    rows: Indices
    width: int
    misaligned: Mask


def find_body(grid: Grid, top: TopRows, names: list[str] | None, separator: str | None, notes: Notes) -> Body:
    """The rows of data. `names` is the header, if there is one."""
    start = top.rows[0].index + 1 if names is not None else 0
    rows = start + np.flatnonzero(grid.extents[start:])
    dropped = np.zeros(len(grid.widths), bool)

    def drop(indices: Indices | list[int], what: str, warning: bool) -> Indices:
        if len(indices):
            first = (
                f"line {grid.lines[indices[0]] + 1:,}, {quote(' '.join(grid.row(indices[0])[:9]).strip())}"
            )
            more = f", and {plural(len(indices) - 1, 'more line')} like it" if len(indices) > 1 else ""
            notes.add(f"Skipped {what}: {first}{more}.", warning=warning)
            dropped[indices] = True
        return rows[~dropped[rows]]

    check_shape(0, max(top.extent, len(names or ())) - top.indent)
    rows = drop(_comments(grid, top, rows), "a comment or a ruled line", False)
    if names is not None:
        units = [row.index for row in _unit_rows(top) if not dropped[row.index]]
        rows = drop(units, "units or a second header", True)
        rows = drop(_repeats(grid, top.rows[0], rows), "a repeat of the header", top.extent == 1)
    rows = drop(_footer(grid, top, rows), "a total or a remark below the table", True)
    if not len(rows):
        raise ReadError(
            "The table has column names but no rows of data. If they are data, choose no header row."
        )
    allowed = max(top.width, top.rows[0].width if names is not None else 0)
    extents = grid.extents[rows]
    width = max(int(extents[grid.widths[rows] <= allowed].max(initial=1)), len(names or ()))
    if width - top.indent == 1:
        rows = _with_gaps(grid, rows, start, dropped, notes)
    else:
        _note_blanks(grid, rows, notes)
    check_shape(len(rows), width - top.indent)
    check_cells(len(rows), width)
    _note_long_cells(grid, rows, notes)
    return Body(rows, width, _misaligned(grid, rows, width, separator, notes))


def note_unlabelled_total(frame: pd.DataFrame, notes: Notes) -> None:
    """Warn if the last row holds a column's sum. It stays, because without a label it may be data."""
    for name, column in frame.items():
        if column.dtype != float:
            continue
        above, last = column.to_numpy()[:-1], column.iloc[-1]
        # Among only a few values, or values that cancel, the sum may come last by chance.
        if (np.abs(above) >= abs(last)).any() or np.count_nonzero(np.abs(above) > 0) < 4:
            continue
        with np.errstate(all="ignore"):
            is_total = abs(np.nansum(above) - last) <= 1e-9 * abs(last)
        if is_total:
            notes.warn(
                f"Row {len(frame):,}, the last, holds the sum of column {quote(str(name))}, and is read as "
                "data. If it is a total, delete it from the file."
            )
            return


def _comments(grid: Grid, top: TopRows, rows: Indices) -> Indices:
    """Lines that start like a comment or a rule, and do not fit the table."""
    firsts = grid.starts[rows]
    text = np.frombuffer(grid.cells.buffers()[2], np.uint8)
    initials = text.take(offsets(grid.cells)[firsts], mode="clip")
    misfit = grid.widths[rows] != top.width
    suspect = (np.isin(initials, list(b"#%/`")) | misfit) & ~grid.quoted[firsts]
    first = grid.column(0, rows[suspect])
    found = matches(first, "```") | misfit[suspect] & matches(first, rf"#.*|(?:%|//)(?:[ \t].*)?|{RULE}")
    if 0 in top.numeric:
        found |= matches(first, r"(?:#|%|//)(?:[ \t].*)?|##+[^#].*|#[a-z].*")
    comments = rows[suspect][found]
    if top.extent > 1 and len(top.rows) > 1 and RULED_ROW.fullmatch(" ".join(top.rows[1].cells)):
        return np.union1d(comments, [top.rows[1].index])
    return comments


def _unit_rows(top: TopRows) -> list[Row]:
    """Rows right below the header that have words, and no number, where the numbers should be."""
    units = []
    for row in top.rows[1 : min(3, len(top.rows) - 1)]:
        dashes = set(row.cells) <= {"", "-"} and len(top.numeric) > 1  # "no unit", in every column
        if (
            not (dashes or top.has_words_above_numbers(row))
            or NUMBER in row.kinds
            or row.cells == top.rows[0].cells
        ):
            break
        # With one column of numbers, a word there may as well be a typo in a row of data.
        alone = row.filled == 1 and top.extent > 1
        if not (len(top.numeric) > 1 or alone or UNIT_CELL.fullmatch(row.cell(top.numeric[0]))):
            break
        units.append(row)
    return units


def _repeats(grid: Grid, header: Row, rows: Indices) -> Indices:
    if WORD not in header.kinds:
        return rows[:0]
    rows = rows[grid.extents[rows] == len(header.cells)]
    if (
        header.filled == 1
        and len(rows)
        and not matches(grid.column(len(header.cells) - 1, rows[:20]), ANY_NUMBER).any()
    ):
        return rows[:0]  # a label that equals the column's name
    for column, name in enumerate(header.cells):
        if name and len(rows):
            rows = rows[to_mask(pc.equal(grid.column(column, rows), name))]
    return rows


def _footer(grid: Grid, top: TopRows, rows: Indices) -> list[int]:
    """The last rows, if they are totals or lone remarks."""
    if top.extent - top.indent == 1:
        return []
    footer: list[int] = []
    remarks: list[int] = []
    for place in range(len(rows) - 1, max(len(rows) - 1 - FOOTER_ROWS, 0), -1):
        index = int(rows[place])
        if grid.extents[index] > min(top.width, MAX_TOP_CELLS):
            break
        filled = [(column, cell) for column, cell in enumerate(grid.row(index)) if cell]
        column, label = filled[0]
        totals = [(column, cell) for column, cell in filled if TOTAL.fullmatch(cell)]
        if (
            totals
            and top.numeric
            and not to_mask(pc.equal(grid.column(totals[0][0], rows[:place]), totals[0][1])).any()
        ):
            footer, remarks = [*footer, *remarks, index], []
        elif len(filled) == 1 and column == top.indent and re.search(r"[^\W\d]{4}", label):
            remarks.append(index)
            apart = not grid.extents[index - 1]
            if apart or grid.widths[index] == 1 < top.width or (column in top.numeric and " " in label):
                footer, remarks = footer + remarks, []
        else:
            break
    return sorted(footer)


def _with_gaps(grid: Grid, rows: Indices, start: int, dropped: Mask, notes: Notes) -> Indices:
    """The rows of a single column with its blank lines, since skipping one would shift every later row."""
    if len(rows) > 3 and (np.diff(rows) == 2).all():
        notes.warn("Every second line is blank, and is skipped.")
        return rows
    written = np.flatnonzero(grid.quoted[grid.starts[:-1]])  # "" is how CSV writers spell a missing value
    kept = np.arange(start, max(rows[-1], written.max(initial=0)) + 1)
    kept = kept[~dropped[kept]]
    if len(blank := np.flatnonzero(grid.extents[kept] == 0)):
        notes.warn(
            f"{plural(len(blank), 'blank line')} within the column, first at row {blank[0] + 1:,}, "
            "read as missing so that later rows keep their places."
        )
    return kept


def _note_blanks(grid: Grid, rows: Indices, notes: Notes) -> None:
    blank = rows[0] + np.flatnonzero(grid.extents[rows[0] : rows[-1]] == 0)
    if len(blank):
        notes.add(
            f"Skipped {plural(len(blank), 'empty row')} within the table, "
            f"first on line {grid.lines[blank[0]] + 1:,}.",
            warning=bool((grid.widths[blank] > 1).any()),
        )


def _note_long_cells(grid: Grid, rows: Indices, notes: Notes) -> None:
    """Warn of cells with line breaks, as two stray quotes turn the rows between them into such a cell."""
    spans = np.diff(grid.lines, append=grid.lines[-1] + 1)[rows]
    if len(long := np.flatnonzero(spans > 1)):
        notes.warn(
            f"Row {long[0] + 1:,} has a cell in quotes that runs over {spans[long[0]]:,} lines. "
            "If those are separate rows, remove the stray quotes."
        )


def _misaligned(grid: Grid, rows: Indices, width: int, separator: str | None, notes: Notes) -> Mask:
    """Rows whose values cannot be matched to columns. More than a few are refused."""
    short = (grid.widths[rows] < width) & (grid.extents[rows] > 0)
    misaligned = grid.extents[rows] > width
    if separator == "spaces":
        misaligned |= short
    elif len(places := np.flatnonzero(short)):
        more = f", as in {plural(len(places) - 1, 'more row')}" if len(places) > 1 else ""
        advice = " Check the separator." if 5 * len(places) > len(rows) else ""
        notes.warn(
            f"Row {places[0] + 1:,} has only {grid.widths[rows[places[0]]]:,} of {width:,} values, "
            f"so its last columns are read as missing{more}.{advice}"
        )
    if len(places := np.flatnonzero(misaligned)):
        row = rows[places[0]]
        fault = f"has {plural(grid.extents[row], 'value')}, where the table has {plural(width, 'column')}"
        if 20 * len(places) > len(rows):
            raise ReadError(
                f"Line {grid.lines[row] + 1:,} {fault}. Check the separator and the rows to skip, "
                "and put quotes around any value that holds the separator."
            )
        more = f", like {plural(len(places) - 1, 'more row')}" if len(places) > 1 else ""
        notes.warn(f"Row {places[0] + 1:,} {fault}, so the whole row is read as missing{more}.")
    return misaligned
