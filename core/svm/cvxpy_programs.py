"""The primal and the dual of the linear SVM as cvxpy programs, each solved by Clarabel.

Both are written in units that make their solutions about 1, so the data's own scale cannot matter.
cvxpy is imported on first use, because that takes most of a second.
"""

from typing import Any

import numpy as np

from ..errors import SolveError
from .limits import Deadline
from .linear_program import LinearProgram
from .program import Iterate


def primal(program: LinearProgram, size: float, deadline: Deadline) -> Iterate:
    """min 1/2 |w|^2 + sum C_i xi_i, subject to y_i (w'x_i + b) >= 1 - xi_i and xi >= 0.

    `size` is about the largest alpha. The objective is divided by it.
    """
    import cvxpy as cp

    units = _units(program, size)
    v, b = cp.Variable(len(units)), cp.Variable()  # w = units * v
    margins = (program.target[:, None] * program.points * units) @ v + program.target * b
    objective = cp.sum_squares(cp.multiply(units / np.sqrt(size), v)) / 2
    if np.isfinite(program.upper[0]):
        slack = cp.Variable(len(program.target), nonneg=True)
        margins, objective = margins + slack, objective + _bounds(program, size) @ slack
    constraint = margins >= 1
    _solve(cp.Problem(cp.Minimize(objective), [constraint]), deadline)
    return program.at(program.target * constraint.dual_value * size, units * v.value, np.asarray(b.value).item())


def dual(program: LinearProgram, size: float, deadline: Deadline) -> Iterate:
    """max sum alpha - 1/2 |sum alpha_i y_i x_i|^2, subject to 0 <= alpha_i <= C_i and sum alpha_i y_i = 0.

    Naming the sum w avoids a rows x rows matrix. b is the multiplier of the last constraint.
    """
    import cvxpy as cp

    units = _units(program, size)
    a, v = cp.Variable(len(program.target), nonneg=True), cp.Variable(len(units))  # alpha = size * a
    balance = program.target @ a == 0
    weights = units**2 / size
    constraints = [balance, (program.target * (program.points * units).T) @ a == cp.multiply(weights, v)]
    if np.isfinite(program.upper[0]):
        constraints.append(a <= _bounds(program, size))
    objective = cp.sum(a) - cp.sum_squares(cp.multiply(np.sqrt(weights), v)) / 2
    _solve(cp.Problem(cp.Maximize(objective), constraints), deadline)
    return program.at(program.target * np.asarray(a.value) * size, units * v.value, float(balance.dual_value))


def _units(program: LinearProgram, size: float) -> Any:
    """A unit for each weight, at which neither its cost nor its effect on a margin is above 1."""
    return 1 / np.maximum(program.magnitudes.max(axis=0), size**-0.5)


def _bounds(program: LinearProgram, size: float) -> Any:
    """C_i in units of `size`. A bound far above every alpha does nothing but spoil the scaling."""
    return program.upper / max(size, program.upper[0] / 1000)


def _solve(problem: Any, deadline: Deadline) -> None:
    import cvxpy as cp

    # These are the steps of Problem.solve, less its warning about accuracy: the KKT check judges that.
    options = {
        "time_limit": deadline.remaining(),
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
