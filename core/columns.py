"""What each column of a table holds, and guesses for the target and the features."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .tables import ROW_NAMES

TASKS = ("classification", "regression")
SET_COLUMN = "set"
MAX_CLASSES = 200
FEW_VALUES = 20

_TARGET_NAMES = (
    "target", "label", "labels", "class", "y", "outcome", "response", "survived", "species", "variety",
    "diagnosis", "quality", "churn", "default", "mpg", "saleprice", "price", "sales", "medv",
)  # fmt: skip
_ID_NAME = re.compile(r"(?i:^(id|index|no\.?|nr\.?|row|#)$|[ _.-]id$)|[a-z](Id|ID)$")


@dataclass(frozen=True)
class Column:
    """`unfit` says why the column is not a feature by default; it is empty if it is one."""

    name: str
    numeric: bool
    whole: bool
    distinct: int
    missing: int
    rows: int
    unfit: str

    @property
    def can_be_class(self) -> bool:
        """Text, whole numbers or a few repeated values; anything else is continuous."""
        repeated = self.distinct <= max(2, min(FEW_VALUES, (self.rows - self.missing) // 2))
        return 2 <= self.distinct <= MAX_CLASSES and (not self.numeric or self.whole or repeated)

    @property
    def looks_like_class(self) -> bool:
        few = self.distinct <= max(3, min(FEW_VALUES, (self.rows - self.missing) // 2))
        return self.can_be_class and (few or not (self.numeric or self.unfit))


def describe(frame: pd.DataFrame) -> dict[str, Column]:
    return {str(name): _describe(str(name), frame[name]) for name in frame.columns}


def marks_sets(frame: pd.DataFrame) -> bool:
    """Whether a column named `set` says which rows are for training and which for testing."""
    return SET_COLUMN in frame and bool(frame[SET_COLUMN].isin(["training", "train", "test"]).all())


def guess_target(columns: dict[str, Column], task: str | None = None) -> str:
    """A column with a telling name, else the last or the first, preferring one that suits the task."""
    usable = [c for c in columns.values() if not c.unfit] or list(columns.values())
    by_name = {c.name.lower(): c for c in columns.values() if c.distinct > 1}
    # Beside a column x and a last column that holds classes, y is a coordinate.
    if task != "regression" and "x" in by_name and usable[-1].looks_like_class:
        by_name.pop("y", None)
    named = [by_name[name] for name in _TARGET_NAMES if name in by_name]
    ends = [usable[-1], usable[0]]
    if task == "classification":
        order = [c for c in [*named, *ends, *usable[::-1]] if c.looks_like_class]
    elif task == "regression":
        order = [c for c in named if c.numeric and c.distinct > 2]
        order += [c for c in [*ends, *usable[::-1]] if c.numeric and not c.looks_like_class]
        order += [c for c in usable[::-1] if c.numeric]
    else:
        order = named
    return [*order, *ends][0].name


def guess_task(target: Column) -> str:
    return "classification" if target.looks_like_class or not target.numeric else "regression"


def guess_features(columns: dict[str, Column], target: str) -> list[str]:
    others = [c for c in columns.values() if c.name != target]
    fit = [c for c in others if not c.unfit] or [c for c in others if c.numeric and c.distinct]
    return [c.name for c in fit]


def summary(frame: pd.DataFrame, columns: dict[str, Column]) -> pd.DataFrame:
    """One row per column: its kind, gaps, distinct values and range."""
    numbers = frame.select_dtypes("number")
    return pd.DataFrame(
        {
            "Column": list(columns),
            "Kind": ["number" if c.numeric else "text" for c in columns.values()],
            "Missing": [c.missing for c in columns.values()],
            "Distinct": [c.distinct for c in columns.values()],
            "Least": numbers.min().reindex(list(columns)).to_numpy(float),
            "Median": numbers.median().reindex(list(columns)).to_numpy(float),
            "Greatest": numbers.max().reindex(list(columns)).to_numpy(float),
            "Left out by default": [c.unfit for c in columns.values()],
        }
    )


def _describe(name: str, series: pd.Series) -> Column:
    known = series.dropna()
    numeric = bool(pd.api.types.is_numeric_dtype(series))
    values = known.to_numpy(float) if numeric else np.empty(0)
    whole = numeric and bool((values == np.rint(values)).all() and (np.abs(values) < 2**53).all())
    distinct, rows = int(known.nunique()), len(series)
    # A run of whole numbers is a counter, unless it is named as a variable or looks like years.
    counts_rows = (
        whole and len(values) > FEW_VALUES and (np.diff(values) == 1).all() and not 1500 <= values[0] <= 2100
    )
    if distinct == 0:
        unfit = "empty"
    elif distinct == 1:
        unfit = "constant"
    elif (
        name == ROW_NAMES
        or (counts_rows and name.lower() not in ("x", "t", "time", "age"))
        or _ID_NAME.search(name)
    ):
        unfit = "an identifier"
    elif name == SET_COLUMN and marks_sets(series.to_frame()):
        unfit = "marks the split"
    elif 2 * len(known) < rows:
        unfit = "mostly missing"
    elif not numeric and (distinct > FEW_VALUES or distinct == len(known) > 3):
        unfit = "free text"
    else:
        unfit = ""
    return Column(name, numeric, whole, distinct, rows - len(known), rows, unfit)
