"""Columns to numbers. Categories, like everything else, are learned from training rows only."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .errors import InputError
from .inputs import Floats
from .tables import MAX_FEATURES

MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class Encoding:
    """Per column: None if it is numeric, else its categories, commonest first."""

    categories: dict[str, tuple[str, ...] | None]

    @property
    def names(self) -> tuple[str, ...]:
        names: list[str] = []
        for column, known in self.categories.items():
            names += [column] if known is None else [f"{column} = {value}" for value in _indicated(known)]
        return tuple(names)

    def apply(self, frame: pd.DataFrame, what: str = "The table") -> Floats:
        """Numeric gaps stay NaN. A text gap becomes the commonest category, and a new category all zeros."""
        require_columns(frame, list(self.categories), what)
        blocks = []
        for column, known in self.categories.items():
            values = frame[column]
            if known is None:
                blocks.append(as_numbers(values, what)[:, None])
            else:
                indicated = _indicated(known)
                codes = pd.Index(indicated).get_indexer(as_text(values).fillna(known[0]))
                blocks.append(codes[:, None] == np.arange(len(indicated)))
        return np.hstack(blocks, dtype=float)


def learn(training: pd.DataFrame, rows: int) -> Encoding:
    """One 0/1 feature for a text column of two categories, and one per category for more."""
    categories: dict[str, tuple[str, ...] | None] = {}
    widths = {}
    for column in training.columns:
        numeric = pd.api.types.is_numeric_dtype(training[column])
        distinct = 1 if numeric else training[column].nunique()
        widths[column] = distinct if distinct > 2 else 1
        if sum(widths.values()) > MAX_FEATURES:
            widest = max(widths, key=widths.__getitem__)
            cause = f" Column “{widest}” alone has {widths[widest]:,} categories." * (widths[widest] > 1)
            raise InputError(
                f"The limit is {MAX_FEATURES} features, counted after text is encoded.{cause} "
                "Choose fewer features."
            )
        counts = None if numeric else training[column].value_counts().sort_index()
        commonest = None if counts is None else counts.sort_values(ascending=False, kind="stable")
        categories[column] = None if commonest is None else tuple(commonest.index) or ("missing",)
    width = sum(widths.values())
    if rows * width > MAX_CELLS:
        raise InputError(
            f"The limit is {MAX_CELLS:,} values after text is encoded, but {rows:,} rows of {width} features "
            f"make {rows * width:,}. Choose fewer features, or a sample."
        )
    return Encoding(categories)


def require_columns(frame: pd.DataFrame, needed: list[str], what: str) -> None:
    if absent := [name for name in needed if name not in frame.columns]:
        raise InputError(
            f"{what} has no column {listed(absent)}. Its columns are {listed(list(frame.columns))}. "
            "Columns are matched by name: rename them, or choose other columns."
        )


def as_numbers(values: pd.Series, what: str) -> Floats:
    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(float)
    numbers = pd.to_numeric(values, errors="coerce")
    if (bad := (numbers.isna() & values.notna()).to_numpy()).any():
        raise InputError(
            f"{what} must hold numbers in column “{values.name}”, but row {values.index[bad][0] + 1:,} "
            f"holds “{values[bad].iloc[0]}”."
        )
    return numbers.to_numpy(float)


def as_text(values: pd.Series) -> pd.Series:
    """A column as text, with 1.0 written 1."""
    if pd.api.types.is_numeric_dtype(values):
        return values.astype("str").str.removesuffix(".0")
    return values


def listed(names: list[object] | list[str], most: int = 6) -> str:
    shown = ", ".join(f"“{name}”" for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _indicated(known: tuple[str, ...]) -> list[str]:
    return sorted(known)[-1:] if len(known) <= 2 else sorted(known)
