"""Numbers as people spell them: decimal marks, grouped digits, signs, currencies and units."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..errors import InputError
from .grid import Mask, bitmap, characters, flags, matches, offsets
from .notes import Notes, show

PROBE = 64
CURRENCY = r"(?:US|R|A|C)?\$|[€£¥₹₩₽₺]"
# Any word may follow a space. Without one, "3rd" and "5A" are labels.
UNIT = rf" ?(?:{CURRENCY}|[%‰]|°[CF]?|[kmµ]g|[kcmµ]m|m[ls]|lbs?)| [A-Za-zµ][A-Za-zµł/²³]{{0,9}}"
SIGN = "[-+−–]"
FULL_WIDTH = dict(zip("０１２３４５６７８９．，－＋", "0123456789.,-+", strict=True))


def _digits(mark: str) -> str:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    grouped = (
        rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:[ '’]\d{{3}})+)|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    )
    if mark == ",":
        grouped = grouped.rsplit("|", 1)[0]  # lakhs are written with commas only
    fraction = rf"{point}\d*" if mark == "." else rf"{point}\d+"
    return rf"(?:\d+(?:{fraction})?|{point}\d+)(?:[eE][-+−]?\d+)?|(?:{grouped})(?:{point}\d+)?"


def _number(digits: str) -> str:
    amount = rf"(?:(?:{CURRENCY}) ?)?(?:{digits})(?:{UNIT})?"
    return rf"{SIGN}?{amount}|(?:{CURRENCY}) ?{SIGN}(?:{digits})|(?:{CURRENCY})?\({amount}\)|(?:{digits})-"


NUMBER = {mark: _number(_digits(mark)) for mark in ".,"}
ANY_NUMBER = _number(f"{_digits('.')}|{_digits(',')}")
PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
PROOF = re.compile(r"-?(?:\d+([.,])(?:\d\d?|\d{4,})|0([.,])\d+)", re.ASCII)  # no grouping looks like this


@dataclass(frozen=True)
class Numbers:
    """`values` is NaN where a cell is no number; `unit` is the sign or word that was taken off."""

    values: NDArray[np.float64]
    unit: str = ""
    mixed_units: bool = False


def parse(cells: pa.StringArray, mark: str) -> Numbers:
    """Each value is exactly float() of the cell's digits."""
    plain = _with_points(cells) if mark == "," else cells
    # Marks for gaps, and numbers with units, end in something other than a digit.
    likely = _only(plain, _ends_in_digit(plain))
    try:
        _cast(likely[:PROBE])  # a cast that fails is slow, so the first cells go ahead
        values = _cast(likely)
    except pa.ArrowInvalid:
        values = _cast(_only(plain, matches(plain, PLAIN)))
    rest = np.flatnonzero(np.isnan(values) & flags(cells.is_valid()))
    if not len(rest):
        return Numbers(values)
    spelled = _narrow_digits(cells.take(rest))
    is_number = matches(spelled, NUMBER[mark])
    if not is_number.any():
        return Numbers(values)
    rest, spelled = rest[is_number], spelled.filter(is_number)
    values[rest] = _spelled_values(spelled, mark)
    return _in_one_unit(values, rest, spelled)


def _cast(cells: pa.StringArray) -> NDArray[np.float64]:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)


def _ends_in_digit(cells: pa.StringArray) -> Mask:
    if cells.null_count == len(cells):
        return np.zeros(len(cells), bool)
    last = np.frombuffer(cells.buffers()[2], np.uint8).take(offsets(cells)[1:] - 1, mode="clip")
    return (last >= ord("0")) & (last <= ord("9")) & flags(cells.is_valid())


def _only(cells: pa.StringArray, kept: Mask) -> pa.StringArray:
    """The same cells, but null where they are not `kept`."""
    return pa.StringArray.from_buffers(
        len(cells), pa.py_buffer(offsets(cells)), cells.buffers()[2], bitmap(kept)
    )


def _with_points(cells: pa.StringArray) -> pa.StringArray:
    """Commas and points swapped."""
    validity, bounds, data = cells.buffers()
    codes = np.frombuffer(data, np.uint8)
    swapped = codes ^ ((codes | 2) == ord(".")).view(np.uint8) * 2  # the two differ in that one bit
    return pa.StringArray.from_buffers(
        len(cells), bounds, pa.py_buffer(swapped), validity, offset=cells.offset
    )


def _narrow_digits(cells: pa.StringArray) -> pa.StringArray:
    if b"\xef\xbc" in characters(cells):
        for wide, narrow in FULL_WIDTH.items():
            cells = pc.replace_substring(cells, wide, narrow)
    return cells


def _spelled_values(cells: pa.StringArray, mark: str) -> NDArray[np.float64]:
    negative = matches(cells, r"[^\d]*[-−–(].*|.*-")
    letters = "".join(sorted({chr(code) for code in range(65, 123)} | set("$€£¥₹₩₽₺%‰°µł/²³()+-−– ")))
    digits = pc.utf8_trim(cells, letters)
    content = characters(digits)
    for old, new in (
        ("," if mark == "." else ".", ""),
        (",", "."),
        (" ", ""),
        ("'", ""),
        ("’", ""),
        ("−", "-"),
    ):
        if old.encode() in content:
            digits = pc.replace_substring(digits, old, new)
    return np.where(negative, -1, 1) * digits.cast(pa.float64()).to_numpy()


def _in_one_unit(values: NDArray[np.float64], places: NDArray[np.intp], spelled: pa.StringArray) -> Numbers:
    """Keep the values in the commonest unit: 5 g and 5 kg are not the same number."""
    shapes = pc.dictionary_encode(pc.utf8_trim(spelled, "0123456789.,'’()+-−– "))
    units = pc.dictionary_encode(
        pc.replace_substring_regex(shapes.dictionary, r"^[eE](?:[-+−]?\d+|$)|\d[eE]|[-+−–\d.,'’() ]", "")
    )
    names = ["", *units.dictionary.to_pylist()]
    codes = np.zeros(len(values), np.intp)
    codes[places] = np.where(flags(pc.equal(units.dictionary, "")), 0, np.arange(1, len(names)))[
        units.indices.to_numpy()[shapes.indices.to_numpy()]
    ]
    counts = np.bincount(codes[~np.isnan(values)], minlength=len(names))
    if not counts[1:].any():
        return Numbers(values)
    best = 1 + int(counts[1:].argmax())
    if matches(pa.array([names[best]]), CURRENCY)[0]:
        kept: Mask = (codes == best) | (codes == 0)  # people leave a currency sign out, but not a scale
    else:
        best = int(counts.argmax())
        kept = (codes == best) | (values == 0)
    return Numbers(np.where(kept, values, np.nan), names[best], bool((~kept & ~np.isnan(values)).any()))


@dataclass(frozen=True)
class Evidence:
    """The decimal mark that a column proves, or else a cell that either mark would read."""

    mark: str | None = None
    doubtful: str | None = None


def evidence(cells: pa.StringArray) -> Evidence:
    start = cells[:PROBE]
    proofs = [proof for cell in start.to_pylist() if cell and (proof := PROOF.fullmatch(cell))]
    if 2 * len(proofs) > len(start) and len(marks := {proof[1] or proof[2] for proof in proofs}) == 1:
        return Evidence(marks.pop())
    content = characters(cells)
    if b"." not in content and b"," not in content:
        return Evidence()
    for part in (start, cells):
        point, comma = matches(part, NUMBER["."]), matches(part, NUMBER[","])
        numbers = point | comma
        points, commas = (point & ~comma).sum(), (comma & ~point).sum()
        if 2 * numbers.sum() < (len(part) - part.null_count) / 2:
            continue
        if (points > 0) != (commas > 0) or (part is cells and points):
            return Evidence("." if points >= commas else ",")
        if part is cells and len(marked := part.filter(numbers & matches(part, r".*\d[.,]\d{3}.*"))):
            doubtful = marked[0].as_py()
            return (
                Evidence(".")
                if set(doubtful) & set("$£") and "R" not in doubtful
                else Evidence(None, doubtful)
            )
    return Evidence()


def choose_marks(found: Mapping[str, Evidence], separator: str | None, notes: Notes) -> dict[str, str]:
    """Each column's decimal mark: the one it proves, else the one that the other columns prove."""
    proved = {item.mark for item in found.values() if item.mark}
    if len(proved) == 2:
        name = next(name for name, item in found.items() if item.mark == ",")
        notes.warn(f"Some columns have decimal points, but {show(name)} is read with decimal commas.")
    doubts = {name: item.doubtful for name, item in found.items() if item.doubtful}
    if doubts and len(proved) != 1:
        for name, cell in doubts.items():
            if "," in cell or separator == "semicolon":
                raise InputError(
                    f"The {'comma' if ',' in cell else 'point'} in {show(cell)}{name and f' in column {show(name)}'} could "
                    "mark decimals or thousands, and the rest of the table does not settle it. "
                    "Choose the decimal mark."
                )
        if separator not in ("comma", "spaces"):
            cell = next(iter(doubts.values()))
            notes.warn(
                f"The point in {show(cell)} is read as the decimal mark. Change that if it marks thousands."
            )
    usual = "," if proved == {","} else "."
    return {name: item.mark or usual for name, item in found.items()}
