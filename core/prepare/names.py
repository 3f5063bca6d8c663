"""Column names: their words, and which column of one table is which column of another."""

import re
from collections.abc import Sequence

import pandas as pd

from ..errors import InputError
from .spelling import match


def words(name: str) -> list[str]:
    """The words and numbers in a name, in lower case: "SalePrice_2" has sale, price and 2."""
    return re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_unnamed(name: str) -> bool:
    """Whether a name only gives a position, as the reader's and pandas' names for headerless columns do."""
    return bool(re.fullmatch(r"(Column )?\d+", name))


def is_headerless(names: Sequence[str] | pd.Index) -> bool:
    """Whether the names only count the columns from the left."""
    given, places = [str(name) for name in names], range(len(names))
    return given in ([f"Column {place + 1}" for place in places], [str(place) for place in places])


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with names that are text and rows that are numbered from 0."""
    names = pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        raise InputError(f"Two columns are named “{names[names.duplicated()][0]}”. Rename one of them.")
    return frame.set_axis(names, axis=1).reset_index(drop=True)


def renamed_like(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The table with its columns spelled as in `names`, whatever their case and spacing were."""
    frame = with_text_names(frame)
    own = list(frame.columns)
    by_place = is_headerless(own) or (is_headerless(names) and not set(own) & set(names))
    if by_place and len(own) == len(names):
        return frame.set_axis(list(names), axis=1)
    absent = [name for name in names if name not in own]
    spare = [name for name in own if name not in names]
    return frame.rename(columns={found: name for name, found in match(absent, spare).items()})


def require_columns(frame: pd.DataFrame, needed: Sequence[str], what: str) -> None:
    if absent := [name for name in needed if name not in frame.columns]:
        raise InputError(
            f"{what} has no column {listed(absent)}. Its columns are {listed(list(frame.columns))}. "
            "Columns are matched by name: rename them, or choose other columns."
        )


def listed(names: Sequence[object], most: int = 6) -> str:
    """The first few names in quotes, for a message."""
    shown = ", ".join(f"“{name}”" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
