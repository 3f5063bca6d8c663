"""The primal and the dual of the linear SVM as cvxpy programs, each solved by Clarabel.

Both are written in units that make their solutions about 1, so the data's own scale cannot matter.
cvxpy is imported on first use, because that takes most of a second.
"""

from typing import Any

import numpy as np

from ..errors import SolveError
from ..inputs import Floats
from .limits import Deadline
from .linear_program import LinearProgram
from .program import Iterate


def primal(program: LinearProgram, size: float, deadline: Deadline) -> Iterate:
    """min 1/2 |w|^2 + sum C_i xi_i, subject to y_i (w'x_i + b) >= 1 - xi_i and xi >= 0.

    `size` is about the largest alpha. The objective is divided by it.
    """
    import cvxpy as cp

    units, shrink, rows = _scaled(program, size)
    v, b = cp.Variable(len(units)), cp.Variable()  # w = units * v
    margins = rows @ v + (program.target * shrink) * b
    objective = cp.sum_squares(cp.multiply(units / np.sqrt(2 * size), v))
    if np.isfinite(program.upper[0]):
        slack = cp.Variable(len(rows), nonneg=True)
        margins, objective = margins + slack, objective + _bounds(program, size, shrink) @ slack
    constraint = margins >= shrink
    _solve(cp.Problem(cp.Minimize(objective), [constraint]), deadline)
    alpha = size * shrink * constraint.dual_value
    return program.at(program.target * alpha, units * np.asarray(v.value), np.asarray(b.value).item())


def dual(program: LinearProgram, size: float, deadline: Deadline) -> Iterate:
    """max sum alpha - 1/2 |sum alpha_i y_i x_i|^2, subject to 0 <= alpha_i <= C_i and sum alpha_i y_i = 0.

    Naming the sum avoids a rows x rows matrix. The multipliers of the two equations are w and b.
    """
    import cvxpy as cp

    units, shrink, rows = _scaled(program, size)
    a, v = cp.Variable(len(rows)), cp.Variable(len(units))  # alpha = size * shrink * a; w = sqrt(2 size) v
    named = rows.T @ a == cp.multiply(units * np.sqrt(2 / size), v)
    balanced = (program.target * shrink) @ a == 0
    constraints = [named, balanced, a >= 0]
    if np.isfinite(program.upper[0]):
        constraints.append(a <= _bounds(program, size, shrink))
    _solve(cp.Problem(cp.Minimize(cp.sum_squares(v) + (-shrink) @ a), constraints), deadline)
    alpha = size * shrink * np.asarray(a.value)
    return program.at(program.target * alpha, -units * named.dual_value, float(balanced.dual_value))


def _scaled(program: LinearProgram, size: float) -> tuple[Floats, Floats, Floats]:
    """A unit for each weight, a factor that shrinks each far row, and y_i x_i in those terms.

    At its unit, neither a weight's cost nor its effect on an ordinary row's margin is above 1.
    """
    far = 30 * program.typical_length
    ordinary = program.magnitudes * (far / np.maximum(program.lengths, far))[:, None]
    units = 1 / np.maximum(ordinary.max(axis=0), size**-0.5)
    shrink = 1 / np.maximum((program.magnitudes * units).max(axis=1), 1)
    return units, shrink, (program.target * shrink)[:, None] * program.points * units


def _bounds(program: LinearProgram, size: float, shrink: Floats) -> Floats:
    """C_i in the units of the scaled alphas. A bound far above them does nothing but spoil the scaling."""
    return np.minimum(program.upper / (size * shrink), 1000 * program.upper / program.upper[0])


def _solve(problem: Any, deadline: Deadline) -> None:
    import cvxpy as cp

    # These are the steps of Problem.solve, less its warning about accuracy: the KKT check judges that.
    options = {
        "tol_gap_abs": 1e-10,
        "tol_gap_rel": 1e-10,
        "tol_feas": 1e-10,
    }
    data, chain, inverse = problem.get_problem_data(cp.CLARABEL, solver_opts=options)
    solution = chain.invert(chain.solve_via_data(problem, data, solver_opts=options), inverse)
    deadline.remaining()
    if solution.status not in cp.settings.SOLUTION_PRESENT:
        raise SolveError(
            f"cvxpy found no solution (its status is {solution.status}). "
            "Standardise the features, or use a soft margin with a smaller C."
        )
    problem.unpack(solution)
