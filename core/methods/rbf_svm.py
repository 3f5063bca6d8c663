"""The SVM with an RBF kernel. Without the option `gamma`, it takes the default for the rows at hand."""

from typing import cast

import numpy as np

from .. import svm
from . import linear_svm
from .method import Job, Method, Outcomes

COSTS = (0.1, 1.0, 10.0, 100.0)
# The largest C takes as long as the others together, so only small tables try it.
MOST_ROWS_FOR_LARGEST_C = 500


def _solve(job: Job) -> Outcomes:
    given = job.options["gamma"]
    gamma = svm.default_gamma(job.scaled()[0]) if given is None else cast(float, given)
    return linear_svm.sweep(job, svm.Kernel("rbf", gamma=gamma))


def _suits(rows: int, features: int, classes: int) -> bool:
    return classes <= svm.MAX_CLASSES and rows <= svm.MAX_KERNEL_ROWS


METHOD = Method(
    name="rbf_svm",
    title="RBF SVM",
    task="classification",
    solve=_solve,
    setting=linear_svm.C,
    values=lambda rows, features: np.array(COSTS if rows <= MOST_ROWS_FOR_LARGEST_C else COSTS[:-1]),
    options={"gamma": None},
    suits=_suits,
    position=4,
)
