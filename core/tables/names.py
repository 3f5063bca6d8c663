"""Give every column a name of its own."""

import re

import pyarrow as pa

from ..errors import ReadError
from .head import NUMBER, WHOLE, Head, Row
from .labels import composed
from .notes import Notes, count, show
from .table import ROW_NAMES
from .write import unguard


def header_cells(head: Head, notes: Notes) -> list[str]:
    """The first row as names, one for each column from the left."""
    first = head.rows[0]
    names = bare_names(head, first)
    if first.width >= head.extent:
        return names
    if first.width == head.extent - 1 and has_row_names(head, first):
        notes.tell(
            f"The header is one name short, so the first column is named {show(ROW_NAMES)}.",
            warning=not all(first.quoted),
        )
        return ["", *names]
    raise ReadError(
        f"The header on line {first.line + 1:,} has {count(first.width, 'name')}, but the rows have "
        f"{head.extent:,} values. Check the separator, or raise the rows to skip if that line is a title."
    )


def unique_names(names: dict[int, str], header: bool, notes: Notes) -> list[str]:
    """A different name for each kept column, from its place in the file and its header cell."""
    left = min(names)
    written = composed(unguard(pa.array([" ".join(name.split()) for name in names.values()]))).to_pylist()
    taken, result = set(written), []
    for place, name in zip(names, written, strict=True):
        if header and place == left and len(names) > 1 and name in ("", "Unnamed: 0"):
            base = ROW_NAMES
        else:
            base = name or f"Column {place - left + 1}"
        unique, copy = base, 1
        while unique in result or (unique != name and unique in taken):
            copy += 1
            unique = f"{base} ({copy})"
        if name and copy > 1:
            notes.tell(
                f"Another column named {show(name)} is renamed {show(unique)}.", topic="got a new name"
            )
        result.append(unique)
    return result


def bare_names(head: Head, row: Row) -> list[str]:
    if not row.commented:
        return row.cells
    if row.cells[0] in ("#", "%") and len(row.cells) > head.extent:
        return row.cells[1:]
    return [re.sub(r"^# +(?!of )", "", row.cells[0]), *row.cells[1:]]


def has_row_names(head: Head, header: Row) -> bool:
    """R leaves out the name of its first column, whose values are all different."""
    labels = [row.cells[0] for row in head.plain if row.line > header.line]
    counted = all(map(WHOLE.fullmatch, labels))
    if header.width == 1 and not header.quoted[0]:
        return False
    return (
        NUMBER not in header.kinds and len(set(labels)) == len(labels) and (counted or 0 not in head.numeric)
    )
