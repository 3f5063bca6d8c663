"""Cut lines of text into cells, with array operations and no loop over rows."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Grid, Indices, MapFunction, Mask, trim

Bytes = NDArray[np.uint8]
NEWLINE, SPACE, TAB, QUOTE = b'\n \t"'
# Splits at two or more spaces only, so that aligned text may hold "New York".
WIDE_GAPS = "  "
DOUBLE_QUOTED = rb'"(?:[^"]++|"")*+"'
SINGLE_QUOTED = rb"'(?:[^'\\\n]++|''|\\'?)*+'"
STAND_IN = "\x1f"  # for a delimiter of several bytes
BLOCK_BYTES = 2**19


def split(lines: bytes, delimiter: str, first_line: int = 0, map_all: MapFunction = map) -> Grid:
    """The cells of `lines`, which ends with a line feed and has no NULs.

    `delimiter` is one character, "" or WIDE_GAPS.
    """
    if not delimiter.isascii():
        grid = split(lines.replace(delimiter.encode(), STAND_IN.encode()), STAND_IN, first_line, map_all)
        return replace(grid, cells=pc.replace_substring(grid.cells, STAND_IN, delimiter))
    lines = _with_double_quotes(_without_stray_ends(lines, delimiter), delimiter)
    data = np.frombuffer(lines, np.uint8)
    quotes = _cell_quotes(lines, data, delimiter)

    def split_block(span: tuple[int, int]) -> tuple[pa.StringArray, Indices, Indices, Mask]:
        within = quotes[slice(*np.searchsorted(quotes, span))] - span[0]
        return _split_block(data[slice(*span)].copy(), within, delimiter)

    cells, widths, heights, quoted = zip(*map_all(split_block, _blocks(lines, quotes)), strict=True)
    starts = np.cumsum(np.concatenate([[0], *widths]))
    above = np.cumsum(np.concatenate([[first_line], *heights]))[:-1]
    return Grid(pa.concat_arrays(cells), starts, above, np.concatenate(quoted))


def _blocks(lines: bytes, quotes: Indices) -> Iterator[tuple[int, int]]:
    """Spans of whole rows, small enough to stay in the processor's cache."""
    start = 0
    while start < len(lines):
        end = lines.index(b"\n", min(start + BLOCK_BYTES, len(lines) - 1))
        while (passed := quotes.searchsorted(end)) % 2:
            end = lines.index(b"\n", quotes[passed])
        yield start, end + 1
        start = end + 1


def _split_block(
    data: Bytes, quotes: Indices, delimiter: str
) -> tuple[pa.StringArray, Indices, Indices, Mask]:
    """The cells, the number of cells and of lines in each row, and which cells were in quotes.

    Delimiters and the quotes around cells are overwritten with spaces, which trimming then removes.
    """
    ends = np.flatnonzero(_cell_ends(data, delimiter))
    ends_line = data[ends] == NEWLINE
    ends_row = ends_line[ends_line]
    escaped = quotes[:0]
    if len(quotes):
        outside = np.cumsum(np.bincount(ends.searchsorted(quotes), minlength=len(ends))) & 1 == 0
        ends, ends_line, ends_row = ends[outside], ends_line[outside], outside[ends_line]
        closing, opening = quotes[1:-1:2], quotes[2::2]
        escaped = closing[closing + 1 == opening]
        data[quotes] = SPACE
        data[escaped], data[escaped + 1] = QUOTE, 0
    quoted = np.zeros(len(ends), bool)
    quoted[ends.searchsorted(quotes[::2])] = True
    data[ends] = SPACE
    bounds = np.zeros(len(ends) + 1, np.int32)
    np.add(ends, 1, out=bounds[1:], casting="unsafe")
    cells = pa.StringArray.from_buffers(len(ends), pa.py_buffer(bounds), pa.py_buffer(data))
    if len(escaped):
        cells = pc.replace_substring(cells, "\0", "")
    widths, heights = (np.diff(np.flatnonzero(mask), prepend=-1) for mask in (ends_line, ends_row))
    return trim(cells, ascii_only=bool(data.max() < 128)), widths, heights, quoted


def _without_stray_ends(lines: bytes, delimiter: str) -> bytes:
    """Without the commas that a spreadsheet pads a semicolon file's lines with, or the reverse."""
    stray = {";": ",", ",": ";"}.get(delimiter)
    start = lines[:4096]
    if not stray or not any(f"{before}{stray}\n".encode() in start for before in ",;"):
        return lines
    return pc.replace_substring_regex(pa.scalar(lines), f"{stray}+\n", "\n").as_py()


def _with_double_quotes(lines: bytes, delimiter: str) -> bytes:
    """With double quotes around the cells that Weka, MATLAB or Python put in single quotes."""
    openings = [b"%c%b'" % (edge, pad) for edge in _edges(delimiter) for pad in (b"", b" ")]
    if b"'" not in lines or not (lines.startswith(b"'") or any(opening in lines for opening in openings)):
        return lines

    def requote(cell: re.Match[bytes]) -> bytes:
        if cell[1].startswith(b'"'):
            return cell[0]
        return b'"%b"' % re.sub(rb"['\\]'", b"'", cell[1][1:-1]).replace(b'"', b'""')

    return _whole_cell(DOUBLE_QUOTED + b"|" + SINGLE_QUOTED, delimiter).sub(requote, lines)


def _edges(delimiter: str) -> bytes:
    """The bytes that end a cell."""
    return ("\n \t" if delimiter in (" ", WIDE_GAPS) else "\n" + delimiter).encode()


def _whole_cell(pattern: bytes, delimiter: str) -> re.Pattern[bytes]:
    """Finds the cells that are `pattern`, as group 1, between any spaces."""
    other = b"[^" + re.escape(_edges(delimiter)) + b"]"
    padding = b"" if SPACE in _edges(delimiter) else b" *+"
    return re.compile(rb"(?<!%b)%b(%b)%b(?!%b)" % (other, padding, pattern, padding, other))


def _cell_ends(data: Bytes, delimiter: str) -> Mask:
    """The last byte of each cell, were there no quotes."""
    ends = data == NEWLINE
    if delimiter in (" ", WIDE_GAPS):
        tab = data == TAB
        blank = (data == SPACE) | tab
        word = ~(blank | ends)
        gap = blank[:-1] & word[1:]
        if delimiter == WIDE_GAPS:
            gap[1:] &= blank[:-2] | tab[1:-1]
        # The gap before a line's first word is an indent.
        line_starts = np.concatenate(([0], np.flatnonzero(ends)[:-1] + 1))
        if len(indented := line_starts[blank[line_starts]]):
            run_ends = np.flatnonzero(blank[:-1] & ~blank[1:])
            gap[run_ends[np.searchsorted(run_ends, indented)]] = False
        ends[:-1] |= gap
    elif delimiter:
        ends |= data == ord(delimiter)
    return ends


def _cell_quotes(lines: bytes, data: Bytes, delimiter: str) -> Indices:
    """Positions of the quotes that enclose whole cells or are doubled within them. Any other is text."""
    if b'"' not in lines:
        return np.empty(0, np.intp)
    quotes = np.flatnonzero(data == QUOTE)
    allowed = np.zeros(256, bool)
    allowed[[*_edges(delimiter), QUOTE]] = True
    if (
        len(quotes) % 2 == 0
        and allowed[data[quotes[::2] - 1]].all()
        and allowed[data[quotes[1::2] + 1]].all()
    ):
        return quotes
    cell = _whole_cell(DOUBLE_QUOTED, delimiter)
    spans = np.fromiter((place for match in cell.finditer(lines) for place in match.span(1)), np.intp)
    return quotes[np.searchsorted(spans, quotes, side="right") % 2 == 1]
