"""Seeded choices of rows. They come back as masks or sorted, because the tie rule needs the file's order."""

import numpy as np

from .inputs import Bools, Labels, as_count


def random_stream(seed: int) -> np.random.RandomState:
    """NumPy promises RandomState's stream for good, so a seed in a link keeps its numbers."""
    return np.random.RandomState(as_count(seed, "seed", 0, 2**32 - 1))


def draw(rows: int, count: int, seed: int, labels: Labels | None = None) -> Bools:
    """A mask of `count` random rows. With `labels`, each class gives its share, to within one row."""
    order = random_stream(seed).permutation(rows)
    chosen = np.zeros(rows, dtype=bool)
    if labels is None:
        chosen[order[:count]] = True
        return chosen
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    quota, remainder = np.divmod(sizes * count, rows)
    quota[np.argsort(-remainder, kind="stable")[: count - quota.sum()]] += 1
    by_class = order[np.argsort(codes[order], kind="stable")]
    rank = np.arange(rows) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    chosen[by_class[rank < np.repeat(quota, sizes)]] = True
    return chosen


def random_test_rows(rows: int, share: float, seed: int, labels: Labels | None = None) -> Bools:
    """A mask of about `share` of the rows, which leaves every class at least one training row."""
    test = draw(rows, min(round(rows * share), rows - 1), seed, labels)
    if labels is not None:
        classes, first = np.unique(labels, return_index=True)
        test[first[~np.isin(classes, labels[~test])]] = False
    return test
