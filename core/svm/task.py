"""Two classes to tell apart, and the last steps that turn any solver's optimum into a checked answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..inputs import Floats, Ints, Labels, as_labels, as_matrix, encode_classes
from .evidence import weigh
from .functions import Expansion, Plane
from .kernels import Kernel
from .program import Iterate, Program, centred
from .solution import DualSolution


@dataclass(frozen=True)
class Task:
    """`numbers` gives each row's place in the caller's table, for messages."""

    x: Floats
    signs: Floats
    classes: Labels
    numbers: Ints

    def answer(
        self, f: Plane | Expansion, signed: Floats, c: float | None, kernel: Kernel | None
    ) -> DualSolution:
        """The solution, or a `SolveError` if it fails a check on any row."""
        alpha = self.signs * signed + 0.0  # no -0.0
        evidence = weigh(self.x, self.signs, alpha, c, f)
        evidence.require()
        margin = evidence.squared_norm**-0.5 if evidence.squared_norm else np.inf
        resolution = 1e-15 + 1e-12 * min(1.0, float(np.abs(evidence.margins).max()))
        return DualSolution(f, self.classes, c, evidence.dual_objective, margin, resolution, alpha, kernel)


def two_classes(x: ArrayLike, y: ArrayLike) -> Task:
    points = as_matrix(x)
    classes, codes = encode_classes(as_labels(y, rows=len(points)))
    if len(classes) > 2:
        raise InputError(
            f"One SVM separates two classes, but y has {len(classes):,}. "
            "Choose two of them, or use svm.fit, which takes them one against one."
        )
    return Task(points, 2.0 * codes - 1, classes, np.arange(len(points)))


def tidy(program: Program, point: Iterate) -> Iterate:
    """Put b in the middle of its range, and keep a large C from magnifying rounding into slack."""
    signed = program.clip(point.signed)
    free = program.is_free(signed)
    if not free.any():
        return centred(point._replace(signed=signed), program.low, program.high)
    if np.count_nonzero(signed) > np.count_nonzero(free) or np.isinf(program.high.max()):
        return point._replace(signed=signed)
    shortfall = (np.abs(point.residual) + program.rounding(point))[free].max()
    if program.high.max() * shortfall <= 1e-10 * np.abs(signed).max():
        return point._replace(signed=signed)
    factor = 1 + 2 * shortfall
    return Iterate(program.clip(signed * factor), point.weights * factor, point.bias * factor, point.residual)
