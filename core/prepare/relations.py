"""Rough measures of how columns go together, taken on a sample so that a large table costs no more."""

import numpy as np
import pandas as pd

from ..splits import random_stream

SAMPLE_ROWS = 2000


def sample_of(frame: pd.DataFrame, rows: int = SAMPLE_ROWS) -> pd.DataFrame:
    """About `rows` rows, always the same ones, in the table's order."""
    if len(frame) <= rows:
        return frame
    return frame.iloc[np.unique(random_stream(0).randint(len(frame), size=rows))]


def ranks(frame: pd.DataFrame) -> pd.DataFrame:
    """Each value's rank in its column, with mean 0 and variance 1. Text is ranked alphabetically."""
    texts = frame.select_dtypes(exclude=["number", "bool"]).columns
    ranked = frame.astype(dict.fromkeys(texts, "str")).rank().astype(float)
    return ((ranked - ranked.mean()) / ranked.std(ddof=0)).fillna(0.0)


def is_unrelated(name: str, sample: pd.DataFrame) -> bool:
    """Whether a column's rank correlation with every other is weak, or no more than chance gives."""
    ranked = ranks(sample)
    correlations = ranked.drop(columns=name).T @ ranked[name] / len(sample)
    return bool((correlations.abs() < max(0.25, 3 / np.sqrt(len(sample)))).all())


def relatedness(sample: pd.DataFrame) -> dict[str, float]:
    """Each column's rank correlations with the others, summed where beyond chance. The largest sum is 1."""
    ranked = ranks(sample).to_numpy()
    correlations = np.abs(ranked.T @ ranked) / len(sample)
    np.fill_diagonal(correlations, 0)
    sums = correlations.sum(axis=1, where=correlations > 2.5 / np.sqrt(len(sample)))
    return dict(zip(sample.columns, sums / (sums.max() or 1), strict=True))


def predictability(name: str, sample: pd.DataFrame) -> float:
    """How much better than chance a row's nearest neighbour gives its class: 0 is no better, 1 is always."""
    rows = sample_of(sample[sample[name].notna()], 500)
    x = ranks(rows.drop(columns=name)).to_numpy()
    distances = np.square(x).sum(axis=1) - 2 * x @ x.T
    np.fill_diagonal(distances, np.inf)
    classes = pd.factorize(rows[name])[0]
    right = np.mean(classes[distances.argmin(axis=1)] == classes)
    chance = np.square(np.bincount(classes) / len(classes)).sum()
    return float((right - chance) / (1 - chance)) if chance < 1 else 0.0
