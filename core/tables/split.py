"""Cut lines of text into cells, with array operations and no loop over rows."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Grid, Indices, Mask, tidy

Bytes = NDArray[np.uint8]
NEWLINE, SPACE, TAB, QUOTE = b'\n \t"'
# Splits at two or more spaces only, so that aligned text may hold "New York".
WIDE_GAPS = "  "


def split(lines: bytes, delimiter: str, first_line: int = 0) -> Grid:
    """`lines` ends with a line feed and has no NULs. `delimiter` is a value of SEPARATORS, or WIDE_GAPS.

    Delimiters and the quotes around cells are overwritten with spaces, which trimming then removes.
    """
    lines = _without_stray_ends(lines, delimiter)
    data = np.frombuffer(lines, np.uint8).copy()
    quotes = _cell_quotes(lines, data, delimiter)
    ends = np.flatnonzero(_cell_ends(data, delimiter))
    last_bytes = data[ends]
    row_ends = np.flatnonzero(last_bytes == NEWLINE)
    above = np.arange(len(row_ends))
    quoted = np.zeros(len(ends), bool)
    escaped = quotes[:0]
    if len(quotes):
        is_quote = np.zeros(len(data), bool)
        is_quote[quotes] = True
        outside = ~np.logical_xor.accumulate(is_quote)[ends]
        above = np.concatenate(([0], np.flatnonzero(outside[row_ends])[:-1] + 1))
        ends = ends[outside]
        row_ends = np.flatnonzero(last_bytes[outside] == NEWLINE)
        quoted = np.zeros(len(ends), bool)
        quoted[np.searchsorted(ends, quotes[::2])] = True
        closing, opening = quotes[1:-1:2], quotes[2::2]
        escaped = closing[closing + 1 == opening]
        data[quotes] = SPACE
        data[escaped], data[escaped + 1] = QUOTE, 0
    data[ends] = SPACE
    bounds = np.zeros(len(ends) + 1, np.int32)
    np.add(ends, 1, out=bounds[1:], casting="unsafe")
    cells = pa.StringArray.from_buffers(len(ends), pa.py_buffer(bounds), pa.py_buffer(data))
    if len(escaped):
        cells = pc.replace_substring(cells, "\0", "")
    starts = np.concatenate(([0], row_ends + 1))
    return Grid(tidy(cells, ascii_only=lines.isascii()), starts, above + first_line, quoted)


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
