"""Columns to numbers. Categories, like everything else, are learned from training rows only."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError
from ..inputs import Floats, Labels
from ..reprs import Result
from ..tables import MAX_FEATURES, read_table, to_csv
from .columns import are_whole
from .names import require_columns
from .spelling import GAP, distinct_texts

MAX_CELLS = 50_000_000


@dataclass(frozen=True, repr=False, eq=False)
class Encoding(Result):
    """Per column: None if it is numeric, else its categories, commonest first. A gap is one of them."""

    categories: dict[str, tuple[str, ...] | None]
    _shown = "names"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each feature that `apply` gives."""
        names: list[str] = []
        for column, known in self.categories.items():
            names += [column] if known is None else [f"{column} = {value}" for value in _indicated(known)]
        return tuple(names)

    def apply(self, frame: pd.DataFrame, what: str = "The table") -> Floats:
        """Rows as numbers, with numeric gaps left NaN. Text must be spelled as in the training rows.

        A new category is equally far from all known ones: 0 in each feature, or 1/2 where two share one.
        """
        require_columns(frame, list(self.categories), what)
        blocks = []
        for column, known in self.categories.items():
            if known is None:
                blocks.append(as_numbers(frame[column], what)[:, None])
                continue
            codes, texts = distinct_texts(frame[column])
            indicators = np.equal.outer(np.array(texts, object), _indicated(known)).astype(float)
            if len(known) == 2:
                indicators[[text not in known for text in texts]] = 0.5
            blocks.append(indicators[codes])
        return np.hstack(blocks, dtype=float)


def learn(training: pd.DataFrame, rows: int) -> Encoding:
    """One 0/1 feature for a text column of two categories, and one per category for more."""
    categories = {
        name: None if pd.api.types.is_numeric_dtype(training[name]) else categories_of(training[name])
        for name in training.columns
    }
    widths = {name: 1 if known is None else len(_indicated(known)) for name, known in categories.items()}
    width, widest = sum(widths.values()), max(widths, key=widths.__getitem__)
    if width > MAX_FEATURES:
        cause = f" Column “{widest}” alone has {widths[widest]:,} categories." if widths[widest] > 1 else ""
        raise InputError(
            f"The limit is {MAX_FEATURES} features, counted after text is encoded.{cause} "
            "Choose fewer features."
        )
    if rows * width > MAX_CELLS:
        raise InputError(
            f"The limit is {MAX_CELLS:,} values after text is encoded, but {rows:,} rows of {width} features "
            f"make {rows * width:,}. Choose fewer features, or a sample."
        )
    return Encoding(categories)


def categories_of(values: pd.Series) -> tuple[str, ...]:
    """A column's different values as text, commonest first."""
    codes, texts = distinct_texts(values)
    return tuple(text for _, text in sorted(zip(-np.bincount(codes), texts, strict=True)))


def as_numbers(values: pd.Series, what: str) -> Floats:
    """A column that must be numeric. Text is read as the cells of a file are, with true as 1."""
    if pd.api.types.is_numeric_dtype(values):
        numbers = values.to_numpy(float, na_value=np.nan)
    else:
        numbers = _read_numbers(values, what)
    if np.isinf(numbers).any():
        raise _no_number(values, int(np.isinf(numbers).argmax()), what)
    return numbers


def as_classes(labels: pd.Series) -> Labels:
    """Labels as an array of text, of integers where all are whole, or else of floats."""
    if not pd.api.types.is_numeric_dtype(labels):
        codes, texts = distinct_texts(labels)
        return np.array(texts, dtype=str)[codes]
    values = labels.to_numpy(float)
    return values.astype(np.int64) if are_whole(values) else values


def _read_numbers(values: pd.Series, what: str) -> Floats:
    codes, texts = distinct_texts(values)
    truth = {"true": "1", "yes": "1", "false": "0", "no": "0", GAP: "?"}
    only_truth = all(text.strip().lower() in truth for text in texts)
    cells = [truth[text.strip().lower()] if only_truth or text == GAP else text for text in texts]
    # The last cell, a plain number, keeps a column of nothing but gaps numeric.
    table = read_table(
        to_csv(pd.DataFrame({"cell": [*cells, "0"]})), separator="comma", header=True, skip_rows=0
    )
    numbers = table.frame["cell"]
    if pd.api.types.is_numeric_dtype(numbers) and not (table.warnings and numbers.hasnans):
        return np.asarray(numbers.to_numpy(float)[codes])
    unread = pd.to_numeric(numbers[:-1], errors="coerce").isna() & (pd.Series(cells) != "?")
    raise _no_number(values, int(unread.to_numpy()[codes].argmax()), what)


def _no_number(values: pd.Series, place: int, what: str) -> InputError:
    return InputError(
        f"{what} must hold finite numbers in column “{values.name}”, but row {values.index[place] + 1:,} "
        f"holds “{values.iloc[place]}”. Correct that cell, or leave it empty."
    )


def _indicated(known: tuple[str, ...]) -> list[str]:
    """The categories that get a feature. Of two, one is enough."""
    return sorted(known)[-1:] if len(known) <= 2 else sorted(known)
