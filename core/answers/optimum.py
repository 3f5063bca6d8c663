"""The linear SVM that a student's answer is compared with, and how far from it a correct solver may stop."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth
from scipy.optimize import linprog

from .. import svm
from ..errors import InputError, SolveError
from ..inputs import Floats, Ints, as_labels, as_matrix

# Any solver may leave this share of a number's size; it is about what cvxpy's do by default.
SOLVER_ALLOWANCE = 1e-4
# LIBSVM, and so scikit-learn's SVC, stops when no row's y f(x) misses its KKT condition by more than this.
KKT_TOLERANCE = 1e-3
LARGEST_RESIDUAL = 0.01
LENIENCE = 4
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
    def on_margin(self) -> Ints:
        """The rows whose alpha may vary among optima."""
        return np.flatnonzero(self.certificate.roles == "on the margin")

    @cached_property
    def residual(self) -> float:
        """By how much y f(x) may miss its KKT conditions in an answer that counts as right."""
        return min(self._libsvm_residual(), LARGEST_RESIDUAL)

    def lenient(self) -> "Optimum":
        """The same optimum, with room for any answer that a solver might be to blame for."""
        other = Optimum(self.x, self.y, self.c)
        other.dual, other.certificate = self.dual, self.certificate
        other.residual = min(LENIENCE * self._libsvm_residual(), 1.0)
        return other

    @np.errstate(all="ignore")
    def _libsvm_residual(self) -> float:
        """Its tolerance, and the error from holding the kernel as float32, which large features make felt."""
        lengths = np.linalg.norm(self.x, axis=1)
        terms = np.linalg.norm(self.dual.alpha * lengths) * lengths[self.dual.support].max(initial=0)
        return KKT_TOLERANCE + float(np.nan_to_num(terms)) * 2.0**-24

    @cached_property
    def _shifts(self) -> Floats:
        """Column i is how w and b move if f is off by the residual at row i of those on the margin."""
        points = self.x[self.on_margin] if len(self.on_margin) else self.x[:1]
        offsets = points - points[0]  # exactly 0 where the rows agree, unlike offsets from their mean
        w = np.linalg.pinv(offsets - offsets.mean(axis=0), rcond=1e-9)
        return self.residual * np.vstack([w, 1 / len(points) - points.mean(axis=0) @ w])

    @cached_property
    def allowance(self) -> Floats:
        """How far a correct solver's w and b may be from the optimum."""
        w, spans = np.abs(np.asarray(self.dual.w)), np.ptp(self.x, axis=0)
        with np.errstate(divide="ignore", over="ignore"):
            # A weight near 0 is measured against 1 / span, which changes f by 1 across the data.
            w_size = np.maximum(w, np.minimum(w.max() or 0.01 / (spans.max() or 1), 1 / spans))
        sizes = np.append(w_size, max(1.0, *map(abs, self.certificate.b_range)))
        return SOLVER_ALLOWANCE * sizes + np.abs(self._shifts).sum(axis=1)

    @cached_property
    def free(self) -> Ints:
        """The rows that a correct solver may find to be on the margin."""
        reach = self.residual + np.linalg.norm(self.x @ self._shifts[:-1] + self._shifts[-1], axis=1)
        b_on_margin = self.dual.b + self.signs * (1 - self.certificate.margins)
        gaps = np.abs(b_on_margin - np.clip(b_on_margin, *self.certificate.b_range))
        return np.union1d(self.on_margin, np.flatnonzero(gaps <= reach))

    @cached_property
    def bound(self) -> Ints:
        """The rows whose alpha is C for every correct solver."""
        return np.setdiff1d(self.dual.support, self.free)

    def nearest_alphas(self, wanted: Floats, tolerances: Floats) -> Floats:
        """Optimal alphas within `tolerances` of `wanted` if there are any, and else as near as can be."""
        if self.certificate.alpha_unique:
            return self.dual.alpha.copy()
        return self._nearest(wanted, tolerances, self.on_margin, np.zeros(self.x.shape[1]))

    def nearest_solver_alphas(self, wanted: Floats, tolerances: Floats) -> Floats:
        """The same among the alphas at which a correct solver may stop."""
        if not len(self.free):
            return self.dual.alpha.copy()
        return self._nearest(wanted, tolerances, self.free, self.allowance[:-1])

    def _nearest(self, wanted: Floats, tolerances: Floats, free: Ints, w_allowance: Floats) -> Floats:
        """On the `free` rows, any alphas in [0, C] will do that keep sum(alpha y), and w as allowed.

        That is a linear program, in moves up and down from `wanted`.
        """
        alpha = self.dual.alpha.copy()
        size = alpha.max()
        top = min((self.dual.c or np.inf) / size, 2 * alpha.sum() / size)
        start, above, below = (
            np.clip((wanted[free] + side * tolerances[free]) / size, 0, top) for side in (0, 1, -1)
        )
        points = self.x[free] - self.x[free[0]]
        spans = np.where(points.any(axis=0), np.ptp(points, axis=0), 1)
        terms = np.column_stack([points / spans, np.ones(len(free))]) * self.signs[free, None]
        sums = orth(terms, rcond=1e-9).T
        w_moves = sums @ np.linalg.pinv(terms.T, rcond=1e-9)[:, :-1] * (w_allowance / spans / size)
        # Moves within the tolerances are cheap; moves beyond them are the last resort.
        limits = np.concatenate([above - start, start - below, top - above, below])
        result = linprog(
            np.append(np.repeat([1.0, 1.0, 1e5, 1e5], len(free)), np.zeros(len(spans))),
            A_eq=np.hstack([*[sums, -sums] * 2, w_moves]),
            b_eq=sums @ (alpha[free] / size - start),
            bounds=[*((0, limit) for limit in limits), *[(-1, 1)] * len(spans)],
            options={"time_limit": 5.0},
        )
        if not result.success:
            raise SolveError(
                f"The search among the alphas of the {len(free):,} rows on the margin failed. Check w and b "
                "instead."
            )
        alpha[free] = size * np.clip(start + [1, -1, 1, -1] @ result.x[: len(limits)].reshape(4, -1), 0, top)
        return alpha
