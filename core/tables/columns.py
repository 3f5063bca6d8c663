"""Decide whether a column holds numbers or text, and what in it is missing."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from . import numerals
from .grid import joined_bytes, matches, offsets, to_mask
from .labels import MISSING_TEXT, note_missing, read_labels
from .notes import Notes, plural, quote

MISSING_NUMBER = r"(?i:\?+|[-–—]{1,3}|\.{1,3}|#?n[/.]?a\.?|<na>|-?nan|nat|null|none|nil|missing|\\n)"
INFINITY = r"(?i:'?[-+−]?(?:inf|infinity|∞))"
SHEET_ERROR = r"#[A-Z/0]+[!?]|#{3,}"
NOT_A_WORD = re.compile(f"{MISSING_NUMBER}|{INFINITY}|{SHEET_ERROR}")
FEW_VALUES = 10


def read_column(
    name: str, cells: pa.StringArray, mark: str, like: pd.Series | None, notes: Notes
) -> NDArray[np.float64] | pd.Series:
    """Float64 values if nearly all the cells are numbers, else text. `like`: its training values."""
    if like is not None and like.dtype == "str":
        return read_labels(name, cells, notes, like)
    if like is None and _is_clearly_text(cells):
        return read_labels(name, cells, notes)
    numbers = numerals.parse(cells, mark)
    good = np.isfinite(numbers.values)
    found = int(good.sum())
    if found == len(cells) - cells.null_count:
        _note_unit(name, numbers, notes)
        return numbers.values
    unread = np.flatnonzero(~good & to_mask(cells.is_valid()))
    others = cells.take(unread)
    missing = matches(others, MISSING_NUMBER)
    failed = np.isinf(numbers.values[unread]) | matches(others, f"{INFINITY}|{SHEET_ERROR}")
    words = others.filter(~missing & ~failed)
    expected = like is not None and found >= len(words)
    only_gaps = not len(words) and to_mask(pc.is_in(others, pa.array(MISSING_TEXT)))[missing].all()
    if not (found or expected or only_gaps):
        return read_labels(name, cells, notes)
    if len(words) and not expected and not _are_typos(words, numbers.values[good]):
        if found >= len(words) or numbers.mixed_units:
            notes.add(
                f"Column {quote(name)} is read as text: {len(words):,} of its {found + len(words):,} values "
                f"are not plain numbers, such as {quote(words[0].as_py())} in row "
                f"{unread[~missing & ~failed][0] + 1:,}.",
                warning=found >= 4 * len(words) or len(words.unique()) <= FEW_VALUES or numbers.mixed_units,
                topic="mixed numbers with text",
            )
        return read_labels(name, cells, notes)
    _note_unit(name, numbers, notes)
    note_missing(name, others.filter(missing), notes)
    if len(bad := unread[~missing]):
        more = f", like {plural(len(bad) - 1, 'more cell')} in that column" if len(bad) > 1 else ""
        notes.warn(
            f"Row {bad[0] + 1:,}, column {quote(name)}: {quote(cells[bad[0]].as_py())} is not a finite "
            f"number, so it is read as missing{more}.",
            topic="had cells that are not numbers, which are read as missing",
        )
    return np.where(good, numbers.values, np.nan)


def _is_clearly_text(cells: pa.StringArray) -> bool:
    """A short cut: words come first, and no cell starts as a number may."""
    start = cells[: numerals.FIRST_CELLS].to_pylist()
    if not any(cell and cell[0].isalpha() and not NOT_A_WORD.fullmatch(cell) for cell in start):
        return False
    content = joined_bytes(cells)
    bounds = offsets(cells)
    firsts = np.frombuffer(content, np.uint8).take(bounds[:-1] - bounds[0], mode="clip")
    return b"$" not in content and bool(((firsts >= ord("?")) & (firsts <= ord("z"))).all())


def _are_typos(words: pa.StringArray, values: NDArray[np.float64]) -> bool:
    """Whether `words` are typos among numbers, not categories such as "3+" among 0, 1 and 2."""
    if len(words) == 1:
        return True
    kinds, levels = len(words.unique()), len(pd.unique(values))
    if levels <= FEW_VALUES and kinds < len(words) and 50 * len(words) > len(values):
        return False
    return 9 * len(words) <= len(values) or (kinds <= 3 and len(words) < len(values) and levels > FEW_VALUES)


def _note_unit(name: str, numbers: numerals.ParsedNumbers, notes: Notes) -> None:
    if numbers.unit:
        notes.add(
            f"Column {quote(name)} is read as numbers, without {quote(numbers.unit)}.", topic="lost a unit"
        )
