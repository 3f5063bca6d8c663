"""k-NN. It takes the features unscaled, with the scale beside them, so that ties are judged as on paper."""

from dataclasses import replace

import numpy as np

from .. import knn
from ..inputs import Labels, class_code
from .method import Job, Method, Setting

LARGEST_K = 50
K = Setting(
    name="k", label="k, the number of neighbours", default=5, larger_is_more_flexible=False, whole=True
)


def _vote(job: Job) -> Labels:
    votes = knn.vote(job.x, job.y, job.query, job.values.max(), scale=job.learned.scale)
    y_tie = job.options["y_tie"]
    code = None if y_tie is None else class_code(job.classes, y_tie, "y_tie")
    # A class that this fold lacks is never among the leaders, so the nearest member decides.
    return votes.classes[votes.codes(code if code in votes.classes.tolist() else None)[job.values - 1]]


def _average(job: Job) -> Labels:
    path = knn.regression_path(job.x, job.y, job.query, job.values.max(), scale=job.learned.scale)
    return path[job.values - 1]


CLASSIFIER = Method(
    name="knn",
    title="k-NN",
    task="classification",
    solve=_vote,
    setting=K,
    values=lambda rows, features: np.arange(min(rows, LARGEST_K), 0, -1),
    options={"y_tie": None},
    fewest_rows=int,
    position=1,
)
REGRESSOR = replace(CLASSIFIER, task="regression", solve=_average, options={}, linear_in_y=True)
