"""Whether two tables hold rows of the same data set, and which column of one is which of the other."""

import re

import numpy as np
import pandas as pd

from ..prepare.names import renamed_like
from ..prepare.spelling import distinct_texts, match
from ..prepare.target import candidates
from .file import File

# Fewer values than this, in columns without names, could be those of any table.
LEAST_CELLS = 24


def aligned(training: File, other: File) -> pd.DataFrame | None:
    """`other` under the training table's column names, or None if its columns cannot be those."""
    names = list(training.frame.columns)
    if not (training.headerless or other.headerless):
        frame = renamed_like(other.frame, names)
        shared = set(names) & set(frame.columns)
        return frame if shared and (2 * len(shared) >= len(names) or len(shared) == frame.shape[1]) else None
    if other.frame.shape[1] == len(names) - 1:
        # Of the columns that it might lack, take the one that leaves the rest most alike.
        order = [training.suggestion.target, *reversed(names)]
        layouts = [[name for name in names if name != lacking] for lacking in order]
        likeness = _Likeness(training, other)
        names = max(layouts, key=likeness.of)
    return other.frame.set_axis(names, axis=1) if other.frame.shape[1] == len(names) else None


class _Likeness:
    """Scores ways to name a headerless table's columns, comparing each pair of columns only once."""

    def __init__(self, training: File, other: File) -> None:
        self.training, self.other = training.sample, other.sample
        self.scores: dict[tuple[str, str], float] = {}

    def of(self, layout: list[str]) -> float:
        pairs = list(zip(layout, self.other.columns, strict=True))
        for name, own in pairs:
            if (name, own) not in self.scores:
                self.scores[name, own] = column_likeness(self.training[name], self.other[own])
        return round(sum(self.scores[pair] for pair in pairs), 1)


def column_likeness(known: pd.Series, values: pd.Series) -> float:
    """From 0 to 1: the share of `values` that could be among the `known` ones."""
    known, values = known.dropna(), values.dropna()
    if known.empty or values.empty:
        return 1.0
    few = known.nunique() <= min(10, len(known) / 2)
    if pd.api.types.is_numeric_dtype(known) and pd.api.types.is_numeric_dtype(values) and not few:
        x, new = known.to_numpy(float), values.to_numpy(float)
        margin = np.ptp(x) * (0.1 + 2 / len(x))
        share = float(np.mean((x.min() - margin <= new) & (new <= x.max() + margin)))
        much_narrower = len(new) >= 10 and np.ptp(new) < np.ptp(np.quantile(x, [0.25, 0.75])) / 5
        other_kind = len(x) >= 10 and len(new) >= 5 and (x % 1 == 0).all() != (new % 1 == 0).all()
        return share * 0.4 if much_narrower or other_kind else share
    codes, texts = distinct_texts(values)
    categories = distinct_texts(known)[1]
    if not few and not pd.api.types.is_numeric_dtype(known) and 2 * len(categories) > len(known):
        return float(not pd.api.types.is_numeric_dtype(values))  # free text never repeats
    found = match(texts, categories)
    return float(np.array([text in found for text in texts])[codes].mean())


def are_alike(training: File, other: File) -> bool:
    """Whether `other` has the training table's columns, with values that could be the training table's.

    The less that the names of the files and of the columns say, the more the values must show.
    """
    frame, table = aligned(training, other), training.suggestion
    if frame is None:
        return False
    rows, lacking = frame.loc[other.sample.index], table.lacking(frame)
    shared = [column.name for column in candidates(table.columns) if column.name not in lacking]
    if not shared:
        return False
    scores = {name: column_likeness(training.sample[name], rows[name]) for name in shared}
    likeness, by_place = np.mean(list(scores.values())), training.headerless or other.headerless
    lacks_target = table.lacking_target(frame) is not None
    lacked_features = len(lacking) - lacks_target
    if training.training_hint * other.training_hint < 0:  # a test file may well lie outside the range
        return bool(lacked_features <= len(shared) and (likeness >= 0.4 or not by_place))
    own_names = dict(zip(other.frame.columns, frame.columns, strict=True))
    added = [c for c in candidates(other.suggestion.columns) if own_names[c.name] not in table.columns]
    if 4 * (lacked_features + len(added)) > len(shared):
        return False
    if table.target_is_sure and scores.get(table.target, 1) < 0.6 and len(shared) <= 4:
        return False
    has_telling_names = not (by_place or all(map(_is_symbol, shared)))
    if lacks_target and not by_place:  # rows to predict may be asked about anywhere
        return bool(has_telling_names or other.training_hint < 0 or likeness >= 0.5)
    differing = sum(_spread_differently(training.sample[name], rows[name]) for name in shared)
    is_spread_alike = 3 * differing < len(shared)
    if not has_telling_names:
        is_too_small = by_place and min(len(training), len(other)) * len(shared) < LEAST_CELLS
        return bool(likeness >= 0.85 and is_spread_alike and not is_too_small)
    # Red and white wines have the same columns, but neither table is the other's test.
    is_named_as_part = other.name == training.name or training.training_hint or other.training_hint
    return bool(likeness >= 0.5 and (is_spread_alike or is_named_as_part))


def _is_symbol(name: str) -> bool:
    """Whether a name is one that unrelated tables share, such as x1, y or class."""
    return bool(re.fullmatch(r"[a-z]|class|label|target|feature", name.lower().rstrip("_ 0123456789")))


def _spread_differently(first: pd.Series, second: pd.Series) -> bool:
    """Whether two columns of numbers differ widely, and beyond chance, by the Kolmogorov-Smirnov test."""
    if not (pd.api.types.is_numeric_dtype(first) and pd.api.types.is_numeric_dtype(second)):
        return False
    a, b = (np.sort(column.dropna().to_numpy(float)) for column in (first, second))
    if not (len(a) and len(b)):
        return False
    both = np.concatenate([a, b])
    gap = np.abs(a.searchsorted(both, "right") / len(a) - b.searchsorted(both, "right") / len(b)).max()
    return bool(gap > max(0.25, 1.8 * np.sqrt(1 / len(a) + 1 / len(b))))  # 1.8: by chance once in 300
