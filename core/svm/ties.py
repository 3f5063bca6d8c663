"""Where many alphas or many b are optimal: choose by a fixed rule, and say that there were others.

Alphas can be traded only among rows on the margin, and only if those rows are affinely dependent.
"""

import numpy as np
import scipy

from ..duplicates import distinct_rows
from ..inputs import Floats
from .kernels import gram_factor
from .line_search import step_length
from .model import Hyperplane, KernelSum
from .problem import Estimate, LinearProblem, Problem, b_shifts

MAX_STEPS = 50


def with_least_alphas(problem: LinearProblem, optimum: Estimate) -> Estimate:
    """Of all optima, the one whose alphas have the least sum of squares. w and b do not change."""
    signed = optimum.signed.copy()
    on = np.flatnonzero((np.abs(optimum.residual) <= problem.tolerance(optimum)) | problem.is_free(signed))
    if len(on) > 1:
        signed[on] = _least_squares(problem.x[on], signed[on], problem.low[on], problem.high[on])
    return optimum._replace(signed=problem.round_to_bounds(problem.clip(signed)))


def with_middle_b(optimum: Estimate, low: Floats, high: Floats) -> Estimate:
    """`optimum` with b in the middle of its range."""
    shift = sum(b_shifts(optimum.signed, optimum.residual, low, high)) / 2
    if not np.isfinite(shift):  # a solve that failed, which its check will report
        return optimum
    return optimum._replace(b=optimum.b + shift, residual=optimum.residual - shift)


def with_final_b(problem: Problem, optimum: Estimate) -> Estimate:
    """Choose b if no free row fixes it, and keep a large C from magnifying rounding into slack."""
    signed = problem.clip(optimum.signed)
    optimum, free = optimum._replace(signed=signed), problem.is_free(signed)
    if not free.any():
        return with_middle_b(optimum, problem.low, problem.high)
    if np.count_nonzero(signed) > np.count_nonzero(free) or np.isinf(problem.high.max()):
        return optimum
    error = (np.abs(optimum.residual) + problem.rounding(optimum))[free].max()
    if problem.high.max() * error <= 1e-10 * np.abs(signed).max():
        return optimum
    factor = 1 + 2 * error  # no row has slack, and this makes sure that none seems to
    return Estimate(problem.clip(signed * factor), optimum.w * factor, optimum.b * factor, optimum.residual)


def has_other_alphas(f: Hyperplane | KernelSum, x: Floats, signed: Floats, low: Floats, high: Floats) -> bool:
    """Whether the s of the rows on the margin can move within its bounds and leave w and sum(s) the same."""
    if len(x) < 2:
        return False
    may_rise, may_fall = signed < high, signed > low
    if isinstance(f, KernelSum) and f.kernel.name == "rbf":  # here only equal rows are dependent
        inverse = distinct_rows(x)[1]
        rising, falling = np.bincount(inverse, may_rise), np.bincount(inverse, may_fall)
        return bool(((rising > 0) & (falling > 0) & (np.bincount(inverse) > 1)).any())
    basis = _affine_basis(f.phi(x) if isinstance(f, Hyperplane) else gram_factor(f.kernel, x))
    free, rank = may_rise & may_fall, basis.shape[1]
    if rank == len(x):
        return False
    if free.any() and np.linalg.matrix_rank(basis[free], tol=1e-10) < np.count_nonzero(free):
        return True
    # The free rows cannot move alone, so look for a move that takes some row off its bound.
    down, up = -1.0 * may_fall, 1.0 * may_rise
    move = scipy.optimize.linprog(-(down + up), A_eq=basis.T, b_eq=np.zeros(rank), bounds=np.c_[down, up])
    return bool(move.fun < -1e-6)


def _least_squares(points: Floats, signed: Floats, low: Floats, high: Floats) -> Floats:
    """The s of least |s|^2 within the bounds that leaves sum s_i x_i and sum s_i as they are.

    It is clip(basis m) for some multipliers m, which Newton's method finds.
    """
    basis = _affine_basis(points)
    rows, rank = basis.shape
    if rank == rows:
        return signed
    wanted = signed @ basis
    unclipped = basis @ wanted
    for _ in range(MAX_STEPS):
        least = np.clip(unclipped, low, high)
        missing = wanted - least @ basis
        if np.linalg.norm(missing) <= 1e-13 * np.linalg.norm(wanted):
            return least
        free = (low <= unclipped) & (unclipped <= high)
        step = np.linalg.solve(basis[free].T @ basis[free] + 1e-10 * np.eye(rank), missing)
        change = basis @ step
        unclipped += change * step_length(unclipped, change, free, low, high, 0.0, float(missing @ step))
    return signed


def _affine_basis(points: Floats) -> Floats:
    """Orthonormal columns spanning those of [points, 1]. Optimal s agree in their product with these."""
    differences = points - points[np.abs(points).sum(axis=1).argmin()]
    ranges = np.abs(differences).max(axis=0)
    design = np.column_stack([differences[:, ranges > 0] / ranges[ranges > 0], np.ones(len(points))])
    left, values, _ = np.linalg.svd(design, full_matrices=False)
    return left[:, values > 1e-13 * values[0]]
