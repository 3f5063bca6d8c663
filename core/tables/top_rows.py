"""The first rows of a grid, with each cell's kind: what the layout is inferred from."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa

from .columns import NOT_A_WORD
from .grid import Grid, matches, offsets
from .numerals import ANY_NUMBER, narrow_digits
from .text import MAX_COMMENTS, SAMPLE_LINES

MAX_TOP_CELLS = 20_000
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]|[0-9A-Fa-f]{6}$)|%(?!\w)|//|```")
WHOLE = re.compile(r"-?\d{1,9}")
EMPTY, GAP, NUMBER, WORD = " ?1a"


@dataclass(frozen=True)
class Row:
    """`cells` stops at the last filled one; `kinds` has a character for each: EMPTY, GAP, NUMBER or WORD."""

    index: int
    line: int
    width: int
    cells: list[str]
    kinds: str
    quoted: list[bool]

    @property
    def filled(self) -> int:
        return len(self.kinds) - self.kinds.count(EMPTY)

    @property
    def commented(self) -> bool:
        return not self.quoted[0] and bool(COMMENT.match(self.cells[0]))

    @property
    def is_brief(self) -> bool:
        """Whether the cells are short enough to be names, and not a sentence."""
        return all(len(cell.lstrip("#% ").split()) <= 3 and not cell.endswith(",") for cell in self.cells)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def kinds_in(self, columns: list[int]) -> str:
        return "".join(self.kinds[column : column + 1] or EMPTY for column in columns)


@dataclass(frozen=True)
class TopRows:
    """The first rows that are not blank."""

    rows: list[Row]

    @cached_property
    def uncommented(self) -> list[Row]:
        """The rows that are not comments, or all rows if every one looks like a comment."""
        return [row for row in self.rows if not row.commented] or self.rows

    @cached_property
    def width(self) -> int:
        """The usual number of cells in a row. Rows with numbers count for more than titles do."""
        votes: Counter[int] = Counter()
        for row in self.uncommented:
            votes[row.width] += 1 + min(row.kinds.count(NUMBER), 4)
        return max(votes, key=lambda width: (votes[width], width))

    @cached_property
    def typical(self) -> list[Row]:
        """Rows that are surely data: those of the usual width, without the first third."""
        usual = [row for row in self.uncommented if row.width == self.width]
        return usual[(len(usual) + 2) // 3 :] or usual

    @cached_property
    def extent(self) -> int:
        """The table's width without any empty columns on its right."""
        return max(len(row.cells) for row in self.typical)

    @cached_property
    def indent(self) -> int:
        """The number of empty columns to the left of the table."""
        return min(len(row.kinds) - len(row.kinds.lstrip(EMPTY)) for row in self.uncommented)

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that hold mostly numbers."""
        columns = map("".join, zip(*(row.kinds.ljust(self.extent) for row in self.typical), strict=True))
        return [
            index for index, kinds in enumerate(columns) if kinds.count(NUMBER) >= max(kinds.count(WORD), 1)
        ]

    def has_words_above_numbers(self, row: Row) -> bool:
        """Whether `row` has words, and no number, above the columns of numbers."""
        kinds = row.kinds_in(self.numeric)
        return WORD in kinds and NUMBER not in kinds


def top_rows(grid: Grid) -> TopRows:
    """The grid's first rows that are not blank, up to MAX_TOP_CELLS cells."""
    indices = np.flatnonzero(grid.extents)[: SAMPLE_LINES + MAX_COMMENTS]
    firsts = grid.cells.take(grid.starts[indices]).to_pylist()
    comments = next((at for at, cell in enumerate(firsts) if not COMMENT.match(cell)), 0)
    indices = indices[: comments + SAMPLE_LINES]
    sizes = np.minimum(grid.extents[indices], MAX_TOP_CELLS)
    bounds = np.concatenate(([0], np.cumsum(sizes)))
    bounds = bounds[: bounds.searchsorted(MAX_TOP_CELLS) + 1]
    indices, sizes = indices[: len(bounds) - 1], np.diff(bounds)
    places = np.repeat(grid.starts[indices] - bounds[:-1], sizes) + np.arange(bounds[-1])
    cells = grid.cells.take(places)
    texts, kinds, quoted = cells.to_pylist(), _kinds(cells), grid.quoted[places].tolist()
    parts = (slice(*span) for span in pairwise(bounds.tolist()))
    return TopRows(
        [
            Row(
                index, int(grid.lines[index]), int(grid.widths[index]), texts[part], kinds[part], quoted[part]
            )
            for index, part in zip(indices.tolist(), parts, strict=True)
        ]
    )


def _kinds(cells: pa.StringArray) -> str:
    cells = narrow_digits(cells)
    tests = [np.diff(offsets(cells)) == 0, matches(cells, ANY_NUMBER), matches(cells, NOT_A_WORD.pattern)]
    return (
        np.select(tests, [ord(EMPTY), ord(NUMBER), ord(GAP)], ord(WORD)).astype(np.uint8).tobytes().decode()
    )
