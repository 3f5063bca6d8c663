"""Numbers as people spell them: decimal marks, grouped digits, signs, currencies and units."""

import string
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Mask, bitmap, joined_bytes, matches, offsets, to_mask

FIRST_CELLS = 64  # enough for a quick look at a column
CURRENCY = r"(?:US|R|A|C)?\$|[€£¥₹₩₽₺]"
SYMBOL = rf"{CURRENCY}|[%‰]|°[CF]?|[kmµ]g|[kcmµ]m|m[ls]|lbs?"
# Any word may follow a space. Without one, "3rd" and "5A" are labels.
UNIT = rf" ?(?:{SYMBOL})| [A-Za-zµ][A-Za-zµł/²³]{{0,9}}"
AROUND_DIGITS = string.ascii_letters + "$€£¥₹₩₽₺%‰°µł/²³()+-−– "
SIGN = "[-+−–]"
FULL_WIDTH = dict(zip("０１２３４５６７８９．，－＋", "0123456789.,-+", strict=True))


def _digits(mark: str) -> str:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    thousands = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:[ '’]\d{{3}})+)"
    ungrouped = rf"(?:\d+(?:{point}\d+)?|{point}\d+)(?:[eE][-+−]?\d+)?"
    # "5." and India's lakhs, "1,23,456", occur with decimal points only.
    others = r"|\d+\.(?:[eE][-+]?\d+)?|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?" if mark == "." else ""
    return rf"{ungrouped}|{thousands}(?:{point}\d+)?{others}"


def _number(digits: str) -> str:
    amount = rf"(?:(?:{CURRENCY}) ?)?(?:{digits})(?:{UNIT})?"
    return rf"{SIGN}?{amount}|(?:{CURRENCY}) ?{SIGN}(?:{digits})|(?:{CURRENCY})?\({amount}\)|(?:{digits})-"


NUMBER_WITH_MARK = {mark: _number(_digits(mark)) for mark in ".,"}
ANY_NUMBER = _number(f"{_digits('.')}|{_digits(',')}")
PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


@dataclass(frozen=True)
class ParsedNumbers:
    """`values` is NaN where a cell is no number; `unit` is the sign or word that was taken off."""

    values: NDArray[np.float64]
    unit: str = ""
    mixed_units: bool = False


def parse(cells: pa.StringArray, mark: str) -> ParsedNumbers:
    """The cells as numbers, with `mark` as the decimal mark. Each is exactly float() of its digits."""
    plain = _with_points(cells) if mark == "," else cells
    values = _plain_values(plain)
    rest = np.flatnonzero(np.isnan(values) & to_mask(cells.is_valid()))
    if not len(rest):
        return ParsedNumbers(values)
    spelled = narrow_digits(cells.take(rest))
    is_number = matches(spelled, NUMBER_WITH_MARK[mark])
    if not is_number.any():
        return ParsedNumbers(values)
    rest, spelled = rest[is_number], spelled.filter(is_number)
    values[rest] = _spelled_values(spelled, mark)
    return _in_one_unit(values, rest, spelled)


def _plain_values(cells: pa.StringArray) -> NDArray[np.float64]:
    """The cells that need no tidying, by the quickest of three ways that works."""
    # Marks for gaps, and numbers with units, end in something other than a digit.
    for select in (lambda: cells, lambda: _null_except(cells, _ends_in_digit(cells))):
        with suppress(pa.ArrowInvalid):
            likely = select()
            _cast(likely[:FIRST_CELLS])  # a cast that fails is slow, so the first cells go ahead
            return _cast(likely)
    return _cast(_null_except(cells, matches(cells, PLAIN)))


def _cast(cells: pa.StringArray) -> NDArray[np.float64]:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)


def _ends_in_digit(cells: pa.StringArray) -> Mask:
    last = np.frombuffer(cells.buffers()[2], np.uint8).take(offsets(cells)[1:] - 1, mode="clip")
    return (last >= ord("0")) & (last <= ord("9")) & to_mask(cells.is_valid())


def _null_except(cells: pa.StringArray, kept: Mask) -> pa.StringArray:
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


def narrow_digits(cells: pa.StringArray) -> pa.StringArray:
    if b"\xef\xbc" in joined_bytes(cells):
        for wide, narrow in FULL_WIDTH.items():
            cells = pc.replace_substring(cells, wide, narrow)
    return cells


def _spelled_values(cells: pa.StringArray, mark: str) -> NDArray[np.float64]:
    negative = matches(cells, r"[^\d]*[-−–(].*|.*-")
    digits = pc.utf8_trim(cells, AROUND_DIGITS)
    content = joined_bytes(digits)
    groups = dict.fromkeys(("," if mark == "." else ".") + " '’", "")
    for old, new in (groups | {mark: ".", "−": "-"}).items():
        if old != new and old.encode() in content:
            digits = pc.replace_substring(digits, old, new)
    return np.where(negative, -1, 1) * digits.cast(pa.float64()).to_numpy()


def _in_one_unit(
    values: NDArray[np.float64], places: NDArray[np.intp], spelled: pa.StringArray
) -> ParsedNumbers:
    """Keep the values in the commonest unit: 5 g and 5 kg are not the same number."""
    shapes = pc.dictionary_encode(pc.utf8_trim(spelled, "0123456789.,'’()+-−– "))
    units = pc.replace_substring_regex(shapes.dictionary, r"^[eE](?:[-+−]?\d+|$)|\d[eE]|[-+−–\d.,'’() ]", "")
    kinds = pc.dictionary_encode(pa.concat_arrays([pa.array([""]), units]))  # code 0 is no unit
    names = kinds.dictionary
    codes = np.zeros(len(values), np.intp)
    codes[places] = kinds.indices.to_numpy()[1:][shapes.indices.to_numpy()]
    counts = np.bincount(codes[~np.isnan(values)], minlength=len(names))
    if not counts[1:].any():
        return ParsedNumbers(values)
    best = 1 + int(counts[1:].argmax())
    if matches(names[best : best + 1], CURRENCY)[0]:
        kept: Mask = (codes == best) | (codes == 0)  # people leave a currency sign out, but not a scale
    else:
        best = int(counts.argmax())
        kept = (codes == best) | (values == 0)
    return ParsedNumbers(
        np.where(kept, values, np.nan), names[best].as_py(), bool((~kept & ~np.isnan(values)).any())
    )
