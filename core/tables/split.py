"""Cut lines of text into cells, with array operations and no loop over rows."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Grid, Indices, Mapper, Mask, tidy

Bytes = NDArray[np.uint8]
NEWLINE, SPACE, TAB, QUOTE = b'\n \t"'
# Splits at two or more spaces only, so that aligned text may hold "New York".
WIDE_GAPS = "  "
BLOCK_BYTES = 2**19


def split(lines: bytes, delimiter: str, first_line: int = 0, each: Mapper = map) -> Grid:
    """`lines` ends with a line feed and has no NULs. `delimiter` is a value of SEPARATORS, or WIDE_GAPS."""
    lines = _without_stray_ends(lines, delimiter)
    data = np.frombuffer(lines, np.uint8)
    quotes = _cell_quotes(lines, data, delimiter)

    def split_block(span: tuple[int, int]) -> tuple[pa.StringArray, Indices, Indices, Mask]:
        within = quotes[slice(*np.searchsorted(quotes, span))] - span[0]
        return _split_block(data[slice(*span)].copy(), within, delimiter)

    cells, widths, heights, quoted = zip(*each(split_block, _blocks(lines, quotes)), strict=True)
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
    return tidy(cells, ascii_only=bool(data.max() < 128)), widths, heights, quoted


def _without_stray_ends(lines: bytes, delimiter: str) -> bytes:
    """A spreadsheet that expected commas pads the lines of a semicolon file with them, and the reverse."""
    stray = {";": ",", ",": ";"}.get(delimiter)
    start = lines[:4096]
    if not stray or not any(f"{before}{stray}\n".encode() in start for before in ",;"):
        return lines
    return pc.replace_substring_regex(pa.scalar(lines), f"{stray}+\n", "\n").as_py()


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
    edges = ("\n \t" if delimiter in (" ", WIDE_GAPS) else "\n" + delimiter).encode()
    allowed = np.zeros(256, bool)
    allowed[[*edges, QUOTE]] = True
    if (
        len(quotes) % 2 == 0
        and allowed[data[quotes[::2] - 1]].all()
        and allowed[data[quotes[1::2] + 1]].all()
    ):
        return quotes
    other = b"[^" + re.escape(edges) + b"]"
    padding = b"" if SPACE in edges else b" *+"
    cell = re.compile(rb'(?<!%b)%b("(?:[^"]++|"")*+")%b(?!%b)' % (other, padding, padding, other))
    spans = np.fromiter((place for match in cell.finditer(lines) for place in match.span(1)), np.intp)
    return quotes[np.searchsorted(spans, quotes, side="right") % 2 == 1]
