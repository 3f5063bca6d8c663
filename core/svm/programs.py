"""The primal and the dual as cvxpy programs. Each returns w, b and alpha.

x is (rows, features), y holds -1 and +1, and `c=None` asks for the hard margin.
cvxpy is imported on first use, because that takes most of a second.
"""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from ..errors import SolveError
from ..inputs import Floats

# Clarabel is asked for more digits than it can always give. The KKT check judges what it does give.
warnings.filterwarnings("ignore", "Solution may be inaccurate", module=__name__)
ACCURACY = {"tol_gap_abs": 1e-15, "tol_gap_rel": 1e-15, "static_regularization_constant": 1e-10}
# Separability is settled beforehand, and Clarabel would take a thin margin for none.
KNOWN_FEASIBLE = {"tol_infeas_abs": 0.0, "tol_infeas_rel": 0.0}


def primal(x: Floats, y: Floats, c: float | None) -> tuple[Floats, float, Floats]:
    """min 1/2 |w|^2 + C sum xi, subject to y_i (w'x_i + b) >= 1 - xi_i and xi >= 0."""
    import cvxpy as cp

    w, b = cp.Variable(x.shape[1]), cp.Variable()
    if c is None:
        objective = cp.sum_squares(w) / 2
        margins = cp.multiply(y, x @ w + b) >= 1
    else:
        xi = cp.Variable(len(y), nonneg=True)
        objective = cp.sum_squares(w) / 2 + c * cp.sum(xi)
        margins = cp.multiply(y, x @ w + b) >= 1 - xi
    _solve(cp.Problem(cp.Minimize(objective), [margins]))
    return np.asarray(w.value), np.asarray(b.value).item(), margins.dual_value  # the multipliers are alpha


def dual(x: Floats, y: Floats, c: float | None) -> tuple[Floats, float, Floats]:
    """max sum alpha - 1/2 sum_ij alpha_i alpha_j y_i y_j <x_i, x_j>; 0 <= alpha <= C and sum alpha y = 0."""
    import cvxpy as cp

    alpha, w = cp.Variable(len(y)), cp.Variable(x.shape[1])
    objective = cp.sum(alpha) - cp.sum_squares(w) / 2  # the double sum is |w|^2 for w = sum alpha_i y_i x_i
    balance = alpha @ y == 0
    constraints = [w == cp.multiply(alpha, y) @ x, balance, alpha >= 0]
    if c is not None:
        constraints.append(alpha <= c)
    _solve(cp.Problem(cp.Maximize(objective), constraints))
    return np.asarray(w.value), float(balance.dual_value), np.asarray(alpha.value)  # the multiplier is b


def _solve(problem: Any) -> None:
    import cvxpy as cp

    with suppress(cp.SolverError):
        problem.solve(cp.CLARABEL, accept_unknown=True, max_threads=1, **ACCURACY, **KNOWN_FEASIBLE)
    if problem.status not in cp.settings.SOLUTION_PRESENT:
        raise SolveError(
            "cvxpy found no solution. Standardise the features, or use a soft margin with a smaller C."
        )
