"""Read a set of whole numbers out of a sentence, such as "k = 5 and 7" or "rows 28 to 31"."""

import re

from ..errors import InputError
from .parsing import MAX_NUMBERS

_RANGE = re.compile(r"(?<![0-9])([0-9]{1,9})(?:-|:| - | to | through )([0-9]{1,9})(?![0-9])")
_DOUBT = re.compile(
    r"\b(?:not|no|except|but|than|worst|worse|without|neither|maybe)\b|n't|[<>≤≥≠?…]|\.\.", re.I
)
# Other words after a list may be about its last number alone, as in "11, 13, k = 1 overfits".
_ABOUT_THE_LAST = re.compile(
    r" *+(?!(?:are|were|give|have|do|tie|lie|both|all|each|equally|with|at|for|as|because|since|which|and|by"
    r"|counting|counted|dtype)\b)[^\W\d]",
    re.I,
)
_BETWEEN = r"(?:[\s,;&=#_*()\[\]{}']|and|or|also|%s)*+"


def whole_numbers(text: str, word: str, example: str) -> list[int]:
    """The one list in `text`, sorted. `word` is a pattern for what may be repeated before each number.

    Words may stand before and after the list. Any others could change its meaning, so they are refused.
    """
    text = re.sub(r"(?:np\.)?u?int(?:32|64)|(?<=[0-9])\.0{0,20}(?![0-9.])", " ", text)
    pieces = re.split(r"[0-9]+", _RANGE.sub(" 0 ", text), maxsplit=MAX_NUMBERS + 1)
    is_list = all(re.fullmatch(_BETWEEN % word, piece, re.I) for piece in pieces[1:-1])
    if len(pieces) > 2:
        opens_a_remark = pieces[-2].count("(") > pieces[-2].count(")") and "(" not in pieces[0]
        is_list = is_list and not opens_a_remark and not _ABOUT_THE_LAST.match(pieces[-1])
    if (
        len(pieces) < 2
        or not is_list
        or _DOUBT.search(text)
        or re.search(r"[-.][0-9]|[0-9]{10}", _RANGE.sub(" ", text))
    ):
        raise InputError(f"This is not one list of whole numbers. Write it as in: {example}.")
    ranges = [range(int(first), int(last) + 1) for first, last in _RANGE.findall(text)]
    if len(pieces) + sum(map(len, ranges)) > MAX_NUMBERS:
        raise InputError(f"An answer may have {MAX_NUMBERS:,} numbers, but this has more.")
    if not all(ranges):
        raise InputError(f"A range must run upwards. Write it as in: {example}.")
    return sorted(set(map(int, re.findall(r"[0-9]+", text))).union(*ranges))


def listed(members: list[int]) -> str:
    """Such as "1, 3 and 5". A long list is cut short."""
    *first, last = [*map(str, members[:12]), *([f"{len(members) - 12:,} more"] if members[12:] else [])]
    return f"{', '.join(first)} and {last}" if first else last
