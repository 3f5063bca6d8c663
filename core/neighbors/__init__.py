"""The k nearest training rows of a query q.

1. Measure the distance from q to every row x, by default sqrt(sum_j (x_j - q_j)^2)  (`distances.py`).
2. Sort the rows by distance; of rows equally far away, the earlier comes first  (`ties.py`).
3. Keep the first k.

`search.sort_all_rows` does just that. On larger tables `fast/` gives the same rows without measuring most.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Ints
from ..reprs import Result
from .distances import METRICS, TrainingPoints
from .search import Search

__all__ = ["METRICS", "Neighbors", "nearest"]


@dataclass(frozen=True, repr=False, eq=False)
class Neighbors(Result):
    """Training rows and their distances, each (queries, k), nearest first. Tied rows share a distance."""

    indices: Ints
    distances: Floats


def nearest(
    x_train: ArrayLike,
    x_query: ArrayLike | None,
    k: int,
    *,
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Neighbors:
    """Each query's k nearest rows; of rows equally far away, the smaller row number comes first.

    `x_query=None` is leave-one-out. `scale` holds one positive divisor per feature. With
    `exact_ties=False`, rows tie only if their float64 distances are equal.
    """
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    search = Search(train, x_query, k, np.arange(len(train.x)), with_distances=True)
    indices, distances = search.collect(lambda block: (block.y, block.distances))
    return Neighbors(indices.T, distances.T)
