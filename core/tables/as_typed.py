"""Every row of a file as the text that was typed, for a table that holds prose and not measurements.

`read_table` skips what looks like units, remarks or totals. Here nothing is skipped but empty rows.
"""

from dataclasses import dataclass

import numpy as np

from . import encodings, formats, text
from .grid import Grid
from .limits import check_bytes, check_shape
from .notes import Notes
from .split import split
from .table import Dialect
from .workbook import Workbook
from .write import unguard


@dataclass(frozen=True)
class TypedRow:
    """`line` is where the row begins in its file, counted from 1. `cells` stops at the last filled one."""

    line: int
    width: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class TypedFile:
    """A workbook's first sheet, or a text file's lines cut at commas, at semicolons and at tabs."""

    grids: tuple[Grid, ...]
    notes: tuple[str, ...] = ()
    has_lost_cells: bool = False


def read_as_typed(content: bytes) -> TypedFile:
    check_bytes(len(content))
    if formats.is_workbook(content):
        notes = Notes()
        grid = Workbook(content).read(Dialect(decimal="."), None, notes).grid
        sentences, warnings = notes.sentences()
        return TypedFile((grid,), sentences, bool(warnings))
    formats.refuse_other_binary(content)
    lines = text.to_lines(content, encodings.detect(content))
    formats.refuse_other_text(text.sample(lines))
    return TypedFile(tuple(split(lines, delimiter) for delimiter in ",;\t"))


def typed_rows(grid: Grid, most: int) -> list[TypedRow]:
    """The first rows that are not empty."""
    rows, cells = np.flatnonzero(grid.extents)[:most], unguard(grid.cells)
    check_shape(len(rows), int(grid.extents[rows].max(initial=0)))
    return [
        TypedRow(
            int(grid.lines[row]) + 1,
            int(grid.widths[row]),
            cells.slice(grid.starts[row], grid.extents[row]).to_pylist(),
        )
        for row in rows
    ]
