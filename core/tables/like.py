"""What a training table says about a later file: its header, and the kind of each column."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import matches
from .numerals import ANY_NUMBER, FIRST_CELLS
from .table import Table
from .top_rows import WORD, Row


def is_header_like(like: Table, first: Row, verdict: bool, sure: bool) -> tuple[bool, bool]:
    """The file's own `verdict` on its first row and whether it is `sure`, corrected by `like`."""
    names = {_plain(name) for name in like.frame} if like.dialect.header else set()
    if 2 * len(names & set(map(_plain, first.cells))) > first.filled:
        return True, True
    words = [cell for cell, kind in zip(first.cells, first.kinds, strict=True) if kind == WORD]
    labels = like.frame.head(10_000).select_dtypes("str")
    known = sum(bool((labels == word).any(axis=None)) for word in words[:FIRST_CELLS])
    if 2 * known > len(words[:FIRST_CELLS]):
        return False, True
    if sure:
        return verdict, True
    return bool(like.dialect.header and words), not like.dialect.header


def matching_columns(
    like: Table, columns: Mapping[str, pa.StringArray], header: bool
) -> dict[str, pd.Series]:
    """For each of `columns` that `like` also has, its values there. Without names, the order decides."""
    if header and like.dialect.header:
        by_name = {_plain(name): name for name in like.frame} | {name: name for name in like.frame}
        found = {name: by_name.get(name) or by_name.get(_plain(name)) for name in columns}
        return {name: like.frame[other] for name, other in found.items() if other}
    theirs = [like.frame[name] for name in like.frame]
    if len(theirs) == len(columns) + 1:
        # The file lacks the target, which is the first column or the last.
        theirs = max(theirs[:-1], theirs[1:], key=lambda rest: sum(map(_fit, columns.values(), rest)))
    return dict(zip(columns, theirs, strict=True)) if len(theirs) == len(columns) else {}


def _fit(cells: pa.StringArray, values: pd.Series) -> int:
    """How many of the first cells could be among `values`."""
    if values.dtype == "str":
        return pc.is_in(cells[:FIRST_CELLS], pa.array(values.dropna().unique(), pa.string())).true_count
    return int(matches(cells[:FIRST_CELLS], ANY_NUMBER).sum())


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())
