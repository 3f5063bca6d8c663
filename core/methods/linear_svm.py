"""The soft-margin linear SVM."""

import numpy as np

from .. import svm
from ..errors import SolveError
from .method import Job, Method, Outcomes, Setting

C = Setting(
    name="C",
    label="C, the cost of a margin violation",
    default=1.0,
    larger_is_more_flexible=True,
    log_axis=True,
)
COSTS = (0.01, 0.1, 1.0, 10.0, 100.0)


def sweep(job: Job, kernel: svm.Kernel | None = None) -> Outcomes:
    x, y, query = job.scaled()
    machines = svm.sweep(x, y, [(float(c), kernel) for c in job.values])
    return [machine if isinstance(machine, SolveError) else machine.predict(query) for machine in machines]


METHOD = Method(
    name="linear_svm",
    title="Linear SVM",
    task="classification",
    solve=sweep,
    setting=C,
    values=lambda rows, features: np.array(COSTS),
    suits=lambda rows, features, classes: classes <= svm.MAX_CLASSES,
    position=3,
)
