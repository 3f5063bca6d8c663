"""Notice a number, such as -200 or 9999, that stands for "not measured", and treat it as a gap."""

import re
from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd

from ..errors import InputError
from ..inputs import Floats
from ..tables.notes import plural
from .encoding import as_numbers
from .findings import Finding
from .names import listed
from .relations import sample_of
from .suggestion import Suggestion

SAMPLE_ROWS = 20_000


def find(training: pd.DataFrame, testing: pd.DataFrame, already: Sequence[float]) -> list[Finding]:
    """A finding for each number that looks like a code. `already` are the codes that the user has named."""
    columns = _sorted_values(training, testing)
    suspects = {
        end for values in columns.values() for end in values[[0, -1]] if _looks_like_code(end, values)
    }
    findings = []
    for code in sorted(map(float, suspects - set(already))):
        names = [name for name, values in columns.items() if _stands_apart(code, values)]
        cells = sum(int((part[names] == code).sum().sum()) for part in (training, testing))
        shown = f"{code:.15g}".replace("-", "−")
        findings.append(
            Finding(
                f"{shown} looks like a code for missing: it fills {plural(cells, 'cell')} of "
                f"{listed(names, 4)}, far from the other values, and is being fitted as a measurement.",
                f"Treat {shown} as missing",
                {"missing_codes": [*already, code]},
            )
        )
    return findings


def columns_with(codes: Sequence[float], table: Suggestion, used: list[str]) -> dict[str, list[float]]:
    """The codes that count in each column: where they stand apart, or everywhere if they do so nowhere.

    So 0 can be a gap in a blood pressure, and stay a number of children.
    """
    if isinstance(codes, str | Real) or not all(isinstance(code, Real) for code in codes):
        raise InputError(f"missing_codes must be a list of numbers, such as [-999], but it is {codes!r}.")
    if not len(codes):
        return {}
    columns = _sorted_values(table.frame[used], pd.DataFrame() if table.test is None else table.test)
    coded: dict[str, list[float]] = {}
    for code in codes:
        others = [other for other in codes if other != code]
        apart = [name for name, x in columns.items() if _stands_apart(code, x[~np.isin(x, others)])]
        for name in apart or columns:
            coded.setdefault(name, []).append(code)
    # New rows may use a code in a column where the training rows never do.
    for name, values in columns.items():
        coded.setdefault(name, []).extend(
            c for c in codes if c != 0 and _stands_apart(c, np.append(values, c))
        )
    return coded


def as_gaps(frame: pd.DataFrame, coded: Mapping[str, list[float]]) -> pd.DataFrame:
    """The table with NaN in place of each column's codes."""
    numbers = {name: as_numbers(frame[name], "The table") for name in coded if coded[name] and name in frame}
    return frame.assign(**{name: np.where(np.isin(x, coded[name]), np.nan, x) for name, x in numbers.items()})


def _sorted_values(training: pd.DataFrame, testing: pd.DataFrame) -> dict[str, Floats]:
    """A sample of each numeric column's values, from both tables, if they are small enough to square."""
    parts = [sample_of(part, SAMPLE_ROWS).select_dtypes("number") for part in (training, testing)]
    columns = {
        name: np.sort(np.concatenate([part[name].dropna().to_numpy(float) for part in parts if name in part]))
        for name in parts[0].columns
    }
    return {name: values for name, values in columns.items() if len(values) and abs(values).max() < 1e100}


def _gap(code: float, rest: Floats) -> float:
    """How far a number lies outside the range of the others; negative if it lies inside."""
    return float(max(rest.min() - code, code - rest.max()))


def _stands_apart(code: float, values: Floats) -> bool:
    rest = values[values != code]
    if len(rest) == len(values) or len(rest) == 0:
        return False
    step = np.median(np.diff(np.unique(rest))) if np.ptp(rest) else max(abs(rest[0]), 1)
    if code == 0:
        return bool(rest.min() > max(rest.std(), 5 * step))
    only_negative = code < 0 <= rest.min() and len(np.unique(rest)) > 10
    return bool(only_negative or _gap(code, rest) > max(5 * step, rest.std()))


def _looks_like_code(code: float, values: Floats) -> bool:
    """Whether a column's least or greatest value is a round number that no measurement comes near."""
    if not code.is_integer() or not _stands_apart(code, values):
        return False
    rest = values[values != code]
    count, gap, kinds = len(values) - len(rest), _gap(code, rest), len(np.unique(rest))
    if re.fullmatch(r"-?9{2,}[89]?", f"{code:.0f}"):
        return gap > np.ptp(rest) or (code < 0 <= rest.min())
    if count < 2 or kinds < 3:
        return False
    if code == 0:
        return bool(kinds >= 20 and 3 <= count < len(values) / 4 and gap > 1.4 * rest.std())
    if code < 0 <= rest.min():  # but -1 may just be the lowest of the values 0, 1, 2 and so on
        piles_up = count >= max(3, len(values) / 50, 3 * np.sum(rest == rest.min()))
        return bool(piles_up or gap > rest.std())
    is_round = code % 100 == 0 or len(set(f"{abs(code):.0f}")) == 1
    return bool(is_round and abs(code) >= 77 and gap > 3 * np.ptp(rest))
