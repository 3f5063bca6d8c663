"""Where many alphas are optimal: choose one set by a fixed rule, and say that there were others.

Alphas can be traded only among rows on the margin, and only if those rows are affinely dependent.
"""

import numpy as np
import scipy

from ..inputs import Floats
from .duplicates import distinct_rows
from .kernels import Kernel, gram
from .line_search import step_length

MAX_STEPS = 50


def _affine_basis(points: Floats) -> Floats:
    """Orthonormal columns spanning those of [points, 1]. Optimal s agree in their product with these."""
    edges = points - points[np.abs(points).sum(axis=1).argmin()]
    ranges = np.abs(edges).max(axis=0)
    design = np.column_stack([edges[:, ranges > 0] / ranges[ranges > 0], np.ones(len(points))])
    left, values, _ = np.linalg.svd(design, full_matrices=False)
    return left[:, values > 1e-13 * values[0]]


def most_even(points: Floats, signed: Floats, low: Floats, high: Floats) -> Floats:
    """The s of least |s|^2 within the bounds that leaves sum s_i x_i and sum s_i as they are.

    It is clip(basis m) for some multipliers m, which Newton's method finds.
    """
    if len(points) < 2:
        return signed
    basis = _affine_basis(points)
    rows, rank = basis.shape
    if rank == rows:
        return signed
    wanted = signed @ basis
    wish = basis @ wanted
    for _ in range(MAX_STEPS):
        even = np.clip(wish, low, high)
        missing = wanted - even @ basis
        if np.linalg.norm(missing) <= 1e-13 * np.linalg.norm(wanted):
            return even
        free = (low <= wish) & (wish <= high)
        step = np.linalg.solve(basis[free].T @ basis[free] + 1e-10 * np.eye(rank), missing)
        change = basis @ step
        wish = wish + change * step_length(wish, change, free, low, high, 0.0, float(missing @ step))
    return signed


def has_alternative(points: Floats, signed: Floats, low: Floats, high: Floats) -> bool:
    """Whether s can move within its bounds while sum s_i x_i and sum s_i stay the same."""
    if len(points) < 2:
        return False
    basis = _affine_basis(points)
    rows, rank = basis.shape
    if rank == rows:
        return False
    free = (low < signed) & (signed < high)
    if free.any() and np.linalg.matrix_rank(basis[free], tol=1e-10) < np.count_nonzero(free):
        return True
    # The free rows alone are stuck, so any move takes some row off its bound.
    inwards = np.where(free, 0.0, np.where(signed <= low, 1.0, -1.0))
    bounds = np.column_stack([np.where(inwards > 0, 0, -1), np.where(inwards < 0, 0, 1)])
    move = scipy.optimize.linprog(-inwards, A_eq=basis.T, b_eq=np.zeros(rank), bounds=bounds)
    return bool(move.fun < -1e-6)


def kernel_has_alternative(kernel: Kernel, x: Floats, signed: Floats, low: Floats, high: Floats) -> bool:
    """The same in a kernel's feature space. There, distinct points are always independent under RBF."""
    if len(x) < 2:
        return False
    first, inverse = distinct_rows(x)
    can_rise, can_fall = signed < high, signed > low
    rising, falling = np.bincount(inverse, can_rise), np.bincount(inverse, can_fall)
    if ((rising > 0) & (falling > 0) & (np.bincount(inverse) > 1)).any():
        return True
    if kernel.name == "rbf":
        return False
    factor, order, rank, _ = scipy.linalg.lapack.dpstrf(gram(kernel, x[first], x[first]), lower=True)
    if rank == len(first):
        return False
    return has_alternative(np.tril(factor)[np.argsort(order), :rank][inverse], signed, low, high)
