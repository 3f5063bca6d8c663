"""The checks of a linear SVM. One answer may name several things, and then each is checked."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from .column_names import plain_with_names
from .formulas import MAX_LENGTH, read_boundary
from .hyperplanes import BOTH, judge_boundary, judge_hyperplane, judge_margin
from .multipliers import judge_alphas
from .notation import DECIMAL
from .optimum import Optimum
from .remarks import past_remark
from .support_vectors import judge_support_vectors
from .verdict import Verdict

WEIGHTS, LINE, ALPHAS, SUPPORT = "w and b", "the boundary", "the alphas", "the support vectors"
MARGIN = "the margin"
SOLVER_DOUBT = "A solver that stops early, or is given unscaled features, may be to blame."

_NAMES = re.compile(
    r"""(?<![^\W_])(?:
    (?P<alphas>(?:[\w.]{0,20}\.)?dual_coef|alphas?|α|lambdas?|λ)
    | (?P<support>(?:[0-9]{1,9}\ (?=support\ )|number\ of\ )?(?:support(?:[ _]vectors?)?|SVs?\b))
    | (?P<weights>w|b|bias|intercept|coef|weights?)
    )(?![^\W\d_])""",
    re.VERBOSE | re.IGNORECASE,
)
_KINDS = {"alphas": ALPHAS, "support": SUPPORT, "weights": WEIGHTS}
# A part's letter on the sheet, and the general form that students copy before their values.
_SAYS_NOTHING = re.compile(
    r"(?m:^ {0,9}\([a-e]\))|\bw ?'? ?\*? ?x ?\+ ?b ?= ?0(?![\w./])(?:,? (?:where|with))?"
)
_COST = re.compile(rf"\bC ?= ?({DECIMAL})(?![\w/]|,[0-9]):?")
_MARGIN = re.compile(
    rf"(?<!on the )\b[Mm]argin(?: width)?(?: is| of| ?[=:])? ?(?:[12] ?/ ?[|‖]{{1,2}}w[|‖]{{1,2}} ?)?[=≈]? ?"
    rf"({DECIMAL}(?:/[0-9]{{1,9}})?)(?! ?x|[\w/*]|[,;]? ?(?:and )?[-0-9.])"
)
_CLAUSE = re.compile(r"[,;\n]|\b(?:so|and|hence|thus|therefore|i\.e)\b|=>|⇒|→")
_NUMBER = re.compile(r"(?<!\w)[0-9]")


def check_hyperplane(
    text: str, x: ArrayLike, y: ArrayLike, c: float | None = None, *, features: Sequence[str] = ()
) -> Verdict:
    """w and then b, with +1 the label that sorts last. Where b is not unique, any optimal b is right.

    Named numbers may come in any order. A formula may use x1, x2, ... or the names in `features`.
    """
    return _check(text, Optimum(x, y, c), WEIGHTS, features=features)


def check_boundary(
    text: str, x: ArrayLike, y: ArrayLike, c: float | None = None, *, features: Sequence[str] = ()
) -> Verdict:
    """The hyperplane as an equation, or as w and b, at any scale."""
    return _check(text, Optimum(x, y, c), LINE, features=features)


def check_w(text: str, x: ArrayLike, y: ArrayLike, c: float | None = None) -> Verdict:
    return _check(text, Optimum(x, y, c), WEIGHTS, what="w")


def check_b(text: str, x: ArrayLike, y: ArrayLike, c: float | None = None) -> Verdict:
    return _check(text, Optimum(x, y, c), WEIGHTS, what="b")


def check_alphas(text: str, x: ArrayLike, y: ArrayLike, c: float | None = None) -> Verdict:
    """One alpha per row, or only the non-zero ones: in row order, or each with its row number.

    The verdict's arrays have one entry per row, and `expected` is the valid answer nearest the given one.
    """
    return _check(text, Optimum(x, y, c), ALPHAS)


def check_support_vectors(
    text: str, x: ArrayLike, y: ArrayLike, c: float | None = None, *, rows: ArrayLike | None = None
) -> Verdict:
    """The rows' numbers or their coordinates. `rows` has their numbers in a file that x is a part of."""
    return _check(text, Optimum(x, y, c), SUPPORT, rows=rows)


def _check(
    text: str,
    optimum: Optimum,
    asked: str,
    *,
    what: str = BOTH,
    features: Sequence[str] = (),
    rows: ArrayLike | None = None,
) -> Verdict:
    text, names = plain_with_names(text, list(features) or [""] * optimum.x.shape[1])
    text = _COST.sub(lambda cost: " " if float(cost[1]) == optimum.c else cost[0], text)
    judges: dict[str, Callable[[str, Optimum], Verdict]] = {
        WEIGHTS: partial(judge_hyperplane, features=names, what=what),
        LINE: partial(judge_boundary, features=names),
        ALPHAS: judge_alphas,
        MARGIN: judge_margin,
        SUPPORT: partial(judge_support_vectors, rows=None if rows is None else np.asarray(rows)),
    }

    def judge_parts(text: str) -> Verdict:
        parts = _parts(text, asked, names)
        # An equation gives w and b, and they give the boundary.
        for one, other in ((WEIGHTS, LINE), (LINE, WEIGHTS)):
            if asked == one and one not in parts and other in parts:
                parts[one] = parts.pop(other)
        kinds = sorted(parts, key=lambda kind: kind != asked)
        verdicts = {kind: _judged(judges[kind], parts[kind], optimum) for kind in kinds}
        if kinds == [asked]:
            return verdicts[asked]
        return _combined(verdicts, asked, what if asked == WEIGHTS and what != BOTH else asked)

    text = _SAYS_NOTHING.sub(" ", text)
    # A remark's whole numbers could be further rows.
    return judge_parts(text) if asked == SUPPORT else past_remark(text, judge_parts)


def _judged(judge: Callable[[str, Optimum], Verdict], text: str, optimum: Optimum) -> Verdict:
    """The verdict, which is not conclusive if the student's solver may be all that is wrong."""
    verdict = judge(text, optimum)
    if verdict.right or verdict.slip:
        return verdict
    with suppress(InputError):  # too many ways to place the alphas also leave a doubt
        if not judge(text, optimum.lenient()).right:
            return verdict
    return replace(verdict, conclusive=False).adding(SOLVER_DOUBT)


def _parts(text: str, asked: str, features: Sequence[str]) -> dict[str, str]:
    """The text by what it is about."""
    if (margin := _MARGIN.search(text)) and _NUMBER.search(others := text.replace(margin[0], " ", 1)):
        return _named_parts(others, asked, features) | {MARGIN: margin[1]}
    return _named_parts(text, asked, features)


def _named_parts(text: str, asked: str, features: Sequence[str]) -> dict[str, str]:
    """Each name starts a part, and what stands before them all is `asked`."""
    rest, line = _without_equation(text, features)
    starts = [
        (0, WEIGHTS if asked == LINE else asked),
        *((name.start(), _KINDS[name.lastgroup or ""]) for name in _NAMES.finditer(rest)),
    ]
    if len(starts) > 1 and not _NUMBER.search(rest[: starts[1][0]]):
        starts[:2] = [(0, starts[1][1])]
    pieces: dict[str, list[str]] = {}
    for (start, kind), (end, _) in zip(starts, [*starts[1:], (len(rest), "")], strict=True):
        pieces.setdefault(kind, []).append(rest[start:end])
    parts = {kind: "".join(each) for kind, each in pieces.items()}
    parts = {kind: part for kind, part in parts.items() if re.search("[0-9]", part)}
    return (parts | {LINE: line} if line else parts) or {asked: text}


def _without_equation(text: str, features: Sequence[str]) -> tuple[str, str]:
    """The rest of the text, and the boundary's formula, if the text ends or begins with one."""
    if len(text) <= MAX_LENGTH:
        starts = [0, *[clause.end() for clause in _CLAUSE.finditer(text.rstrip())][-3:]]
        for start in starts:
            if (not start or "=" in text[start:]) and read_boundary(text[start:], features):
                return text[:start], text[start:]
        for clause in islice(_CLAUSE.finditer(text), 3):
            if "=" in (first := text[: clause.start()]) and read_boundary(first, features):
                return text[clause.end() :], first
    return text, ""


def _combined(verdicts: dict[str, Verdict], asked: str, wanted: str) -> Verdict:
    """The first wrong part's verdict, or else the first part's, with a sentence on each.

    It is not conclusive if a part that was not asked for is all there is, or is all that is wrong.
    """
    kind, verdict = next(
        (item for item in verdicts.items() if not item[1].right), next(iter(verdicts.items()))
    )
    hint, message = (
        " ".join(f"For {part}: {getattr(each, field)}" for part, each in verdicts.items())
        for field in ("hint", "message")
    )
    verdict = replace(verdict, hint=hint, message=message, conclusive=verdict.conclusive and kind == asked)
    if asked in verdicts:
        return verdict
    return replace(verdict, complete=False).adding(f"This check also asks for {wanted}.")
