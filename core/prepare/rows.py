"""Which rows are used, and which of them are held out for testing."""

import numpy as np
import pandas as pd

from .. import splits
from ..errors import InputError
from ..inputs import Bools, Ints

SPLITS = ("random", "first", "none", "column")
MISSING = ("fill", "drop")


def usable(table: pd.DataFrame, target: str, missing: str, noun: str, notes: list[str]) -> pd.DataFrame:
    """The rows that have a target, and with missing="drop" every feature too. `noun` names them in notes."""
    labelled = table.dropna(subset=target)
    kept = labelled.dropna() if missing == "drop" else labelled
    if count := len(table) - len(labelled):
        notes.append(f"Dropped {count:,} of {len(table):,} {noun} without “{target}”.")
    if count := len(labelled) - len(kept):
        notes.append(f"Dropped {count:,} of {len(table):,} {noun} with a missing feature.")
    if kept.empty:
        raise InputError(
            f"None of the {len(table):,} {noun} has all the values needed. "
            "Choose other columns, or fill missing values instead of dropping their rows."
        )
    return kept


def random_rows(table: pd.DataFrame, share: float, seed: int, stratify_by: str | None) -> Bools:
    """A seeded choice of about `share` of the rows, the same share of each class."""
    classes: Ints | None = None
    if stratify_by is not None:
        classes = np.asarray(pd.factorize(table[stratify_by], sort=True)[0])
    return splits.random_test_rows(len(table), share, seed, classes)


def random_groups(
    table: pd.DataFrame, groups: Ints, share: float, seed: int, stratify_by: str | None
) -> Bools:
    """As `random_rows`, but rows of the same group are chosen together."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    return random_rows(table.iloc[first], share, seed, stratify_by)[group]
