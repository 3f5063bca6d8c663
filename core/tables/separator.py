"""Choose the separator that cuts a sample of lines into the most table-like rows."""

import re

import pyarrow as pa

from .grid import matches
from .head import NUMBER, WORD, Head, Row, head_of
from .notes import Notes, show
from .numerals import ANY_NUMBER
from .split import WIDE_GAPS, split
from .table import SEPARATORS

# Of two that cut equally well, the one that is rarer within values is the separator.
PREFERENCE = ("tab", "semicolon", "bar", "comma", "spaces")
DECLARATION = re.compile(r"""\s*"?sep ?=(?: ?["']?(\\t|[^\n"\w ])["']?|"?(\w| )"?)(?:\1|[",;\t ])*\n""", re.I)
QUOTED_LINES = re.compile(rb'"[^\n,;]++[,;][^\n]*"\n"[-\d.]++[,;][^\n]*"\n')
# What a cell looks like when it is really several.
UNCUT = re.compile(r'[\t;|]|,(?! )|\d, +[-\d]|^[-+\d.,?]+(?: +[-+\d.,?]+)+$|[\d?] {2,}[-\d]|" +[-\d"]|\d +"')


def declared_delimiter(lines: bytes) -> tuple[str, int]:
    """The character that a first line such as sep=; names, and the lines that it takes; else "" and 0."""
    found = DECLARATION.match(lines[:4096].decode(errors="ignore"))
    return ((found[1] or found[2]).replace(r"\t", "\t"), found[0].count("\n")) if found else ("", 0)


def choose_separator(sample: bytes, notes: Notes) -> str:
    present = [
        name
        for name in PREFERENCE
        if SEPARATORS[name].encode() in sample or (name == "spaces" and b"\t" in sample)
    ]
    heads = {name: head_of(split(sample, delimiter_for(name, sample))) for name in present}
    scores = {
        name: _score(head)
        for name, head in heads.items()
        if head.rows and head.width > 1 and not _cuts_labels(name, head, sample)
    }
    if not scores:
        if QUOTED_LINES.match(sample):
            notes.warn(
                "Whole lines are in quotes, so each is one value. If they are rows, remove the quotes."
            )
        return "none"
    best = max(scores, key=scores.__getitem__)
    if best == "comma" and "spaces" in scores and _may_be_decimal_commas(heads["spaces"]):
        notes.warn(
            'Commas are read as the separator. If they are within numbers, choose the separator "spaces".'
        )
    return "none" if best in ("comma", "spaces") and _cuts_numbers(best, heads[best], notes) else best


def delimiter_for(separator: str, sample: bytes) -> str:
    """What to split on. Spaces split at wide gaps only, where that makes the rows more even."""
    if separator != "spaces" or (b"  " not in sample and b"\t" not in sample):
        return SEPARATORS[separator]
    narrow, wide = (head_of(split(sample, delimiter)) for delimiter in (" ", WIDE_GAPS))
    return WIDE_GAPS if wide.rows and wide.width > 1 and _score(wide) > _score(narrow) else " "


def _score(head: Head) -> float:
    """The share of rows that have the usual width, less half the share that hold an uncut cell.

    A column of numbers settles a tie.
    """
    rows = head.plain
    if len(rows) > 2 and rows[1].line > rows[0].line + 1:
        rows = rows[1:]  # a title
    even = sum(
        len(row.cells) <= head.width <= row.width or head.extent <= row.width <= head.width for row in rows
    )
    return (even - sum(map(_has_uncut_cell, rows)) / 2 + bool(head.numeric) / 4) / len(rows)


def _has_uncut_cell(row: Row) -> bool:
    return WORD in row.kinds and any(
        kind == WORD and not quoted and UNCUT.search(cell[:200])
        for cell, kind, quoted in zip(row.cells, row.kinds, row.quoted, strict=True)
    )


def _may_be_decimal_commas(spaced: Head) -> bool:
    """Whether spaces also cut even rows, and leave commas within numbers only."""
    return all(row.width == spaced.width for row in spaced.plain[len(spaced.plain) > 2 :]) and not any(
        "," in cell and kind == WORD and not quoted
        for row in (spaced.plain if spaced.plain[0].width == 1 else spaced.typical)
        for cell, kind, quoted in zip(row.cells, row.kinds, row.quoted, strict=True)
    )


def _cuts_labels(separator: str, head: Head, sample: bytes) -> bool:
    """Whether the lines are single labels that happen to hold the separator: "Iris setosa", "Class 1"."""
    first, *rest = head.plain
    titled = first.width == 1 and bool(rest) and not first.quoted[0] and not head.names_numbers(rest[0])
    if separator != "spaces":
        return (
            titled and not head.numeric and separator == "comma" and sample.count(b",") == sample.count(b", ")
        )
    if any(any(row.quoted) for row in head.typical) or sample.count(b"  ") >= len(head.typical):
        return False
    if not head.numeric:
        return True
    words = {
        row.cell(column)
        for row in head.typical
        for column in range(head.extent)
        if column not in head.numeric
    }
    named = head.names_numbers(first) and first.width == head.width
    return (
        len(head.numeric) < head.extent and not named and (titled or (head.extent == 2 and len(words) == 1))
    )


def _cuts_numbers(separator: str, head: Head, notes: Notes) -> bool:
    """Whether the lines are single numbers that hold the separator: "1,5" or "1 250"."""
    first, *rest = head.plain
    named = WORD in first.kinds
    if not named and any(row.commented and row.terse and row.width == head.width for row in head.rows):
        return False
    rows = [row for row in (rest if named else head.plain) if NUMBER in row.kinds]
    if (
        (named and first.width > 1 and separator == "comma")
        or not rows
        or any(any(row.quoted) for row in rows)
    ):
        return False
    if (named and first.width == head.width) or any(
        head.names_numbers(row) and row.width > 1 for row in rest
    ):
        return False
    lines = [SEPARATORS[separator].join(row.cells) for row in rows if row.width == len(row.cells)]
    if len(lines) < len(rows) or not matches(pa.array(lines), ANY_NUMBER).all():
        return False
    example = show(next((line for line in lines if SEPARATORS[separator] in line), lines[0]))
    zero_padded = any(re.match(r"0\d", cell) for row in rows for cell in row.cells[1:])
    if named or zero_padded or len({row.width for row in rows}) > 1:
        if not zero_padded:
            notes.warn(
                f"A line such as {example} is read as one number. If it is several, choose the separator."
            )
        return True
    notes.warn(
        f'A line such as {example} is read as several numbers. If it is one, choose the separator "none".'
    )
    return False
