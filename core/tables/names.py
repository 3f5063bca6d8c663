"""Give every column a name of its own."""

import re

import pyarrow as pa

from ..errors import ReadError
from .labels import composed
from .notes import Notes, plural, quote
from .table import ROW_NAMES
from .top_rows import NUMBER, WHOLE, Row, TopRows
from .write import unguard


def header_cells(top: TopRows, notes: Notes) -> list[str]:
    """The first row as names, one for each column from the left."""
    first = top.rows[0]
    names = bare_names(top, first)
    if first.width >= top.extent:
        return names
    if first.width == top.extent - 1 and has_row_names(top, first):
        notes.add(
            f"The header is one name short, so the first column is named {quote(ROW_NAMES)}.",
            warning=not all(first.quoted),
        )
        return ["", *names]
    raise ReadError(
        f"The header on line {first.line + 1:,} has {plural(first.width, 'name')}, but the rows have "
        f"{top.extent:,} values. Check the separator, or raise the rows to skip if that line is a title."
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
            notes.add(
                f"Another column named {quote(name)} is renamed {quote(unique)}.", topic="got a new name"
            )
        result.append(unique)
    return result


def bare_names(top: TopRows, row: Row) -> list[str]:
    """The row's cells without a comment sign before the first."""
    if not row.commented:
        return row.cells
    if row.cells[0] in ("#", "%") and len(row.cells) > top.extent:
        return row.cells[1:]
    return [re.sub(r"^# +(?!of )", "", row.cells[0]), *row.cells[1:]]


def has_row_names(top: TopRows, header: Row) -> bool:
    """Whether the first column looks like R's row names, which are all different and have no header cell."""
    labels = [row.cells[0] for row in top.uncommented if row.line > header.line]
    counted = all(map(WHOLE.fullmatch, labels))
    if header.width == 1 and not header.quoted[0]:
        return False
    return (
        NUMBER not in header.kinds and len(set(labels)) == len(labels) and (counted or 0 not in top.numeric)
    )
