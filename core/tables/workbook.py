"""Read one sheet of an xlsx or xls workbook into a grid."""

import io
import marshal
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import ReadError
from . import formats, numerals
from .decimal_mark import choose_marks, evidence
from .grid import Grid, Indices, Mask, joined_bytes, matches, offsets, trim
from .limits import MAX_BYTES, MAX_FEATURES, MAX_ROWS, check_bytes
from .notes import Notes, plural, quote
from .sheet_scan import SMALL_AREA, Cell, SheetScan, cell_name, scan_xls, scan_xlsx
from .table import Dialect

SECONDS = 20
# The workbook library lays out every cell up to the farthest one.
MAX_AREA = 5_000_000
LIMITS = f"The limits are {MAX_BYTES >> 20} MB unpacked, {MAX_ROWS:,} rows and {MAX_FEATURES} features."
FAULTS = {
    "empty": "The sheet is empty. Choose another sheet or file.",
    "password": "The workbook has a password. Save a copy without one.",
    "damaged": f"This file is a damaged workbook, or another kind of Office document. {formats.CONVERT}",
    "too large": f"The sheet is too large. {LIMITS} Delete any stray cell, or save the table as CSV.",
}


@dataclass(frozen=True)
class Sheet:
    """`grid` spells the sheet's numbers with `decimal`, the mark of any numbers that are stored as text.

    In `outline`, a merged range fills its first column only, so that titles still differ from the header.
    """

    grid: Grid
    outline: Grid
    name: str
    decimal: str


class Workbook:
    """A workbook's bytes. `sheets` has the names of its sheets, as soon as they are known."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.zipped = content.startswith(formats.ZIP)
        try:
            self.scans = scan_xlsx(_checked_archive(content)) if self.zipped else scan_xls(content)
        except ReadError:
            raise
        except Exception:  # damage shows as any error of zipfile, zlib, the XML parser or olefile
            raise ReadError(FAULTS["damaged"]) from None
        self.sheets = tuple(self.scans)

    def read(self, given: Dialect, like: Dialect | None, notes: Notes) -> Sheet:
        reply = self._load(given.sheet)
        name = reply["sheet"]
        if len(self.sheets) > 1:
            notes.add(f"Read the sheet {quote(name)}, one of {len(self.sheets):,}.")
        texts, places, decimal = _cell_texts(reply, given.decimal, like, notes)
        if uncomputed := self.scans.get(name, SheetScan()).uncomputed:
            _clear_uncomputed(places, reply["corner"], uncomputed, notes)
        top, left = reply["corner"]
        ranges = [
            (slice(row - top, last_row - top + 1), slice(column - left, last_column - left + 1))
            for (row, column), (last_row, last_column) in reply["merged"]
            if 0 <= row - top < len(places) and 0 <= column - left < places.shape[1]
        ]
        if not ranges:
            grid = _grid(texts, places, top)
            return Sheet(grid, grid, name, decimal)
        notes.add(f"A merged cell's value holds for its whole range ({plural(len(ranges), 'range')}).")
        outline, places = _unmerged(places, np.diff(offsets(texts)) > 0, ranges)
        return Sheet(_grid(texts, places, top), _grid(texts, outline, top), name, decimal)

    def _load(self, wanted: str | None) -> dict[str, Any]:
        """The reply of sheet_worker.py."""
        too_wide = [name for name, scan in self.scans.items() if _reaches_too_far(scan)]
        if too_wide and not self.zipped:  # the library lays out all sheets of an xls file at once
            raise self._far_cell(too_wide[0])
        merges = any(scan.may_merge for scan in self.scans.values())
        reply = _run_worker((self.content, wanted, too_wide, merges, MAX_AREA, MAX_BYTES))
        self.sheets = tuple(reply.get("sheets", self.sheets))
        match reply.get("fault"):
            case None:
                return reply
            case "no such sheet":
                sheets = ", ".join(map(quote, self.sheets[:20]))
                raise ReadError(
                    f"The workbook has no sheet named {quote(str(wanted))}. Choose from {sheets}."
                )
            case "far cell":
                raise self._far_cell(reply["sheet"])
            case "empty" if uncomputed := self.scans.get(reply["sheet"], SheetScan()).uncomputed:
                raise ReadError(_no_stored_values(uncomputed))
            case fault:
                raise ReadError(FAULTS[fault])

    def _far_cell(self, name: str) -> ReadError:
        scan = self.scans[name]
        return ReadError(
            f"The sheet {quote(name)} reaches to cell {cell_name(scan.height - 1, scan.width - 1)}, but has "
            f"only {plural(scan.values, 'value')}. Delete the stray cells far from the table, or copy the "
            f"table to a new workbook. {LIMITS}"
        )


def _reaches_too_far(scan: SheetScan) -> bool:
    """Whether the sheet is too large, or large with a value in under one cell in 20."""
    return scan.height * scan.width > min(max(SMALL_AREA, 20 * scan.values), MAX_AREA)


def _checked_archive(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = [name.lower() for name in archive.namelist()]
    for folder, name in (("word/", "a Word document"), ("index/document.iwa", "an Apple Numbers document")):
        if any(member.startswith(folder) for member in names):
            raise formats.refusal(name)
    if not any(name.startswith(("xl/", "xl\\")) or name == "content.xml" for name in names):
        raise formats.refusal("a zip archive", formats.UNPACK)
    check_bytes(sum(member.file_size for member in archive.infolist()), "Once unpacked, the workbook")
    return archive


def _run_worker(request: tuple[Any, ...]) -> dict[str, Any]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_worker.py"))]
    try:
        done = subprocess.run(
            command, input=marshal.dumps(request), capture_output=True, timeout=SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise ReadError(f"The workbook took over {SECONDS} seconds to open. Save the table as CSV.") from None
    if done.returncode:
        too_large = re.search(rb"memory allocation|MemoryError|Cell limit", done.stderr)
        return {"fault": "too large" if too_large else "damaged"}
    return marshal.loads(done.stdout)


def _cell_texts(
    reply: dict[str, Any], decimal: str | None, like: Dialect | None, notes: Notes
) -> tuple[pa.StringArray, Indices, str]:
    """Texts, the first of them empty; each cell's place among them, by row and column; the decimal mark."""
    words = pa.array(reply["words"], pa.string())
    words = trim(words, ascii_only=joined_bytes(words).isascii())
    if decimal is None:
        found = evidence(words.filter(matches(words, numerals.ANY_NUMBER)))
        decimal = choose_marks({"": found}, None, like, notes)[""]
    values = np.array(reply["numbers"], float)
    numbers = pa.array(values).cast(pa.string())
    # Arrow would write a long id with an exponent.
    is_long = (np.abs(values) >= 1e10) & (np.abs(values) < 1e15) & (values == np.floor(values))
    numbers = pc.replace_with_mask(
        numbers, is_long, pa.array(values[is_long].astype(np.int64)).cast(pa.string())
    )
    if decimal == ",":
        numbers = pc.replace_substring(numbers, ".", ",")
    is_number = np.frombuffer(reply["is_number"], bool)
    places = np.where(is_number, np.cumsum(is_number), len(numbers) + np.cumsum(~is_number))
    return pa.concat_arrays([pa.array([""]), numbers, words]), places.reshape(-1, reply["width"]), decimal


def _clear_uncomputed(places: Indices, corner: Cell, uncomputed: list[Cell], notes: Notes) -> None:
    cells = np.array(uncomputed) - corner
    rows, columns = cells[((cells >= 0) & (cells < places.shape)).all(axis=1)].T
    places[rows, columns] = 0
    if not places[1:].any():
        raise ReadError(_no_stored_values(uncomputed))
    notes.warn(_no_stored_values(uncomputed))


def _no_stored_values(cells: list[Cell]) -> str:
    return (
        f"The workbook has no stored values for {plural(len(cells), 'formula')}, first in cell "
        f"{cell_name(*cells[0])}, so those cells are missing. Open it in a spreadsheet and save it again."
    )


def _unmerged(places: Indices, has_text: Mask, ranges: list[tuple[slice, slice]]) -> tuple[Indices, Indices]:
    """`places` with each range's value copied down, and with it also copied across, except in titles."""
    if places.shape[1] == 1:  # nothing else shows where the last range of a lone column ends
        height = min(max(rows.stop for rows, _ in ranges), MAX_AREA)
        places = np.pad(places, ((0, max(height - len(places), 0)), (0, 0)))
    down = places.copy()
    for rows, columns in ranges:
        down[rows, columns.start] = places[rows.start, columns.start]
    across, is_title = down.copy(), has_text[down].sum(axis=1) == 1
    for rows, columns in ranges:
        if not is_title[rows.start]:
            across[rows, columns] = places[rows.start, columns.start]
    return down, across


def _grid(texts: pa.StringArray, places: Indices, top: int) -> Grid:
    starts = np.arange(0, places.size + 1, places.shape[1])
    return Grid(texts.take(places.ravel()), starts, top + np.arange(len(places)), np.zeros(places.size, bool))
