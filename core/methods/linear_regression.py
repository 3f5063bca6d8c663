"""Linear regression on all the features."""

import numpy as np

from ..inputs import Labels
from ..least_squares import fit_regression
from .method import Job, Method


def _solve(job: Job) -> Labels:
    x, y, query = job.scaled()
    return np.tile(fit_regression(x, y).predict(query), (len(job.values), 1))


METHOD = Method(
    name="linear_regression",
    title="Linear regression",
    task="regression",
    solve=_solve,
    linear_in_y=True,
    position=3,
)
