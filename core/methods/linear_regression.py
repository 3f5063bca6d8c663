"""Linear regression on all the features."""

import numpy as np

from ..inputs import Labels
from ..least_squares import fit_regression
from .method import Job, Method


def _solve(job: Job) -> Labels:
    x, y, query = job.scaled()
    return np.tile(fit_regression(x, y).predict(query), (len(job.values), 1))


def _seconds(rows: int, features: int, classes: int) -> float:
    width = min(rows, features)
    return 0.01 + rows * (features + 1) * (6e-7 + 1.5e-9 * width) + 2e-8 * features * width**2


METHOD = Method(
    name="linear_regression",
    title="Linear regression",
    task="regression",
    solve=_solve,
    estimated_seconds=_seconds,
    linear_in_y=True,
    position=3,
)
