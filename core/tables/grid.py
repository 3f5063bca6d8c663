"""Rows of trimmed text cells, as text files and workbooks both give them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
MapFunction = Callable[..., Iterable[Any]]  # `map`, or a thread pool's
BLOCK_CELLS = 2**16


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
        extents = self.widths.copy()
        rows = np.flatnonzero(~self.filled[self.starts[1:] - 1])
        if len(rows):
            # Each of these rows ends within a run of empty cells. Its extent is where the run starts.
            runs = np.flatnonzero(~self.filled & np.concatenate(([True], self.filled[:-1])))
            run = runs[runs.searchsorted(self.starts[rows + 1]) - 1]
            extents[rows] = np.maximum(run - self.starts[rows], 0)
        return extents

    def below(self, line: int) -> "Grid":
        """The rows that have at least `line` lines above them."""
        row = np.searchsorted(self.lines, min(line, self.lines[-1] + 1))
        cell = self.starts[row]
        return Grid(self.cells[cell:], self.starts[row:] - cell, self.lines[row:], self.quoted[cell:])

    def row(self, index: int) -> list[str]:
        return self.cells.slice(self.starts[index], self.extents[index]).to_pylist()

    def column(self, index: int, rows: Indices) -> pa.StringArray:
        """The cells at `index` in `rows`; null where one is empty or the row is too short."""
        return self._take(np.array([index]), rows)

    def columns(self, indices: Indices, rows: Indices, map_all: MapFunction) -> list[pa.StringArray]:
        """Several columns, gathered from blocks of rows that stay in the processor's cache."""
        step = max(BLOCK_CELLS // len(indices), 2048)
        parts = [rows[start : start + step] for start in range(0, len(rows), step)]
        blocks = list(
            zip(map_all(lambda part: self._take(indices, part), parts), map(len, parts), strict=True)
        )

        def join(place: int) -> pa.StringArray:
            return pa.concat_arrays([block.slice(place * size, size) for block, size in blocks])

        return list(map_all(join, range(len(indices))))

    def _take(self, indices: Indices, rows: Indices) -> pa.StringArray:
        places = (self.starts[rows] + indices[:, None]).ravel()
        present = (self.widths[rows] > indices[:, None]).ravel() & self.filled.take(places, mode="clip")
        return self.cells.take(
            pa.Array.from_buffers(pa.int64(), len(places), [bitmap(present), pa.py_buffer(places)])
        )


def bitmap(mask: Mask) -> pa.Buffer | None:
    return None if mask.all() else pa.py_buffer(np.packbits(mask, bitorder="little"))


def offsets(cells: pa.StringArray) -> NDArray[np.int32]:
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def joined_bytes(cells: pa.StringArray) -> bytes:
    """All the cells' bytes, end to end."""
    bounds = offsets(cells)
    return cells.buffers()[2][bounds[0] : bounds[-1]].to_pybytes()


def to_mask(booleans: pa.BooleanArray) -> Mask:
    return booleans.fill_null(False).to_numpy(zero_copy_only=False)


def matches(cells: pa.StringArray, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def trim(cells: pa.StringArray, *, ascii_only: bool) -> pa.StringArray:
    """Trim, and remove differences that cannot be seen: no-break spaces and zero-width marks."""
    if ascii_only:
        return pc.ascii_trim_whitespace(cells)
    content = joined_bytes(cells)
    for hidden, plain in (("\xa0", " "), ("\u202f", " "), ("\u2009", " "), ("\u200b", ""), ("\ufeff", "")):
        if hidden.encode() in content:
            cells = pc.replace_substring(cells, hidden, plain)
    return pc.utf8_trim_whitespace(cells)
