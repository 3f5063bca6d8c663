"""Tell a column that names or numbers the rows from one that measures something."""

import re

import numpy as np
import pandas as pd

from ..inputs import Floats
from ..tables import ROW_NAMES
from .names import is_unnamed, words
from .relations import is_unrelated

MANY_ROWS = 20
_NUMBERINGS = ("#", "no", "nr", "number", "index", "key", "code")
_VARIABLE = re.compile(r"(?i)[a-hj-mo-z]_?\d*|(time|age|year|month|week|day|hour|minute|second)s?")


def is_identifier(name: str, frame: pd.DataFrame, sample: pd.DataFrame, distinct: int) -> bool:
    """Whether the column `name`, which has `distinct` different values, only says which row is which."""
    parts, known = words(name), frame[name].count()
    if name == ROW_NAMES or parts[-1:] == ["id"]:
        return distinct > 2 or distinct == known
    if distinct < max(3, 0.85 * known):
        return False
    if not pd.api.types.is_numeric_dtype(frame[name]):
        return bool(distinct == known > 3)
    # R names a file's column of row numbers X when it reads it.
    is_from_r = name == frame.columns[0] == "X" and "Y" not in frame and known > MANY_ROWS
    if (sample[name].dropna() % 1 != 0).any() or (_VARIABLE.fullmatch(name) and not is_from_r):
        return False
    values = frame[name].dropna().to_numpy(float)
    if values.min() >= 1500 and values.max() <= 2100:  # years
        return False
    first, last = name == frame.columns[0], name == frame.columns[-1]
    if distinct == known and _counts_rows(values, first):
        return True
    named = "id" in parts or (parts[-1:] and parts[-1] in _NUMBERINGS)
    dense = distinct == known and _never_repeats(values)
    if first and (named or dense):
        return True
    # Ranks and large amounts look the same, but they go with the other columns.
    suspect = named or (not last and (dense or _are_long_codes(values, first and is_unnamed(name))))
    return bool(suspect) and is_unrelated(name, sample)


def _counts_rows(values: Floats, first: bool) -> bool:
    """1, 2, 3 and so on. In the first column a short run is enough, and some rows may have been deleted."""
    steps = np.diff(values)
    if len(values) > MANY_ROWS and (steps == 1).all():
        return True
    starts_as_a_count = values[0] in (0, 1) or values[0] > 100 or len(values) > MANY_ROWS
    return bool(first and starts_as_a_count and (steps > 0).all() and np.median(steps) == 1)


def _never_repeats(values: Floats) -> bool:
    """Whether measurements that lay this close together would have repeated several times by chance."""
    low, high = np.quantile(values, [0.25, 0.75])
    step = np.gcd.reduce(np.diff(values.clip(-(2**53), 2**53)).astype(np.int64))
    expected_repeats = len(values) ** 2 / (4 * (high - low))
    return bool(step == 1 and expected_repeats > 10)


def _are_long_codes(values: Floats, first_unnamed: bool) -> bool:
    """Numbers of many digits, not rounded. Where a name might say otherwise, all are of one length."""
    if len(values) < 5 or values.min() < 0 or np.mean(values % 10 == 0) > 0.5:
        return False
    if first_unnamed:
        return bool(np.median(values) >= 10_000)
    return bool(values.min() >= 100_000 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}"))
