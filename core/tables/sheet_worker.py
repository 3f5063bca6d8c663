"""A script that reads one sheet: a request comes on standard input, and the cells go to standard output.

It runs as its own process because the workbook library ends the process, with no exception to catch, when a
damaged workbook asks for more memory than there is.
"""

import datetime
import io
import marshal
import sys
from typing import Any

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

MEMORY = 2**30
# A sheet this short may be a cover note, so a larger one is preferred.
COVER_ROWS = 10


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def read_sheet(
    content: bytes, wanted: str | None, refused: list[str], merges: bool, max_cells: int, max_text: int
) -> dict[str, Any]:
    """The wanted sheet, or else the first visible one that holds a table. `refused` sheets are not loaded."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is not None and wanted not in names:
        return {"fault": "no such sheet", "sheets": names}
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best = None
    for name in [wanted] if wanted is not None else visible or names:
        if name in refused:
            return {"fault": "far cell", "sheets": names, "sheet": name}
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        if best is None or sheet.height * sheet.width > best.height * best.width:
            best = sheet
        if sheet.height > COVER_ROWS and sheet.width > 1:
            best = sheet
            break
    if best is None or best.start is None:
        return {"fault": "empty", "sheets": names, "sheet": best.name if best else ""}
    if best.height * best.width > max_cells:
        return {"fault": "too large"}
    rows = best.to_python(preserve_errors=True)
    values = [value for row in rows for value in row]
    words = [value if type(value) is str else as_text(value) for value in values if type(value) is not float]
    if sum(map(len, words)) > max_text:
        return {"fault": "too large"}
    numbers = [value for value in values if type(value) is float]
    return {
        "sheets": names,
        "sheet": best.name,
        "corner": best.start,
        "merged": best.merged_cell_ranges if merges else [],
        "width": best.width,
        "is_number": bytes([type(value) is float for value in values]),
        "numbers": numbers,
        "words": words,
    }


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    try:
        reply = read_sheet(*marshal.loads(sys.stdin.buffer.read()))
    except PasswordError:
        reply = {"fault": "password"}
    sys.stdout.buffer.write(marshal.dumps(reply))


if __name__ == "__main__":
    main()
