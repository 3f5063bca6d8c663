"""Whether two tables hold rows of the same data set, and which column of one is which of the other."""

import numpy as np
import pandas as pd

from ..prepare.names import renamed_like
from ..prepare.spelling import distinct_texts, match
from ..prepare.target import candidates
from .file import File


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
    """Whether `other` has the training table's columns, with values that could be the training table's."""
    frame = aligned(training, other)
    if frame is None:
        return False
    rows = frame.loc[other.sample.index]
    usable = [c.name for c in candidates(training.suggestion.columns) if c.name in frame]
    scores = {name: column_likeness(training.sample[name], rows[name]) for name in usable}
    if not scores:
        return False
    likeness = sum(scores.values()) / len(scores)
    if training.training_hint * other.training_hint < 0:  # a test file may well lie outside the range
        return not (training.headerless or other.headerless) or likeness >= 0.4
    target = training.suggestion.target
    if training.suggestion.target_is_sure and scores.get(target) == 0 and len(scores) <= 4:
        return False
    least = 0.85 if training.headerless or other.headerless else 0.5
    return likeness >= least
