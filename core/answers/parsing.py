"""Numbers out of pasted text, each with the precision that it was written to."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..errors import InputError
from ..inputs import Floats, Ints

MAX_CHARACTERS = 500_000
MAX_NUMBERS = 50_000
# A list with this many significant digits was printed by a program, which drops trailing zeros.
PRINTED_DIGITS = 6

_DECIMAL = r"(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,4})?"
_TOKEN = re.compile(
    rf"""
    (?P<number>[-+]?{_DECIMAL}) (?:\ ?/\ ?(?P<below>{_DECIMAL}))? (?P<percent>\ ?%)?
        (?![\w.+-]) (?P<label>["']?\ ?:)?
    | (?P<word>[^\W\d]\w*+(?:[.-][^\W\d]\w*+)*+) (?:\[[0-9]{{1,9}}\])? (?P<call>\((?=[-+.0-9]))?
    | (?P<newline>\n)
    | (?:[^\S\n]|[,;:=\[\](){{}}"'|#%&])++
    | (?P<other>.)
    """,
    re.VERBOSE,
)
# What programs print around their numbers, with digits that are no part of the answer.
_DECORATION = re.compile(
    r"Columns? [0-9]{1,9}(?: (?:through|to|and) [0-9]{1,9})?:?|shape=\([0-9, ]{0,40}\)|Length: [0-9]{1,9}"
    r"|Name: [^,\n]{0,80},|(?<![0-9])[0-9]{1,9}×[0-9]{1,9}"
)
_COMMON_FACTOR = re.compile(r"^ *+1\.0{1,20}e([-+][0-9]{1,3}) *+\* *+$", re.MULTILINE)
_COMMA_RUN = re.compile(r"(?<![0-9])[0-9]++(?:,[-+]?[0-9]++)++")
# A pair in brackets, a header's comma, or a comma straight after an exponent or a fraction.
_SEPARATING_COMMA = re.compile(
    r"[\[(][-+]?[0-9]++,[0-9]++[\])]|[^\W\d][0-9]{0,9}\"?,\"?[^\W\d]|(?:[0-9][eE][-+]?|/)[0-9]++,[-+]?[0-9]"
)
_WRAPPERS = re.compile(r"(?:np\.|numpy\.)?(?:array|tensor|(?:float|u?int)[0-9]*)|c")
_PLAIN = str.maketrans({"−": "-", "–": "-", "\r": "\n", "\ufeff": " ", "\u00a0": " ", "\u202f": " "})


@dataclass(frozen=True)
class Numbers:
    """`tolerances` is half a unit of each number's last digit, and 0 for a fraction.

    With `percent`, the values have been divided by 100. `index` is the leading k, degree or row column.
    """

    values: Floats
    tolerances: Floats
    percent: bool
    index: Ints | None


@dataclass(frozen=True)
class _Number:
    value: float
    tolerance: float
    digits: int
    percent: bool


def parse_numbers(text: str) -> Numbers:
    """Read one list of numbers. Brackets, names and headers are passed over; arithmetic is refused."""
    if not isinstance(text, str):
        raise InputError(f"An answer must be text, but it is of type {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"An answer may have {MAX_CHARACTERS:,} characters, but this has {len(text):,}.")
    text = _DECORATION.sub(" ", text.translate(_PLAIN))
    if "..." in text or "…" in text:
        raise InputError(
            "The list is cut short by an ellipsis. Print all of it, say with print(list(values))."
        )
    text, power = _without_common_factor(text)
    index, numbers = _split_index(_lines(_with_decimal_points(text), power), bracketed="[" in text)
    values, tolerances = (
        np.array(column) for column in zip(*((n.value, n.tolerance) for n in numbers), strict=True)
    )
    digits = np.array([number.digits for number in numbers])
    if digits.max() >= PRINTED_DIGITS:
        # Beside 0.11764706, "0." and "0.5" are as precise as their neighbours.
        tolerances = np.where(digits <= 1, np.minimum(tolerances, tolerances[digits.argmax()]), tolerances)
    return Numbers(values, tolerances, any(number.percent for number in numbers), index)


def _without_common_factor(text: str) -> tuple[str, int]:
    """MATLAB prints "1.0e+03 *" above a list that it has scaled."""
    factor = _COMMON_FACTOR.search(text)
    if factor is None:
        return text, 0
    if "=" in text[factor.end() :] or re.search(r"(?<!\w)[0-9]", text[: factor.start()]):
        raise InputError(
            f"The factor {factor[0].strip()[:30]} applies to only some of these numbers. Paste one list at a "
            "time, or print them after MATLAB's command: format long g."
        )
    return text[factor.end() :], int(factor[1])


def _with_decimal_points(text: str) -> str:
    """Turn the commas between digits into points, if that is all they can be."""
    runs = _COMMA_RUN.findall(text)
    if not runs:
        return text
    if re.search(r"[0-9]\.|\.[0-9]", text):
        lines = [line for line in text.split("\n") if re.search(r"(?<!\w)[0-9]", line)]
        thousands = re.search(r"(?<![0-9.])[0-9]{1,3},[0-9]{3}\.[0-9]*", text)
        if thousands and len({line.count(",") for line in lines}) > 1:
            raise InputError(
                f"Write numbers without thousands separators, but the text has {thousands[0][:30]}."
            )
        return text
    parts = [run.split(",") for run in runs]
    listed = any(len(run) > 2 or run[1][0] in "+-" for run in parts) or bool(_SEPARATING_COMMA.search(text))
    if any(re.match(r"0[0-9]", part) for run in parts for part in run[1:]):
        if listed:  # "05" is no number of a list
            raise _ambiguous(runs[0])
    elif listed:
        return text
    elif set(runs) <= set(text.split()) and _counts_up([int(run[0][:9]) for run in parts]):
        # One pair per line, counting up from the first k or degree, is a two-column file.
        if len(runs) > 2 and parts[0][0] in ("0", "1") and len(runs) <= text.count("\n") + 1:
            return text
        raise _ambiguous(runs[0])
    else:
        alone = len(runs) == 1 and not re.search(r"(?<![A-Za-z])[0-9]|%", text.replace(runs[0], "", 1))
        bare_integers = re.search(r"(?:^|, )[-+]?[0-9]++(?:, |\s*+$)", text)
        if (alone and parts[0][0] != "0") or (bare_integers and ", " in text):
            raise _ambiguous(runs[0])
    return _COMMA_RUN.sub(lambda run: run[0].replace(",", "."), text)


def _ambiguous(run: str) -> InputError:
    return InputError(
        f"The comma in {run[:30]} could be a decimal comma or could separate numbers. Write decimals with "
        "a point, or put a space after each separating comma."
    )


def _lines(text: str, power: int) -> list[list[_Number]]:
    """The numbers on each line that has any. A label, as in {1: 0.2, 2: 0.3}, starts a line too."""
    lines: list[list[_Number]] = [[]]
    count = 0
    for token in _TOKEN.finditer(text):
        if token["newline"] or token["label"]:
            lines.append([])
        if token["number"]:
            lines[-1].append(_number(token, power))
            count += 1
            if count > MAX_NUMBERS:
                raise InputError(f"An answer may have {MAX_NUMBERS:,} numbers, but this has more.")
        elif (token["word"] or "").lower() in ("nan", "inf", "infinity", "none", "na"):
            raise InputError(f"Every number must be finite, but number {count + 1:,} is {token['word']}.")
        elif token["other"] or (token["call"] and not _WRAPPERS.fullmatch(token["word"])):
            shown = text[token.start() : token.start() + 20].partition("\n")[0]
            raise InputError(
                f"Only numbers, names and separators can be read, but the text has {shown!r}. "
                "Paste the values themselves, such as 0.25, 1e-3, 2/17 or 12.5%."
            )
    if count == 0:
        raise InputError("No numbers were found. Paste a list such as 0.25, 0.5, 0.75.")
    return [line for line in lines if line]


def _number(token: re.Match[str], power: int) -> _Number:
    mantissa, _, exponent = token["number"].lower().partition("e")
    power += int(exponent or 0) - (2 if token["percent"] else 0)
    value = float(f"{mantissa}e{power}")
    tolerance = float(f"0.5e{power - len(mantissa.partition('.')[2])}")
    digits = len(mantissa.replace(".", "").lstrip("+-0"))
    if token["below"]:
        below = float(token["below"])
        value, tolerance, digits = value / below if 0 < below < np.inf else np.inf, 0.0, 0
    if not (abs(value) <= 1e300 and tolerance <= 1e300):
        raise InputError(f"Every number must be finite and at most 1e300, but one is {token[0][:30]}.")
    return _Number(value, tolerance, digits, bool(token["percent"]))


def _split_index(lines: list[list[_Number]], *, bracketed: bool) -> tuple[Ints | None, list[_Number]]:
    """A leading column, or row, of k, degrees or row numbers, and the numbers proper."""
    if (
        len(lines) > 2
        and len(lines[0]) == 1
        and _counts_up(_whole([line[0] for line in lines[1:] if len(line) == 2]))
    ):
        lines = lines[1:]  # a header with a number in it, such as pandas' ",0"
    width = len(lines[0])
    if len(lines) > 1 and width > 1 and all(len(line) == width for line in lines):
        column, row = _whole([line[0] for line in lines]), _whole(lines[0])
        if len(lines) == 2 and width > 2 and not bracketed and _counts_up(row) and row[0] <= 1:
            return np.array(row), lines[1]
        if width == 2 and column and column in (sorted(set(column)), sorted(set(column), reverse=True)):
            return np.array(column), [line[1] for line in lines]
        if width > 2 and len(lines) > 2 and _counts_up(column):
            raise InputError(
                f"One list is checked at a time, but this table has {width - 1} columns after its first. "
                "Paste one of them."
            )
    return None, [number for line in lines for number in line]


def _whole(numbers: list[_Number]) -> list[int]:
    """The values, if all could be labels; else nothing."""
    labels = all(0 <= n.value < 1e9 and n.value.is_integer() and not n.percent for n in numbers)
    return [int(n.value) for n in numbers] if labels else []


def _counts_up(values: list[int]) -> bool:
    steps = {after - before for before, after in pairwise(values)}
    return len(steps) == 1 and steps.pop() > 0
