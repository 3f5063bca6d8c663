"""From bytes to a table: format, then cells, then rows and names, then each column's values."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .. import progress
from ..errors import ReadError
from . import encodings, formats, text
from .body import find_body, note_unlabelled_total
from .columns import read_column
from .decimal_mark import Evidence, choose_marks, evidence
from .grid import Grid, MapFunction
from .header import has_header
from .like import matching_columns
from .limits import MAX_BYTES, check_bytes, check_shape
from .names import header_cells, unique_names
from .notes import Notes, plural
from .separator import choose_separator, declared_delimiter, delimiter_for
from .split import split
from .start import find_start
from .table import SEPARATORS, Dialect, Table
from .top_rows import TopRows, top_rows
from .workbook import Workbook

THREADS = 2
THREADED_BYTES = 2**20


def read_table(
    data: bytes | str | Path,
    *,
    like: Table | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read delimited text or a workbook, from its bytes or its path. An option left as None is inferred.

    `skip_rows` counts the lines above the header, or above the first row of data if there is no header.
    `like` is the training table, when this file holds more rows of it. It settles what the file cannot, and
    says which columns are text.
    """
    given = Dialect(separator, decimal, header, skip_rows, encoding, sheet)
    _check_options(given)
    content = _content(data)
    notes = Notes()
    encoding_is_guess = False
    workbook = Workbook(content) if formats.is_workbook(content) else None
    if not workbook:
        formats.refuse_other_binary(content)
    if not workbook and encoding is None:
        encoding, encoding_is_guess = _encoding(content, like, notes)
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            map_all = pool.map if len(content) > THREADED_BYTES else map
            columns, dialect = _cells(
                workbook or content, replace(given, encoding=encoding), like, map_all, notes
            )
            frame, decimal = _frame(columns, dialect, like, map_all, notes)
    except ReadError as error:
        error.sheets = workbook.sheets if workbook else ()
        raise
    note_unlabelled_total(frame, notes)
    # Keeping the cells would double a table's memory, so they are cut from the bytes again when wanted.
    read_cells = partial(_cells_again, workbook or content, dialect)
    dialect, sheets = replace(dialect, decimal=decimal), workbook.sheets if workbook else ()
    return Table(frame, *notes.sentences(), dialect, sheets, encoding_is_guess, read_cells)


def _cells(
    source: Workbook | bytes, given: Dialect, like: Table | None, map_all: MapFunction, notes: Notes
) -> tuple[dict[str, pa.StringArray], Dialect]:
    """Each column's cells as text, and the options that give them."""
    if isinstance(source, Workbook):
        grid, dialect = _workbook_grid(source, given, like, notes)
    else:
        grid, dialect = _text_grid(source, given, map_all, notes)
    top = _top_rows(grid, dialect.skip_rows)
    if given.header is None:
        dialect = replace(dialect, header=has_header(top, like, notes))
    return _named_columns(grid, top, dialect, map_all, notes), dialect


def _cells_again(source: Workbook | bytes, dialect: Dialect) -> dict[str, pa.StringArray]:
    return _cells(source, dialect, None, map, Notes())[0]


def _encoding(content: bytes, like: Table | None, notes: Notes) -> tuple[str, bool]:
    """The encoding, and whether it is a guess."""
    encoding = encodings.detect_like(content, like.dialect.encoding if like else None)
    is_guess = encoding not in encodings.CERTAIN
    if like and encoding == like.dialect.encoding:
        is_guess = like.encoding_is_guess
    if is_guess:
        notes.add(f"The encoding is guessed to be {encoding}. If letters look wrong, choose another.")
    return encoding, is_guess


def _check_options(dialect: Dialect) -> None:
    for option, value, choices in (
        ("separator", dialect.separator, tuple(SEPARATORS)),
        ("decimal mark", dialect.decimal, (".", ",")),
        ("header option", dialect.header, (True, False)),
        ("encoding", dialect.encoding, encodings.ENCODINGS),
    ):
        if value is not None and value not in choices:
            raise ReadError(f"The {option} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    skip = dialect.skip_rows
    if skip is not None and not (isinstance(skip, Integral) and skip >= 0):
        raise ReadError(f"The rows to skip must be a whole number from 0 up, not {skip!r}.")


def _content(data: bytes | str | Path) -> bytes:
    if isinstance(data, str | Path):
        try:
            with Path(data).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except (OSError, ValueError):
            raise ReadError(
                f"There is no readable file at {str(data)[:200]!r}. Give a path, or bytes."
            ) from None
    if not isinstance(data, bytes):
        raise ReadError(f"A table is read from bytes or a path, not from {type(data).__name__}.")
    check_bytes(len(data))
    return data


def _top_rows(grid: Grid, skip_rows: int | None) -> TopRows:
    top = top_rows(grid)
    if not top.rows and skip_rows:
        raise ReadError(f"Nothing is left after skipping {plural(skip_rows, 'row')}. Lower the rows to skip.")
    if not top.rows:
        raise ReadError("The file is empty: it has no values. Choose the file that holds the table.")
    return top


def _workbook_grid(
    workbook: Workbook, given: Dialect, like: Table | None, notes: Notes
) -> tuple[Grid, Dialect]:
    sheet = workbook.read(given, like.dialect if like else None, notes)
    skip_rows = given.skip_rows
    if skip_rows is None:
        skip_rows = find_start(_top_rows(sheet.outline, 0), None, given.header, notes)
    dialect = Dialect(None, sheet.decimal, given.header, skip_rows, None, sheet.name)
    return sheet.grid.below(skip_rows), dialect


def _text_grid(content: bytes, given: Dialect, map_all: MapFunction, notes: Notes) -> tuple[Grid, Dialect]:
    lines = text.to_lines(content, given.encoding or "utf-8")
    declared, declaration_lines = declared_delimiter(lines)
    skip_rows = max(given.skip_rows or 0, declaration_lines)
    rest = text.after(lines, skip_rows) or b"\n"
    sample = text.sample(rest)
    formats.refuse_other_text(sample)
    separator = given.separator
    if separator is None and declared:
        separator = next((name for name, delimiter in SEPARATORS.items() if delimiter == declared), None)
        notes.add(f"The separator is: {separator or declared}, as the file's sep= line says.")
    elif separator is None:
        separator = choose_separator(sample, notes)
        notes.add("Each line is one value." if separator == "none" else f"The separator is: {separator}.")

    def cut(part: bytes, first_line: int = 0) -> Grid:
        delimiter = delimiter_for(separator, text.sample(part)) if separator else declared
        return split(part, delimiter, first_line, map_all)

    if given.skip_rows is None and (top := top_rows(cut(sample))).rows:
        skip_rows += find_start(top, separator, given.header, notes)
        rest = text.after(lines, skip_rows)
    grid = cut(rest, min(skip_rows, len(lines)))
    return grid, replace(given, separator=separator, skip_rows=skip_rows, sheet=None)


def _named_columns(
    grid: Grid, top: TopRows, dialect: Dialect, map_all: MapFunction, notes: Notes
) -> dict[str, pa.StringArray]:
    """The cells of each column that has a name or a value."""
    names = header_cells(top, notes) if dialect.header else None
    body = find_body(grid, top, names, dialect.separator, notes)
    cells = grid.columns(np.arange(body.width), body.rows, map_all)
    if body.misaligned.any():
        cells = [pc.if_else(body.misaligned, None, column) for column in cells]
    padded = (names or []) + [""] * body.width
    kept = {
        index: padded[index]
        for index, column in enumerate(cells)
        if padded[index] or column.null_count < len(column)
    }
    check_shape(len(body.rows), len(kept))
    if len(kept) < body.width:
        notes.add(f"Skipped {plural(body.width - len(kept), 'empty column')}.")
    return dict(
        zip(unique_names(kept, bool(dialect.header), notes), (cells[index] for index in kept), strict=True)
    )


def _frame(
    columns: dict[str, pa.StringArray],
    dialect: Dialect,
    like: Table | None,
    map_all: MapFunction,
    notes: Notes,
) -> tuple[pd.DataFrame, str | None]:
    """The values, and their decimal mark if all columns share one."""
    known = matching_columns(like, columns, bool(dialect.header)) if like else {}
    if dialect.decimal:
        marks = dict.fromkeys(columns, dialect.decimal)
    else:
        found = dict(zip(columns, map_all(evidence, columns.values()), strict=True))
        found |= {name: Evidence() for name, values in known.items() if values.dtype == "str"}
        marks = choose_marks(found, dialect.separator, like.dialect if like else None, notes)
        if set(marks.values()) == {","}:
            notes.add("The decimal mark is the comma.")
    own_notes = {name: Notes() for name in columns}
    results = map_all(
        lambda name: read_column(name, columns[name], marks[name], known.get(name), own_notes[name]), columns
    )
    values = {}
    for name, column in zip(columns, results, strict=True):
        values[name] = column
        notes.items += own_notes[name].items
        progress.report(len(values) / len(columns))
    used = set(marks.values())
    return pd.DataFrame(values, copy=False), used.pop() if len(used) == 1 else None
