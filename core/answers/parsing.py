"""Numbers out of pasted text, each with its names and the precision that it was written to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from ..errors import InputError
from .factors import Factor, without_factors
from .names import Group, Name, Numbers
from .notation import DECIMAL, last_place, plain

MAX_NUMBERS = 50_000
# A list with this many significant digits was printed by a program, which drops trailing zeros.
PRINTED_DIGITS = 6

_SUBSCRIPT = (
    r"\[[0-9]{1,9}\] | \{[0-9]{1,9}\} | \^[0-9]{1,9} | \([0-9]{1,9}\)(?=\ *[=:]) | \ [0-9]{1,9}(?=\ *=)"
    r"| (?<=y_tie)\ ?=\ ?[0-9]{1,9}"
)
_TOKEN = re.compile(
    rf"""
    (?P<label>[0-9]{{1,9}}) ["']?\ ?:
    | (?P<number>[-+]?{DECIMAL}) (?:\ ?/\ ?(?P<below>{DECIMAL}))? (?P<percent>\ ?%)? (?![\w.+-])
    | (?P<word>[^\W\d]\w*+(?:[.-][^\W\d]\w*+)*+ (?:{_SUBSCRIPT})?)
        (?:\^?\*(?=\ *[=:≈]))? (?P<call>\((?=[-+.0-9]))?
    | (?P<newline>\n)
    | (?P<gap>(?:[^\S\n]|[,;:=\[\](){{}}"'|#%&$≈])++)
    | (?P<other>.)
    """,
    re.VERBOSE,
)
_COMMA_RUN = re.compile(r"(?<![0-9])[0-9]++(?:,[-+]?[0-9]++)++")
# A pair in brackets, a header's comma, or a comma straight after an exponent or a fraction.
_SEPARATING_COMMA = re.compile(
    r"[\[(][-+]?[0-9]++,[0-9]++[\])]|[^\W\d][0-9]{0,9}\"?,\"?[^\W\d]|(?:[0-9][eE][-+]?|/)[0-9]++,[-+]?[0-9]"
)
_WRAPPERS = re.compile(r"(?:np\.|numpy\.)?(?:array|tensor|(?:float|u?int)[0-9]*)|c")
_FILLERS = {"and", "are", "at", "dtype", "for", "is", "of", "so", "the", "then", "with"}
# What the numbers run over, its value for each, and their places among all the numbers found.
_Index = tuple[str, list[int] | None, list[int]]


@dataclass(frozen=True)
class _Number:
    value: float
    tolerance: float
    digits: int
    is_whole: bool
    percent: bool
    line: int
    follows_equals: bool


def parse_numbers(text: str) -> Numbers:
    """Read one list of numbers. Brackets are passed over, names are kept, and arithmetic is refused."""
    return numbers_in(plain(text))


def numbers_in(text: str, *, may_have_index: bool = True) -> Numbers:
    """The same for text in plain notation. Without `may_have_index`, no number is taken for a k or a row."""
    if "..." in text or "…" in text:
        raise InputError(
            "The list is cut short by an ellipsis. Print all of it, say with print(list(values))."
        )
    found, groups, names = _tokens(*without_factors(_with_decimal_points(text)))
    trailing = () if groups[-1].places else tuple(groups.pop().names)
    restated = {place for group in groups for place in _restated(found, group.places)}
    if restated or not may_have_index:
        key, index, kept = "", None, [place for place in range(len(found)) if place not in restated]
    else:
        key, index, kept = _named_index(found, groups) or _table_index(found, groups, bracketed="[" in text)
    numbers, renumbered = [found[place] for place in kept], {place: new for new, place in enumerate(kept)}
    for group in groups:
        group.places = [renumbered[place] for place in group.places if place in renumbered]
        group.names = [name for name in group.names if index is None or name.key is None]
    values, tolerances = (
        np.array(column) for column in zip(*((n.value, n.tolerance) for n in numbers), strict=True)
    )
    digits = np.array([number.digits for number in numbers])
    if digits.max() >= PRINTED_DIGITS:
        # Beside 0.11764706, "0." and "0.5" are as precise as their neighbours.
        tolerances = np.where(digits <= 1, np.minimum(tolerances, tolerances[digits.argmax()]), tolerances)
    return Numbers(
        values,
        tolerances,
        any(number.percent for number in numbers),
        None if index is None else np.array(index),
        key,
        tuple(group for group in groups if group.places),
        tuple(names),
        trailing,
    )


def _restated(numbers: list[_Number], places: list[int]) -> list[int]:
    """The second half of a group such as "2/17 = 0.118", which gives fractions and then their decimals."""
    half, is_odd = divmod(len(places), 2)
    if is_odd or not half or not numbers[places[half]].follows_equals:
        return []
    pairs = [(numbers[first], numbers[second]) for first, second in zip(places, places[half:], strict=False)]
    if all(first.tolerance for first, _ in pairs):
        return []
    if any(abs(first.value - second.value) > 2 * second.tolerance + 1e-12 for first, second in pairs):
        raise InputError("The numbers on the two sides of an equals sign differ. Give each value once.")
    return places[half:]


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


def _tokens(text: str, factors: list[Factor]) -> tuple[list[_Number], list[Group], list[Name]]:
    """The numbers, their groups, and all names. A line break or a colon ends a title."""
    numbers: list[_Number] = []
    groups, names = [Group()], []
    line, gap, since_number = 0, "", ""
    for token in _TOKEN.finditer(text):
        word = token["word"] or token["label"] or ""
        if token["number"]:
            groups[-1].places.append(len(numbers))
            number = _number(token, line, "=" in since_number or "≈" in since_number)
            for factor in factors:
                number = _times(number, factor) if token.start() in factor.places else number
            if not (abs(number.value) <= 1e300 and number.tolerance <= 1e300):
                raise InputError(
                    f"Every number must be finite and at most 1e300, but one is {token[0][:30]}."
                )
            numbers.append(number)
            since_number = ""
            if len(numbers) > MAX_NUMBERS:
                raise InputError(f"An answer may have {MAX_NUMBERS:,} numbers, but this has more.")
        elif word.lower() in ("nan", "inf", "infinity", "none", "na"):
            raise InputError(f"Every number must be finite, but number {len(numbers) + 1:,} is {word}.")
        elif token["other"] or (token["call"] and not _WRAPPERS.fullmatch(word)):
            shown = text[token.start() : token.start() + 20].partition("\n")[0]
            raise InputError(
                f"Only numbers, names and separators can be read, but the text has {shown!r}. "
                "Give values such as 0.25, 1e-3, 2/17 or 12.5%, or one formula in the features' names."
            )
        elif not word:
            gap, since_number = gap + token[0], token[0]
            line += bool(token["newline"] or re.search(r"\), ?\(", token[0]))  # each pair is like a line
        elif not (word.lower() in _FILLERS or (_WRAPPERS.fullmatch(word) and (token["call"] or word != "c"))):
            names.append(_add_name(groups, Name.of(word[-80:]), gap))
            gap = ""
    if not numbers:
        raise InputError("No numbers were found. Paste a list such as 0.25, 0.5, 0.75.")
    return numbers, groups, names


def _add_name(groups: list[Group], name: Name, gap: str) -> Name:
    """Add `name` to the last group, or start one. `gap` is the punctuation since the name before."""
    group = groups[-1]
    if group.places:
        groups.append(group := Group())
    elif group.names and group.names[-1].subscript is None and not name.stem and not gap.strip(' =#"'):
        name = Name.of(f"{group.names.pop().text} {name.text}")  # as in "k = 3:"
    elif "\n" in gap or ":" in gap:
        group.names, group.fields = [earlier for earlier in group.names[-1:] if earlier.is_label], 1
    elif group.names and re.search(r"[,;|\t]", gap):
        group.fields += 1
    group.names.append(name)
    return name


def _number(token: re.Match[str], line: int, follows_equals: bool) -> _Number:
    mantissa, _, exponent = token["number"].lower().partition("e")
    shift = 2 if token["percent"] else 0
    value = float(f"{mantissa}e{int(exponent or 0) - shift}")
    place, is_whole = last_place(token["number"]), token["number"].lstrip("+-").isdigit()
    tolerance = float(f"0.5e{place - shift}")
    digits = len(mantissa.replace(".", "").lstrip("+-0")) - (place if is_whole else 0)
    if token["below"]:
        below = float(token["below"])
        value, tolerance, digits = value / below if 0 < below < np.inf else np.inf, 0.0, 0
    return _Number(value, tolerance, digits, is_whole, bool(token["percent"]), line, follows_equals)


def _times(number: _Number, factor: Factor) -> _Number:
    is_exact = factor.is_ratio and number.is_whole
    tolerance = 0.0 if is_exact else number.tolerance * abs(factor.value)
    return replace(number, value=number.value * factor.value, tolerance=tolerance)


def _named_index(numbers: list[_Number], groups: list[Group]) -> _Index | None:
    """From "k = 3: 0.2", "{3: 0.2}", "k = 3, error = 0.2" or "k = [1, 3], error = [0.1, 0.2]"."""
    labels = [name for group in groups for name in group.names if name.is_label]
    keyed = [group for group in groups if group.names and group.names[-1].key is not None]
    if labels:
        name, places, index = labels[0], set(), [label.subscript or 0 for label in labels]
    elif (len(groups) > 1 and keyed) or (keyed and len(keyed[0].names) == 1 and len(numbers) == 2):
        in_one_list = len(keyed) == 1 and len(groups) > 1
        listed = keyed[0].places if in_one_list else [group.places[0] for group in keyed]
        name, places, index = keyed[0].names[-1], set(listed), _whole([numbers[place] for place in listed])
    else:
        return None
    kept = [place for place in range(len(numbers)) if place not in places]
    if not index or (labels and len(groups) == len(labels) == 1 < len(kept) and not name.key):
        return None  # no whole numbers, or a title such as "2:"
    if len(index) != len(kept):
        raise InputError(
            f"One list is checked at a time, with one number for each {name.key or 'label'}, but this has "
            f"{len(kept):,} for {len(index):,}."
        )
    return name.key or "", index, kept


def _table_index(numbers: list[_Number], groups: list[Group], *, bracketed: bool) -> _Index:
    """From a table's column, or first row, of k, degrees or row numbers, if it has one."""
    lines = [list(line) for _, line in groupby(range(len(numbers)), lambda place: numbers[place].line)]

    def whole(places: Iterable[int]) -> list[int]:
        return _whole([numbers[place] for place in places])

    if (
        len(lines) > 2
        and len(lines[0]) == 1
        and _counts_up(whole(line[0] for line in lines[1:] if len(line) == 2))
    ):
        lines = lines[1:]  # a header with a number in it, such as pandas' ",0"
    header = groups[0].names
    has_line_numbers = whole(line[0] for line in lines) == list(range(len(lines)))
    if has_line_numbers and len(header) == 2 and header[0].key and all(len(line) == 3 for line in lines):
        lines = [line[1:] for line in lines]  # pandas' index, which has no name in the header
    width = len(lines[0])
    if width > 1 and all(len(line) == width for line in lines):
        if width == 2 and len(groups) == 1 and len(header) > 1 and 2 in (len(header), groups[0].fields):
            for at, key in enumerate((header[0].key, header[-1].key)):
                if key is not None and (column := whole(line[at] for line in lines)):
                    return key, column, [line[1 - at] for line in lines]
        column, row = whole(line[0] for line in lines), whole(lines[0])
        if len(lines) == 2 and width > 2 and not bracketed and _counts_up(row) and row[0] <= 1:
            return "", row, lines[1]
        in_order = column in (sorted(column), sorted(column, reverse=True))
        is_index = len(set(column)) == len(lines) > 1 and (in_order or not whole(line[1] for line in lines))
        if (
            width == 2
            and is_index
            and not any(name.subscript is not None for group in groups[1:] for name in group.names)
        ):
            return "", column, [line[1] for line in lines]
        if width > 2 and len(lines) > 2 and _counts_up(column):
            raise InputError(
                f"One list is checked at a time, but this table has {width - 1} columns after its first. "
                "Paste one of them."
            )
    return "", None, [place for line in lines for place in line]


def _whole(numbers: list[_Number]) -> list[int]:
    """The values, if all could be labels; else nothing."""
    labels = all(0 <= n.value < 1e9 and n.value.is_integer() and not n.percent for n in numbers)
    return [int(n.value) for n in numbers] if labels else []


def _counts_up(values: list[int]) -> bool:
    steps = {after - before for before, after in pairwise(values)}
    return len(steps) == 1 and steps.pop() > 0
