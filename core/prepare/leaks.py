"""Notice a feature that was computed from the target, or the target from it.

Predicting well is not enough. A leak leaves no errors at all, and shows the rule that made it.
"""

from itertools import pairwise

import numpy as np
import pandas as pd

from ..inputs import Floats, Ints
from .findings import Finding
from .names import listed
from .relations import ranks, sample_of

MIN_ROWS = 40
FEW_VALUES = 10


def find(table: pd.DataFrame, target: str, task: str) -> list[Finding]:
    """A finding if some of the features give the target away, and others would be left without them."""
    rows = sample_of(table)
    features = [name for name in rows.columns if name != target]
    if len(rows) < MIN_ROWS or len(features) < 2:
        return []
    if task == "classification":
        classes = pd.factorize(rows[target])[0]
        leaks = [name for name in features if _values_give_classes(rows[name], classes)]
        if not leaks:
            leaks = [name for name in features if _cuts_give_classes(rows[name], classes)]
            if leaks and _are_clusters(rows[features], classes):
                return []
        parts = []
    else:
        numbers = rows.select_dtypes(["number", "bool"])
        leaks = _in_the_same_order(numbers, target)
        parts = [] if leaks else _add_up_to(numbers, target)
    others = [name for name in features if name not in leaks + parts]
    if len(others) in (0, len(features)):
        return []
    if parts:
        claim = f"“{target}” follows exactly from adding or subtracting {listed(parts)}"
    else:
        claim = f"{'Each of ' if leaks[1:] else ''}{listed(leaks)} alone gives “{target}” away"
    return [
        Finding(
            f"{claim}, as if one had been computed from the other. The errors may look far better than they "
            "would be on new rows.",
            f"Leave out {listed(leaks + parts, 2)}",
            {"features": others},
        )
    ]


def _allowed_errors(classes: Ints) -> int:
    """A slip of the pen in one of a hundred rows outside the commonest class."""
    return int(len(classes) - np.bincount(classes).max()) // 100


def _values_give_classes(values: pd.Series, classes: Ints) -> bool:
    """Whether the classes are a renaming or a grouping of a column's few values."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    most = FEW_VALUES if pd.api.types.is_numeric_dtype(values) else len(values)
    if not 1 < len(distinct) <= min(most, len(values) / 5):
        return False
    counts = np.zeros((len(distinct), classes.max() + 1))
    np.add.at(counts, (codes, classes), 1)
    return bool(len(values) - counts.max(axis=1).sum() <= _allowed_errors(classes))


def _cuts_give_classes(values: pd.Series, classes: Ints) -> bool:
    """Whether the classes are ranges of a numeric column, as pass and fail are of a score."""
    if not pd.api.types.is_numeric_dtype(values):
        return False
    known = values.notna().to_numpy()
    x, classes = values.to_numpy(float, na_value=np.nan)[known], classes[known]
    groups = sorted((np.sort(x[classes == label]) for label in np.unique(classes)), key=np.median)
    if len(x) < MIN_ROWS or len(groups) < 2:
        return False
    errors = sum(min(np.sum(low >= high[0]), np.sum(high <= low[-1])) for low, high in pairwise(groups))
    if errors > _allowed_errors(classes):
        return False
    return 2 * sum(_is_cut(low, high) for low, high in pairwise(groups)) >= len(groups) - 1


def _is_cut(low: Floats, high: Floats) -> bool:
    """Whether two classes crowd against their boundary. Two natural clusters thin out towards it."""
    gap = high[0] - low[-1]
    # A class many times larger than its neighbour has its bulk elsewhere, even if it was cut.
    sides = [d for d in (high[0] - low, high - low[-1]) if len(d) <= 2.5 * min(len(low), len(high))]
    for distances in sides:
        near, far = np.quantile(distances, [0.25, 0.9])
        if len(distances) < 5 or near > 0.42 * far or gap > far * max(0.1, 4 / len(distances)):
            return False
    return True


def _are_clusters(features: pd.DataFrame, classes: Ints) -> bool:
    """Whether the features together open a wide gap between two classes that one of them only just parts."""
    numbers = features.select_dtypes("number").astype(float).dropna(axis=1)
    if classes.max() != 1 or not 1 < numbers.shape[1] < len(numbers) / 10:
        return False
    x = (numbers - numbers.mean()).to_numpy()
    score = x @ np.linalg.lstsq(x, classes - classes.mean())[0]
    return bool(score[classes == 1].min() - score[classes == 0].max() > 0.4 * score.std())


def _in_the_same_order(numbers: pd.DataFrame, target: str) -> list[str]:
    """The features that sort the rows exactly as the target does, as its logarithm or another unit would."""
    ranked = ranks(numbers)
    correlations = ranked.drop(columns=target).T @ ranked[target] / len(ranked)
    return list(correlations.index[correlations.abs() > 0.9999])


def _add_up_to(numbers: pd.DataFrame, target: str) -> list[str]:
    """The few features whose plain sum or difference is the target, if there are such."""
    complete = numbers.dropna().astype(float)
    x, y = complete.drop(columns=target), complete[target].to_numpy()
    if len(x) < max(MIN_ROWS, 2 * x.shape[1]) or x.empty or complete.abs().max(axis=None) > 1e100:
        return []
    signs = np.rint(np.linalg.lstsq(x - x.mean(), y - y.mean())[0])
    if np.abs(signs).max() != 1 or np.abs(x.to_numpy() @ signs - y).max() > 1e-3 * y.std():
        return []
    return list(x.columns[signs != 0])
