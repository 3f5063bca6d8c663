"""Least squares on one-hot targets, over the monomials up to a degree."""

import numpy as np

from .. import least_squares
from ..errors import SolveError
from ..inputs import Labels
from ..least_squares import monomials
from .method import Job, Method, Outcomes, Setting

# Selection fits a dozen times over, so it stops short of the largest bases.
MOST_TERMS = 100
DEGREE = Setting(
    name="degree", label="Degree of the basis", default=1, larger_is_more_flexible=True, whole=True
)


def _solve(job: Job) -> Outcomes:
    x, y, query = job.scaled()
    try:
        return least_squares.classification_path(x, y, query, job.values.max())[job.values - 1]
    except SolveError as error:
        reliable = least_squares.reliable_degree(x, job.values.max())
        path = least_squares.classification_path(x, y, query, reliable)
        return [path[degree - 1] if degree <= reliable else error for degree in job.values]


def _degrees(rows: int, features: int) -> Labels:
    offered = range(1, least_squares.max_degree(rows, features) + 1)
    return np.array([d for d in offered if d <= 2 or monomials.count(features, d) <= MOST_TERMS])


METHOD = Method(
    name="least_squares",
    title="Least squares",
    task="classification",
    solve=_solve,
    setting=DEGREE,
    values=_degrees,
    suits=lambda rows, features, classes: classes <= least_squares.MAX_CLASSES,
    position=2,
)
