"""The linear SVM that a student's answer is compared with."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth
from scipy.optimize import linprog

from .. import svm
from ..errors import InputError, SolveError
from ..inputs import Floats, Ints, as_labels, as_matrix

# Solvers stop short of the optimum; this is about what cvxpy's do by default.
SOLVER_ALLOWANCE = 1e-4
SOLVER_ADVICE = "If the difference is small, tighten your solver's tolerance."


class Optimum:
    """The right answer on the student's rows. It is solved for when first needed, after the text is read."""

    def __init__(self, x: ArrayLike, y: ArrayLike, c: float | None) -> None:
        self.x = as_matrix(x)
        self.y = as_labels(y, rows=len(self.x))
        self.c = c

    @cached_property
    def dual(self) -> svm.DualSolution:
        if (classes := len(np.unique(self.y))) > 2:
            raise InputError(f"This check needs 2 classes, but y has {classes:,}.")
        return svm.fit(self.x, self.y, self.c).pairs[0, 1].solution

    @cached_property
    def certificate(self) -> svm.Certificate:
        return svm.certify(self.x, self.y, self.dual)

    @cached_property
    def signs(self) -> Floats:
        """y as -1 and +1."""
        return np.where(self.y == self.dual.classes[1], 1.0, -1.0)

    @cached_property
    def free(self) -> Ints:
        """The rows on the margin, whose alpha may vary among optima."""
        return np.flatnonzero(self.certificate.roles == "on the margin")

    @cached_property
    def bound(self) -> Ints:
        """The rows whose alpha is C in all optima."""
        return np.flatnonzero(np.isin(self.certificate.roles, ["inside", "misclassified"]))

    def nearest_alphas(self, wanted: Floats, tolerances: Floats) -> Floats:
        """Optimal alphas within `tolerances` of `wanted` if there are any, and else as near as can be.

        Optima differ only on the margin, where any alphas in [0, C] with the same sum(alpha y x) and
        sum(alpha y) will do. That is a linear program, in moves up and down from `wanted`.
        """
        alpha = self.dual.alpha.copy()
        if self.certificate.alpha_unique:
            return alpha
        free = self.free
        size = alpha.max()
        top = min((self.dual.c or np.inf) / size, 2 * alpha.sum() / size)
        start, above, below = (
            np.clip((wanted[free] + side * tolerances[free]) / size, 0, top) for side in (0, 1, -1)
        )
        points = self.x[free] - self.x[free[0]]
        spans = np.ptp(points, axis=0)
        terms = np.column_stack([points / np.where(spans > 0, spans, 1), np.ones(len(free))])
        sums = orth(terms * self.signs[free, None], rcond=1e-9).T
        # Moves within the tolerances are cheap; moves beyond them are the last resort.
        limits = np.concatenate([above - start, start - below, top - above, below])
        result = linprog(
            np.repeat([1.0, 1.0, 1e5, 1e5], len(free)),
            A_eq=np.hstack([sums, -sums] * 2),
            b_eq=sums @ (alpha[free] / size - start),
            bounds=np.column_stack([np.zeros(len(limits)), limits]),
            options={"time_limit": 5.0},
        )
        if not result.success:
            raise SolveError(
                f"The alphas are not unique, and the search among those of the {len(free):,} rows on the "
                "margin failed. Check w and b instead."
            )
        alpha[free] = size * np.clip(start + [1, -1, 1, -1] @ result.x.reshape(4, -1), 0, top)
        return alpha
