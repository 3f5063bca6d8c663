"""What each column of a table holds."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..inputs import Floats
from .identifiers import is_identifier
from .names import with_text_names
from .relations import sample_of
from .split_flags import find_split_flag

MAX_CLASSES = 200
FEW_VALUES = 20


@dataclass(frozen=True)
class Column:
    """`known` and `missing` count rows, and `distinct` the different values."""

    name: str
    numeric: bool
    whole: bool
    distinct: int
    known: int
    missing: int
    is_identifier: bool = False
    is_split_flag: bool = False

    @property
    def can_be_class(self) -> bool:
        """Text, whole numbers or a few repeated values; anything else is continuous."""
        repeated = self.distinct <= max(2, min(FEW_VALUES, self.known // 2))
        return 2 <= self.distinct <= MAX_CLASSES and (not self.numeric or self.whole or repeated)

    @property
    def looks_like_class(self) -> bool:
        """Whether the values repeat as classes do."""
        if not self.can_be_class:
            return False
        if not self.numeric:
            return self.distinct <= FEW_VALUES or 5 * self.distinct <= self.known
        few = self.distinct <= min(FEW_VALUES, self.known // 2) or self.distinct == 3 < self.known
        return self.distinct == 2 or (self.whole and few)

    @property
    def why_no_feature(self) -> str | None:
        """Why the column is not a feature by default, or None if it is one."""
        if self.is_split_flag:
            return "marks the split"
        if self.distinct < 2:
            return "constant" if self.distinct else "empty"
        if self.is_identifier:
            return "an identifier"
        if self.missing > self.known:
            return "mostly missing"
        if not self.numeric and (self.distinct > FEW_VALUES or self.distinct == self.known > 3):
            return f"text with {self.distinct:,} different values"
        return None


def describe(frame: pd.DataFrame) -> dict[str, Column]:
    """Every column, by name."""
    frame = with_text_names(frame)
    sample, flag = sample_of(frame), find_split_flag(frame)
    columns = {}
    for name in frame.columns:
        column = describe_values(frame[name])
        identifies = is_identifier(name, frame, sample, column.distinct)
        columns[name] = replace(column, is_identifier=identifies, is_split_flag=name == flag)
    return columns


def describe_values(series: pd.Series) -> Column:
    """What one column shows without the rest of its table."""
    known = series.dropna()
    numeric = bool(pd.api.types.is_numeric_dtype(series))
    values = known.to_numpy(float) if numeric else np.empty(0)
    distinct = len(np.unique(values)) if numeric else int(known.nunique())
    if differs_only_by_rounding(values):
        distinct = 1
    whole = numeric and are_whole(values)
    return Column(str(series.name), numeric, whole, distinct, len(known), len(series) - len(known))


def are_whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all() and (np.abs(values) < 2**53).all())


def differs_only_by_rounding(values: Floats) -> bool:
    """Whether numbers differ, but only in their last binary digits, as 0.3 and 0.1 + 0.2 do."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not low < high or (low.is_integer() and high.is_integer()):
        return False
    return bool(high <= low + 8 * np.spacing(abs(low)))


def summary(frame: pd.DataFrame, columns: dict[str, Column] | None = None) -> pd.DataFrame:
    """One row per column: its kind, gaps, distinct values and range."""
    columns = columns or describe(frame)
    numbers = with_text_names(frame).select_dtypes("number")
    return pd.DataFrame(
        {
            "Column": list(columns),
            "Kind": ["number" if c.numeric else "text" for c in columns.values()],
            "Missing": [c.missing for c in columns.values()],
            "Distinct": [c.distinct for c in columns.values()],
            "Least": numbers.min().reindex(list(columns)).to_numpy(float),
            "Median": numbers.median().reindex(list(columns)).to_numpy(float),
            "Greatest": numbers.max().reindex(list(columns)).to_numpy(float),
            "Left out by default": [c.why_no_feature or "" for c in columns.values()],
        }
    )
