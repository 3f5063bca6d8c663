"""Settle whether points or commas mark decimals, from the cells that only one of them can read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa

from ..errors import ReadError
from .grid import joined_bytes, matches
from .notes import Notes, quote
from .numerals import FIRST_CELLS, NUMBER_WITH_MARK
from .table import Dialect

PROOF = re.compile(r"-?(?:\d+([.,])(?:\d\d?|\d{4,})|0([.,])\d+)", re.ASCII)  # no grouping looks like this
WORDS = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Evidence:
    """The mark that a column proves, and a cell like 1,234 if such cells outnumber the proofs."""

    mark: str | None = None
    doubtful: str | None = None


def evidence(cells: pa.StringArray) -> Evidence:
    """What a column's cells say about its decimal mark. The first cells usually settle it."""
    start = cells[:FIRST_CELLS].to_pylist()
    proofs = [proof[1] or proof[2] for cell in start if cell and (proof := PROOF.fullmatch(cell))]
    if 3 * len(proofs) > len(start) and len(set(proofs)) == 1:
        return Evidence(proofs[0])
    content = joined_bytes(cells)
    if b"." not in content and b"," not in content:
        return Evidence()
    for part in (cells[:FIRST_CELLS], cells):
        found = _count_marks(part)
        if found.mark and not found.doubtful:
            break
    return found


def _count_marks(cells: pa.StringArray) -> Evidence:
    point, comma = matches(cells, NUMBER_WITH_MARK["."]), matches(cells, NUMBER_WITH_MARK[","])
    if 4 * (point | comma).sum() < len(cells) - cells.null_count:
        return Evidence()  # text
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    mark = None if points + commas == 0 else "." if points >= commas else ","
    either = cells.filter(point & comma)
    either = either.filter(matches(either, ".*[.,].*"))
    doubtful = either[0].as_py() if len(either) > points + commas else None
    if doubtful and not mark and re.search(r"(?<!R)\$|£", doubtful) and "," in doubtful:
        return Evidence(".")
    return Evidence(mark, doubtful)


def choose_marks(
    found: Mapping[str, Evidence], separator: str | None, like: Dialect | None, notes: Notes
) -> dict[str, str]:
    """Each column's decimal mark: the one it proves, else the one the other columns prove, else `like`'s."""
    proved = {item.mark for item in found.values() if item.mark}
    if len(proved) == 2:
        name = next(name for name, item in found.items() if item.mark == ",")
        notes.warn(f"Some columns have decimal points, but {quote(name)} is read with decimal commas.")
    same_source = like is not None and like.separator == separator
    inherited = like.decimal if like and (same_source or separator != "comma") else None
    default = next(iter(proved)) if len(proved) == 1 else inherited or "."
    marks = {name: item.mark or default for name, item in found.items()}
    usual = "," if separator == "semicolon" else "."
    guesses = []
    for name, item in found.items():
        if not item.doubtful:
            continue
        sign = "," if "," in item.doubtful else "."
        subject = f"The {WORDS[sign]} in {quote(item.doubtful)}" + (name and f" in column {quote(name)}")
        settled = bool(item.mark) or len(proved) == 1 or (same_source and bool(inherited))
        if not (settled or inherited) and separator != "comma" and "," in (sign, usual):
            raise ReadError(
                f"{subject} could mark decimals or thousands, and the rest of the table does not settle it. "
                "Choose the decimal mark."
            )
        if (sign == usual != marks[name]) or (not settled and (separator, sign) != ("comma", ".")):
            role = "decimals" if sign == marks[name] else "thousands"
            guesses.append(f"{subject} is read as marking {role}. If that is wrong, choose the decimal mark.")
    if guesses:
        notes.warn(guesses[0])
    return marks
