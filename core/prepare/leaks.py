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


def find(training: pd.DataFrame, target: str, task: str) -> list[Finding]:
    """A finding if some of the features give the target away, and others would be left without them."""
    rows = sample_of(training)
    features = [name for name in rows.columns if name != target]
    if len(rows) < MIN_ROWS or len(features) < 2:
        return []
    if task == "classification":
        classes = pd.factorize(rows[target])[0]
        leaks, parts = [name for name in features if _gives_classes(rows[name], classes)], []
    else:
        numbers = rows.select_dtypes("number")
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


def _gives_classes(values: pd.Series, classes: Ints) -> bool:
    """Whether the class is a renaming or grouping of the values, or a cut through them."""
    allowed_errors = (len(classes) - np.bincount(classes).max()) // 100
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    if not pd.api.types.is_numeric_dtype(values) or len(distinct) <= FEW_VALUES:
        if not 1 < len(distinct) <= len(values) / 5:
            return False
        counts = np.zeros((len(distinct), classes.max() + 1))
        np.add.at(counts, (codes, classes), 1)
        return bool(len(values) - counts.max(axis=1).sum() <= allowed_errors)
    known = values.notna().to_numpy()
    x, classes = values.to_numpy(float, na_value=np.nan)[known], classes[known]
    groups = sorted((np.sort(x[classes == label]) for label in np.unique(classes)), key=np.median)
    if len(x) < MIN_ROWS or len(groups) < 2:
        return False
    errors = sum(min(np.sum(low >= high[0]), np.sum(high <= low[-1])) for low, high in pairwise(groups))
    cuts = [_is_cut(low, high) for low, high in pairwise(groups)]
    return bool(errors <= allowed_errors and 2 * sum(cuts) > len(cuts))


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
    exact = np.abs(x.to_numpy() @ signs - y).max() <= 1e-3 * y.std()
    return list(x.columns[signs != 0]) if exact and np.abs(signs).max() == 1 else []
