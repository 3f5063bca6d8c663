"""The soft-margin linear SVM. `core.svm` brings cvxpy with it, so it is imported on first use."""

from typing import TYPE_CHECKING

import numpy as np

from ..errors import SolveError
from .method import Job, Method, Outcomes, Setting

if TYPE_CHECKING:
    from ..svm import Kernel

C = Setting(
    name="C",
    label="C, the cost of a margin violation",
    default=1.0,
    larger_is_more_flexible=True,
    log_axis=True,
)
COSTS = (0.01, 0.1, 1.0, 10.0, 100.0)
SHARE_OF_A_COLD_FIT = 0.25


def sweep(job: Job, kernel: "Kernel | None" = None) -> Outcomes:
    from .. import svm

    x, y, query = job.scaled()
    machines = svm.sweep(x, y, [(float(c), kernel) for c in job.values])
    return [machine if isinstance(machine, SolveError) else machine.predict(query) for machine in machines]


def seconds_per_cost(rows: int, features: int, classes: int, kernel: "Kernel | None" = None) -> float:
    """Eleven fits, each of one machine per pair of classes. Warm starts make a step of a sweep cheap."""
    from .. import svm

    count = max(classes, 2)
    return (
        11
        * SHARE_OF_A_COLD_FIT
        * count
        * (count - 1)
        / 2
        * svm.estimated_seconds(2 * rows // count, features, kernel)
    )


def _suits(rows: int, features: int, classes: int) -> bool:
    from .. import svm

    return classes <= svm.MAX_CLASSES


METHOD = Method(
    name="linear_svm",
    title="Linear SVM",
    task="classification",
    solve=sweep,
    estimated_seconds=lambda rows, features, classes: len(COSTS) * seconds_per_cost(rows, features, classes),
    setting=C,
    values=lambda rows, features: np.array(COSTS),
    suits=_suits,
    position=3,
)
