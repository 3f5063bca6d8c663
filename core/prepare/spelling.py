"""Recognise a value in another file, where it may differ in case, spacing or type."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from ..inputs import Ints

GAP = "(missing)"
TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1"), 1) | dict.fromkeys(("false", "f", "no", "n", "0"), 0)


def distinct_texts(values: pd.Series) -> tuple[Ints, list[str]]:
    """Each row's index into the column's different values, and those as text: 1.0 is "1", a gap is `GAP`."""
    codes, distinct = pd.factorize(values)
    texts = [str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in distinct]
    merged, names = pd.factorize(np.array([text if text.strip() else GAP for text in [*texts, GAP]], object))
    codes = merged[codes]
    used = np.bincount(codes, minlength=len(names)) > 0
    return (np.cumsum(used) - 1)[codes], list(names[used])


def match(values: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """For each of `values` that is one of `known` in some spelling, the known spelling.

    The strictest comparison goes first. One that would confuse two known values is not used at all, so
    case is never ignored among the genotypes AA, Aa and aa.
    """
    comparisons: list[Callable[[str], object]] = [str, _without_spacing, _as_number, plain, _without_marks]
    if all(plain(name) in TRUTH for name in known if name != GAP):
        comparisons.append(lambda text: TRUTH.get(_without_marks(text), text))
    found: dict[str, str] = {}
    waiting = list(values)
    for key in comparisons:
        if waiting and len(by_key := {key(name): name for name in known}) == len(known):
            found |= {value: by_key[key(value)] for value in waiting if key(value) in by_key}
            waiting = [value for value in waiting if value not in found]
    return found


def plain(text: str) -> str:
    """Text without the differences that need no mention: case, spacing, and 01 or 1.0 for 1."""
    return _as_number(text).casefold()


def _without_spacing(text: str) -> str:
    """Spaces and underscores go, except between digits, and so do hyphens within words."""
    text = re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", text))
    return re.sub(r"(?<!\d) | (?!\d)|(?<=[^\W\d])-(?=[^\W\d])", "", text)


def _as_number(text: str) -> str:
    text = _without_spacing(text)
    return f"{Decimal(text).normalize():f}" if re.fullmatch(r"[-+]?\d{1,20}(\.\d{1,8})?", text) else text


def _without_marks(text: str) -> str:
    """Quotes and a closing full stop go, as do the full stops that R puts for spaces."""
    return plain(re.sub(r"(?<=[^\W\d])\.", "", text.strip().strip("'\"").removesuffix(".")))
