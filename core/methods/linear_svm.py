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
SHARE_OF_A_COLD_FIT = 0.25


def sweep(job: Job, kernel: svm.Kernel | None = None) -> Outcomes:
    x, y, query = job.scaled()
    machines = svm.sweep(x, y, [(float(c), kernel) for c in job.values])
    return [machine if isinstance(machine, SolveError) else machine.predict(query) for machine in machines]


def seconds_per_cost(rows: int, features: int, classes: int, kernel: svm.Kernel | None = None) -> float:
    """Eleven fits, each of one machine per pair of classes. Warm starts make a step of a sweep cheap."""
    count = max(classes, 2)
    machines = count * (count - 1) / 2
    return 11 * SHARE_OF_A_COLD_FIT * machines * svm.estimated_seconds(2 * rows // count, features, kernel)


METHOD = Method(
    name="linear_svm",
    title="Linear SVM",
    task="classification",
    solve=sweep,
    estimated_seconds=lambda rows, features, classes: len(COSTS) * seconds_per_cost(rows, features, classes),
    setting=C,
    values=lambda rows, features: np.array(COSTS),
    suits=lambda rows, features, classes: classes <= svm.MAX_CLASSES,
    position=3,
)
