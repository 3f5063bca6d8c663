"""Ways to find candidates in a sketch. None of them decides a tie."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..inputs import Floats, Ints
from .space import EPS


@dataclass(frozen=True)
class Candidates:
    """`rows` (queries, candidates), padded with -1; no row left out is nearer than `horizon` (queries).

    Where `distances` are given, they and the rows are in ascending order, right to about nine digits.
    """

    rows: Ints
    horizon: Floats
    distances: Floats | None = None


class Tree:
    """A k-d tree: right for any data, and quick with few features."""

    def __init__(self, train: Floats, power: float) -> None:
        self.tree = cKDTree(train.T, leafsize=32, balanced_tree=False)
        self.power = power

    def find(self, queries: Floats, count: int) -> Candidates:
        # Without `eps` the tree would visit every one of a mass of equally distant rows.
        distances, rows = self.tree.query(queries.T, count, p=self.power, eps=2 * EPS)
        distances, rows = distances.reshape(-1, count), rows.reshape(-1, count)
        return Candidates(rows, distances[:, -1], distances)


def estimated_seconds(train_rows: int, query_rows: int, features: int, k_max: int) -> float:
    """A rough, slightly pessimistic time on two cores for one search and its votes or averages."""
    tree = 1e-7 * (k_max + 10) * 1.6 ** min(features - 1, 40)
    scan = 1e-9 * train_rows * (0.3 + 0.02 * features)
    return 0.01 + train_rows * (5e-7 + 5e-8 * features) + query_rows * (min(tree, scan) + 6e-8 * k_max)
