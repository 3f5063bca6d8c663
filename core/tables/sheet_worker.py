"""A script that reads one sheet: a request comes on standard input, and the cells go to standard output.

It runs as its own process because the workbook library lays out every cell up to the farthest one, and
ends the process when it cannot have the memory. A tiny or damaged workbook can ask for gigabytes.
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


def spell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def read_sheet(content: bytes, wanted: str | None, max_cells: int, max_text: int) -> dict[str, Any]:
    """The wanted sheet, or else the first visible one that holds a table."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is not None and wanted not in names:
        return {"fault": "no such sheet", "sheets": names}
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best = None
    for name in [wanted] if wanted is not None else visible or names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if best is None or sheet.height * sheet.width > best.height * best.width:
            best = sheet
        if sheet.height > COVER_ROWS and sheet.width > 1:
            best = sheet
            break
    if best is None or best.start is None:
        return {"fault": "empty"}
    if best.height * best.width > max_cells:
        return {"fault": "too large"}
    rows = best.to_python(preserve_errors=True)
    values = [value for row in rows for value in row]
    typed = [type(value) is float for value in values]
    words = [value if type(value) is str else spell(value) for value in values if type(value) is not float]
    if sum(map(len, words)) > max_text:
        return {"fault": "too large"}
    numbers = [value for value in values if type(value) is float]
    return {
        "sheets": names,
        "sheet": best.name,
        "top": best.start[0],
        "width": best.width,
        "typed": bytes(typed),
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
