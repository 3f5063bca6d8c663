"""Choose the separator that cuts a sample of lines into the most table-like rows."""

import re

import pyarrow as pa

from .grid import matches
from .notes import Notes, quote
from .numerals import ANY_NUMBER
from .split import WIDE_GAPS, split
from .table import SEPARATORS
from .top_rows import NUMBER, WORD, Row, TopRows, top_rows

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
    tops = {name: top_rows(split(sample, delimiter_for(name, sample))) for name in present}
    scores = {
        name: _score(top)
        for name, top in tops.items()
        if top.rows and top.width > 1 and not _cuts_labels(name, top, sample)
    }
    if not scores:
        if QUOTED_LINES.match(sample):
            notes.warn(
                "Whole lines are in quotes, so each is one value. If they are rows, remove the quotes."
            )
        return "none"
    best = max(scores, key=scores.__getitem__)
    if best == "comma" and "spaces" in scores and _may_be_decimal_commas(tops["spaces"]):
        notes.warn(
            'Commas are read as the separator. If they are within numbers, choose the separator "spaces".'
        )
    return "none" if best in ("comma", "spaces") and _cuts_numbers(best, tops[best], notes) else best


def delimiter_for(separator: str, sample: bytes) -> str:
    """What to split on. Spaces split at wide gaps only, where that makes the rows more even."""
    if separator != "spaces" or (b"  " not in sample and b"\t" not in sample):
        return SEPARATORS[separator]
    narrow, wide = (top_rows(split(sample, delimiter)) for delimiter in (" ", WIDE_GAPS))
    return WIDE_GAPS if wide.rows and wide.width > 1 and _score(wide) > _score(narrow) else " "


def _score(top: TopRows) -> float:
    """The share of rows that have the usual width, less half the share that hold an uncut cell.

    A column of numbers settles a tie.
    """
    rows = top.uncommented
    if len(rows) > 2 and rows[1].line > rows[0].line + 1:
        rows = rows[1:]  # a title
    even = sum(
        len(row.cells) <= top.width <= row.width or top.extent <= row.width <= top.width for row in rows
    )
    return (even - sum(map(_has_uncut_cell, rows)) / 2 + bool(top.numeric) / 4) / len(rows)


def _has_uncut_cell(row: Row) -> bool:
    return WORD in row.kinds and any(
        kind == WORD and not quoted and UNCUT.search(cell[:200])
        for cell, kind, quoted in zip(row.cells, row.kinds, row.quoted, strict=True)
    )


def _may_be_decimal_commas(spaced: TopRows) -> bool:
    """Whether spaces also cut even rows, and leave commas within numbers only."""
    return all(
        row.width == spaced.width for row in spaced.uncommented[len(spaced.uncommented) > 2 :]
    ) and not any(
        "," in cell and kind == WORD and not quoted
        for row in (spaced.uncommented if spaced.uncommented[0].width == 1 else spaced.typical)
        for cell, kind, quoted in zip(row.cells, row.kinds, row.quoted, strict=True)
    )


def _cuts_labels(separator: str, top: TopRows, sample: bytes) -> bool:
    """Whether the lines are single labels that happen to hold the separator: "Iris setosa", "Class 1"."""
    first, *rest = top.uncommented
    titled = (
        first.width == 1 and bool(rest) and not first.quoted[0] and not top.has_words_above_numbers(rest[0])
    )
    if separator != "spaces":
        return (
            titled and not top.numeric and separator == "comma" and sample.count(b",") == sample.count(b", ")
        )
    if any(any(row.quoted) for row in top.typical) or sample.count(b"  ") >= len(top.typical):
        return False
    if not top.numeric:
        return True
    words = {
        row.cell(column) for row in top.typical for column in range(top.extent) if column not in top.numeric
    }
    named = top.has_words_above_numbers(first) and first.width == top.width
    return len(top.numeric) < top.extent and not named and (titled or (top.extent == 2 and len(words) == 1))


def _cuts_numbers(separator: str, top: TopRows, notes: Notes) -> bool:
    """Whether the lines are single numbers that hold the separator: "1,5" or "1 250"."""
    first, *rest = top.uncommented
    named = WORD in first.kinds
    if not named and any(row.commented and row.is_brief and row.width == top.width for row in top.rows):
        return False
    rows = [row for row in (rest if named else top.uncommented) if NUMBER in row.kinds]
    if (
        (named and first.width > 1 and separator == "comma")
        or not rows
        or any(any(row.quoted) for row in rows)
    ):
        return False
    if (named and first.width == top.width) or any(
        top.has_words_above_numbers(row) and row.width > 1 for row in rest
    ):
        return False
    lines = [SEPARATORS[separator].join(row.cells) for row in rows if row.width == len(row.cells)]
    if len(lines) < len(rows) or not matches(pa.array(lines), ANY_NUMBER).all():
        return False
    example = quote(next((line for line in lines if SEPARATORS[separator] in line), lines[0]))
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
