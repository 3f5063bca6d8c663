"""Read one sheet of an xlsx, xls or ods workbook into a grid."""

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
from .grid import Grid, characters, matches, tidy
from .limits import MAX_BYTES, MAX_FEATURES, MAX_ROWS, check_bytes
from .notes import Notes, show
from .table import Dialect

SECONDS = 20
MAX_SPAN = 5_000_000  # several times the cells that fit in the largest workbook
FAULTS = {
    "empty": "The sheet is empty. Choose another sheet.",
    "password": "The workbook has a password. Save a copy without one.",
    "damaged": f"This file is a damaged workbook, or another kind of Office document. {formats.CONVERT}",
    "too large": (
        f"The sheet is too large once unpacked: the limits are {MAX_BYTES >> 20} MB, {MAX_ROWS:,} rows, "
        f"{MAX_FEATURES} features and {MAX_SPAN:,} cells up to the farthest one. "
        "Delete any stray cell far from the table, or save the table as CSV."
    ),
}


@dataclass(frozen=True)
class Sheet:
    """`grid` spells the sheet's numbers with `decimal`, the mark of any numbers that are stored as text."""

    grid: Grid
    name: str
    names: tuple[str, ...]
    decimal: str


def read_sheet(
    content: bytes, wanted: str | None, decimal: str | None, like: Dialect | None, notes: Notes
) -> Sheet:
    if content.startswith(formats.ZIP):
        _check_archive(content)
    reply = _ask_worker(content, wanted)
    name, names = reply["sheet"], tuple(reply["sheets"])
    if len(names) > 1:
        notes.tell(f"Read the sheet {show(name)}, one of {len(names):,}.")
    words = pa.array(reply["words"], pa.string())
    words = tidy(words, ascii_only=characters(words).isascii())
    if decimal is None:
        found = evidence(words.filter(matches(words, numerals.ANY_NUMBER)))
        decimal = choose_marks({"": found}, None, like, notes)[""]
    numbers = pa.array(reply["numbers"], pa.float64()).cast(pa.string())
    if decimal == ",":
        numbers = pc.replace_substring(numbers, ".", ",")
    typed = np.frombuffer(reply["typed"], bool)
    order = np.where(typed, np.cumsum(typed), len(numbers) + np.cumsum(~typed)) - 1
    cells = pa.concat_arrays([numbers, words]).take(order)
    starts = np.arange(0, len(cells) + 1, reply["width"])
    grid = Grid(cells, starts, reply["top"] + np.arange(len(starts) - 1), np.zeros(len(cells), bool))
    return Sheet(grid, name, names, decimal)


def _check_archive(content: bytes) -> None:
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise ReadError(
            "This file is a damaged zip archive or workbook. Save or download it again."
        ) from None
    names = [member.filename.lower() for member in members]
    for folder, name in (("word/", "a Word document"), ("index/document.iwa", "an Apple Numbers document")):
        if any(member.startswith(folder) for member in names):
            raise formats.refusal(name)
    if not any(name.startswith(("xl/", "xl\\")) or name == "content.xml" for name in names):
        raise formats.refusal("a zip archive", formats.UNPACK)
    check_bytes(sum(member.file_size for member in members), "Once unpacked, the workbook")


def _ask_worker(content: bytes, wanted: str | None) -> dict[str, Any]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_worker.py"))]
    request = marshal.dumps((content, wanted, MAX_SPAN, MAX_BYTES))
    try:
        done = subprocess.run(command, input=request, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise ReadError(f"The workbook took over {SECONDS} seconds to open. Save the table as CSV.") from None
    if done.returncode:
        too_large = re.search(rb"memory allocation|MemoryError|Cell limit", done.stderr)
        raise ReadError(FAULTS["too large" if too_large else "damaged"])
    reply = marshal.loads(done.stdout)
    if reply.get("fault") == "no such sheet":
        sheets = ", ".join(map(show, reply["sheets"][:20]))
        raise ReadError(f"The workbook has no sheet named {show(str(wanted))}. Choose a sheet from {sheets}.")
    if "fault" in reply:
        raise ReadError(FAULTS[reply["fault"]])
    return reply
