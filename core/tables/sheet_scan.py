"""What the workbook library does not tell in time, or at all: each sheet's reach, and its formulas."""

import io
import posixpath
import re
import zipfile
from array import array
from dataclasses import dataclass, field
from xml.etree import ElementTree

import numpy as np
import olefile

Cell = tuple[int, int]  # row and column, from 0

SMALL_AREA = 500_000
ADDRESS = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,10})""")
# After a formula comes its stored value: none, an empty one that is not text, or the placeholder 0.
NO_VALUE = re.compile(rb"(?:</f>|<f\b[^<>]*/>)(?:<v ?/>|<v>(0?)</v>)?</c>")
FORMULA = re.compile(rb"<f[ >]")
# Record types of the xls format.
SHEET, PASSWORD, FORMULA_CELL, NUMBER_RUN = 0x0085, 0x002F, 0x0006, 0x00BD
VALUE_CELLS = (0x0203, 0x0204, 0x0205, 0x027E, 0x00D6, 0x00FD, FORMULA_CELL)
EMPTY_RESULT = b"\x03\0\0\0\0\0\xff\xff"


@dataclass
class SheetScan:
    """The `values` lie within `height` rows and `width` columns. `uncomputed` formulas store no value.

    `values` is counted in an xlsx sheet only if it has more than SMALL_AREA cells.
    """

    height: int = 0
    width: int = 0
    values: int = 0
    may_merge: bool = True
    uncomputed: list[Cell] = field(default_factory=list)


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet shows it: B3 for row 2 and column 1."""
    return _letters(column + 1) + str(row + 1)


def scan_xlsx(archive: zipfile.ZipFile) -> dict[str, SheetScan]:
    """Each worksheet's scan, by name. Other kinds of zipped workbook give none."""
    parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        return {}
    book, links = (
        ElementTree.fromstring(archive.read(parts[name]))
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {
        link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lower()[1:]
        for link in links
        if link.get("Type", "").endswith("/worksheet")
    }
    never_computed = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    return {
        sheet.attrib["name"]: _scan_xml(archive.read(parts[targets[link]]), never_computed)
        for sheet in book.iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and targets.get(link) in parts
    }


def _scan_xml(xml: bytes, never_computed: bool) -> SheetScan:
    last_cells = [
        _address(row, max(row.rfind(b"v>"), row.rfind(b"is>"), 0)) for row in xml.split(b"row>")[:-1]
    ]
    height = max((int(row) for _, row in last_cells), default=0)
    width = max(map(_column_number, {letters for letters, _ in last_cells}), default=0)
    scan = SheetScan(height, width, may_merge=b"mergeCell" in xml[xml.rfind(b"sheetData>") :])
    if height * width > SMALL_AREA:
        scan.values = (xml.count(b"v>") + xml.count(b"is>")) // 2
    formulas = len(FORMULA.findall(xml))
    found = list(NO_VALUE.finditer(xml)) if formulas else []
    zeros_are_placeholders = never_computed and len(found) == formulas
    for match in found:
        element = xml[xml.rfind(b"<c", 0, match.start()) : match.start()]
        is_uncomputed = zeros_are_placeholders if match[1] else b't="str"' not in element
        letters, row = _address(element, element.find(b">"))
        if is_uncomputed and letters:
            scan.uncomputed.append((int(row) - 1, _column_number(letters) - 1))
    return scan


def _address(xml: bytes, position: int) -> tuple[bytes, bytes]:
    """The letters and digits of the cell whose element holds `position`."""
    address = ADDRESS.match(xml, xml.rfind(b" r=", 0, position))
    return (address[1], address[2]) if address else (b"", b"0")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def scan_xls(content: bytes) -> dict[str, SheetScan]:
    """Each sheet's scan, by name. Other kinds of compound file give none."""
    file = olefile.OleFileIO(io.BytesIO(content))
    stream = next((file.openstream(name).read() for name in ("Workbook", "Book") if file.exists(name)), b"")
    records = array("q")  # where each starts
    position = 0
    while position + 4 <= len(stream):
        records.append(position)
        position += 4 + stream[position + 2] + 256 * stream[position + 3]
    starts, data = np.array(records, np.intp), np.frombuffer(stream + bytes(18), np.uint8)
    kinds, sizes, rows, columns = (
        data[starts + at] + 256 * data[starts + at + 1].astype(int) for at in (0, 2, 4, 6)
    )
    if PASSWORD in kinds:
        return {}
    counts = np.where(kinds == NUMBER_RUN, (sizes - 6) // 6, np.isin(kinds, VALUE_CELLS))
    sheets = sorted(
        _sheet_record(stream[at + 4 : at + 4 + size])
        for at, size in zip(starts[kinds == SHEET], sizes[kinds == SHEET], strict=True)
    )
    owners = np.searchsorted([start for start, _ in sheets], starts, side="right") - 1
    scans = {}
    for index, (_, name) in enumerate(sheets):
        cells = (owners == index) & (counts > 0)
        height, width = (int(ends[cells].max(initial=0)) for ends in (rows + 1, columns + counts))
        scans[name] = SheetScan(height, width, int(counts[cells].sum()))
        formulas = np.flatnonzero(cells & (kinds == FORMULA_CELL))
        # Beside other results, empty text is a result too.
        if all(stream[at + 10 : at + 18] == EMPTY_RESULT for at in starts[formulas]):
            scans[name].uncomputed = [(int(rows[at]), int(columns[at])) for at in formulas]
    return scans


def _sheet_record(record: bytes) -> tuple[int, str]:
    """Where a sheet starts, and its name. Before Excel 97, the name has no byte of flags."""
    name = record[7:] if record[7] > 1 else record[8:]
    return int.from_bytes(record[:4], "little"), name.decode(
        "utf-16-le" if record[7] == 1 else "latin-1", "replace"
    )


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""
