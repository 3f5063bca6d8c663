"""k-NN. It takes the features unscaled, with the scale beside them, so that ties are judged as on paper."""

from dataclasses import replace

import numpy as np

from .. import knn
from ..inputs import Labels
from .method import Job, Method

LARGEST_K = 50


def _vote(job: Job) -> Labels:
    votes = knn.vote(job.x, job.y, job.query, job.values.max(), scale=job.learned.scale)
    return votes.classes[votes.codes()[job.values - 1]]


def _average(job: Job) -> Labels:
    return knn.regression_path(job.x, job.y, job.query, job.values.max(), scale=job.learned.scale)[
        job.values - 1
    ]


def _seconds(rows: int, features: int, classes: int) -> float:
    return 12 * knn.estimated_seconds(rows, rows // 5, features, LARGEST_K)


CLASSIFIER = Method(
    name="knn",
    title="k-NN",
    task="classification",
    solve=_vote,
    estimated_seconds=_seconds,
    setting="k",
    values=lambda rows, features: np.arange(min(rows, LARGEST_K), 0, -1),
    fewest_rows=int,
)
REGRESSOR = replace(CLASSIFIER, task="regression", solve=_average, linear_in_y=True)
