"""Rows of trimmed text cells, as text files and workbooks both give them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Grid:
    """Row i is cells[starts[i]:starts[i + 1]], and has lines[i] lines of the file above it."""

    cells: pa.StringArray
    starts: Indices
    lines: Indices
    quoted: Mask

    @cached_property
    def widths(self) -> Indices:
        return np.diff(self.starts)

    @cached_property
    def filled(self) -> Mask:
        bounds = offsets(self.cells)
        return bounds[1:] > bounds[:-1]

    @cached_property
    def extents(self) -> Indices:
        """Each row's width without its trailing empty cells."""
        if self.filled[self.starts[1:] - 1].all():
            return self.widths
        ends = np.arange(1, len(self.cells) + 1, dtype=np.int32) * self.filled
        return np.maximum(np.maximum.reduceat(ends, self.starts[:-1]) - self.starts[:-1], 0)

    def below(self, line: int) -> "Grid":
        """The rows that have at least `line` lines above them."""
        row = np.searchsorted(self.lines, min(line, self.lines[-1] + 1))
        cell = self.starts[row]
        return Grid(self.cells[cell:], self.starts[row:] - cell, self.lines[row:], self.quoted[cell:])

    def row(self, index: int) -> list[str]:
        return self.cells.slice(self.starts[index], self.extents[index]).to_pylist()

    def column(self, index: int, rows: Indices) -> pa.StringArray:
        """The cells at `index` in `rows`; null where one is empty or the row is too short."""
        places = self.starts[rows] + index
        absent = self.widths[rows] <= index
        absent |= ~self.filled.take(places, mode="clip")
        return self.cells.take(pa.array(places, mask=absent if absent.any() else None))


def offsets(cells: pa.StringArray) -> NDArray[np.int32]:
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def characters(cells: pa.StringArray) -> bytes:
    """All the cells' bytes, end to end."""
    bounds = offsets(cells)
    return cells.buffers()[2][bounds[0] : bounds[-1]].to_pybytes()


def flags(booleans: pa.BooleanArray) -> Mask:
    return booleans.fill_null(False).to_numpy(zero_copy_only=False)


def matches(cells: pa.StringArray, pattern: str) -> Mask:
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def tidy(cells: pa.StringArray, *, ascii_only: bool) -> pa.StringArray:
    """Trim, and remove differences that cannot be seen: no-break spaces and zero-width marks."""
    if ascii_only:
        return pc.ascii_trim_whitespace(cells)
    content = characters(cells)
    for hidden, plain in (("\xa0", " "), ("\u202f", " "), ("\u2009", " "), ("\u200b", ""), ("\ufeff", "")):
        if hidden.encode() in content:
            cells = pc.replace_substring(cells, hidden, plain)
    return pc.utf8_trim_whitespace(cells)
