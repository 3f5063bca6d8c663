"""A remark beside an answer, such as "(18 test rows)", whose numbers are no part of the answer."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec

from ..errors import InputError
from .notation import DECIMAL, plain
from .verdict import Verdict

P = ParamSpec("P")

_REMARK = re.compile(
    rf"""(?<![^\s,;]) (?:
    \( (?=[^()]{{0,200}}[0-9]) (?=[^()]{{0,200}}[^\W\d](?:[^\W\d]|\ ?=|\^2\ ?=)) [^()]{{1,200}} \)
    | out\ of\ [0-9]{{1,9}}(?:\ [a-z]{{1,20}}){{0,3}}
    | [Rr]\^?2\ ?[=:≈]\ ?{DECIMAL}
    )""",
    re.VERBOSE,
)
# A remark may say what the numbers run over, give one of them, or say which class is +1.
_BEARS_ON_ANSWER = re.compile(r"\b(?:k|degrees?|rows?|w|b|alpha)[\W_]{0,4}[0-9]|[-+]1(?![0-9.])", re.I)


def allows_a_remark(check: Callable[Concatenate[str, P], Verdict]) -> Callable[Concatenate[str, P], Verdict]:
    """Gives `check` its text in plain notation, and as `past_remark` does."""

    @wraps(check)
    def checked(text: str, *arguments: P.args, **options: P.kwargs) -> Verdict:
        return past_remark(plain(text), lambda part: check(part, *arguments, **options))

    return checked


def past_remark(text: str, judge: Callable[[str], Verdict]) -> Verdict:
    """The verdict on plain `text`; or if that is not right, on the text without its one remark.

    The remark might explain a wrong answer, so only a right one is then conclusive.
    """
    remarks = _REMARK.findall(text)
    if len(remarks) != 1:  # several are labels, as in "0.2 (k=1), 0.3 (k=3)"
        return judge(text)
    with suppress(InputError):
        if (verdict := judge(text)).right:
            return verdict
    try:
        verdict = judge(_REMARK.sub(" ", text))
    except InputError:
        return replace(judge(text), conclusive=False)
    is_sure = verdict.conclusive and verdict.right and not _BEARS_ON_ANSWER.search(remarks[0])
    return replace(verdict, conclusive=is_sure).adding(f"The remark “{remarks[0][:40]}” was passed over.")
