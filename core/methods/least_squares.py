"""Least squares on one-hot targets, over the monomials up to a degree."""

import numpy as np

from .. import least_squares, monomials
from ..inputs import Labels
from .method import Job, Method

# Selection fits a dozen times over, so it stops short of the largest bases.
MOST_TERMS = 100


def _solve(job: Job) -> Labels:
    return least_squares.classification_path(*job.scaled(), job.values.max())[job.values - 1]


def _degrees(rows: int, features: int) -> Labels:
    offered = range(1, least_squares.max_degree(rows, features) + 1)
    return np.array([d for d in offered if d <= 2 or monomials.count(features, d) <= MOST_TERMS])


def _seconds(rows: int, features: int, classes: int) -> float:
    terms = monomials.count(features, _degrees(rows, features)[-1])
    width = min(rows, terms)
    return 0.05 + rows * terms * (1e-7 + 1.5e-9 * (width + 2 * classes)) + 2e-8 * terms * width**2


METHOD = Method(
    name="least_squares",
    title="Least squares",
    task="classification",
    solve=_solve,
    estimated_seconds=_seconds,
    setting="degree",
    values=_degrees,
    suits=lambda rows, features, classes: classes <= least_squares.MAX_CLASSES,
)
