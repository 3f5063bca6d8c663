"""A polynomial in the one feature. Scaling x would change nothing, so it is left as it is."""

import numpy as np

from ..inputs import Labels
from ..polynomial import prediction_path
from .method import Job, Method, Setting

HIGHEST_DEGREE = 15
DEGREE = Setting(
    name="degree",
    label="Polynomial degree",
    default=3,
    larger_is_more_flexible=True,
    whole=True,
    may_be_zero=True,
)


def _solve(job: Job) -> Labels:
    return prediction_path(job.x, job.y, job.query, job.values.max())[job.values]


METHOD = Method(
    name="polynomial",
    title="Polynomial",
    task="regression",
    solve=_solve,
    setting=DEGREE,
    values=lambda rows, features: np.arange(min(rows, HIGHEST_DEGREE + 1)),
    suits=lambda rows, features, classes: features == 1,
    fewest_rows=lambda degree: int(degree) + 1,
    linear_in_y=True,
    position=2,
)
