"""The k nearest training rows, with ties judged as on paper. The tie rule is in `ties.py`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Ints, as_matrix
from .search import Search
from .space import METRICS, Ruler

__all__ = ["METRICS", "Neighbors", "nearest"]


@dataclass(frozen=True)
class Neighbors:
    """Training rows and their distances, each (queries, k), nearest first. Tied rows share a distance."""

    indices: Ints
    distances: Floats


def nearest(
    x_train: ArrayLike,
    x_query: ArrayLike | None,
    k: int,
    exact_ties: bool = True,
    *,
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
) -> Neighbors:
    """Each query's k nearest rows; of rows equally far away, the smaller row number comes first.

    `x_query=None` is leave-one-out. `scale` holds one positive divisor per feature. With
    `exact_ties=False`, rows tie only if their float64 distances are equal.
    """
    x = as_matrix(x_train, "x_train")
    search = Search.checked(Ruler(metric, scale, exact_ties), x, x_query, k)
    indices, distances = search.collect(
        lambda block: (block.values, block.distances), np.arange(len(x)), measured=True
    )
    return Neighbors(indices.T, distances.T)
