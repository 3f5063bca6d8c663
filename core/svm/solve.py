"""The two-class SVM by cvxpy: scale the rows, solve the program, sharpen its answer, and check it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .. import progress
from ..errors import SolveError
from ..inputs import Floats
from . import fast, programs
from .feature_space import FeatureSpace
from .kernels import Kernel
from .limits import CVXPY_RANGE, TwoClasses, check_setting, small_enough_for_cvxpy, time_limit, two_classes
from .model import DualSolution, Solution
from .problem import Estimate, LinearProblem

Program = Callable[[Floats, Floats, float | None], tuple[Floats, float, Floats]]


def solve_primal(x: ArrayLike, y: ArrayLike, c: float | None = None) -> Solution:
    """w and b from the primal program. `c=None` is the hard margin."""
    rows = two_classes(x, y)
    found = _solve(programs.primal, rows, c, None)
    xi = np.maximum(1 - rows.y * found.function.values(rows.x), 0)
    objective = found.margin**-2 / 2 + (c or 0) * float(xi.sum())
    return Solution(
        found.function, rows.classes, rows.columns, c, objective, found.margin, found.resolution, found.solver
    )


def solve_dual(
    x: ArrayLike, y: ArrayLike, c: float | None = None, kernel: Kernel | None = None
) -> DualSolution:
    """alpha, and with it w and b, from the dual program. `c=None` is the hard margin."""
    return _solve(programs.dual, two_classes(x, y), c, kernel)


@time_limit()
def _solve(program: Program, rows: TwoClasses, c: float | None, kernel: Kernel | None) -> DualSolution:
    """The checked solution: cvxpy's, unless the problem is too large or too ill-conditioned for it."""
    count, features = rows.x.shape
    check_setting(count, c, kernel)
    fast_solver = fast.Solver(rows, kernel)
    if not small_enough_for_cvxpy(count, features, kernel):
        return fast_solver.solve(c)
    space = FeatureSpace(rows, kernel)
    problem = LinearProblem(space.points, rows.y, np.full(count, c or np.inf))
    spread = float(problem.lengths.max())
    if c is None:
        space.require_separable(np.arange(count))
    elif c * spread**2 < 1 / CVXPY_RANGE:  # w adds too little to the objective for cvxpy to see
        return fast_solver.solve(c)
    try:
        estimate = _solve_scaled(program, problem, c)
        return space.solution(problem, _sharpen(problem, estimate), c, "cvxpy")
    except SolveError:
        # A failure stands, unless the problem needs more digits than cvxpy can be expected to give.
        other = fast_solver.solve(c)
        nearly_flat = 1000 * spread < other.margin < np.inf
        if nearly_flat or (c or other.alpha.max()) * spread**2 > CVXPY_RANGE:
            return other
        raise


def _solve_scaled(program: Program, problem: LinearProblem, c: float | None) -> Estimate:
    """cvxpy's answer, found at a scale where the largest alpha is about 1, because there it is most accurate.

    The program on x / scale with C scale^2 has the solution w scale, b and alpha scale^2.
    """
    scale = c**-0.5 if c else float(np.median(problem.lengths) or problem.typical_length)
    scaled_c = 1.0 if c else None
    for _ in range(4):
        progress.report(0)
        w, b, alpha = program(problem.x / scale, problem.y, scaled_c)
        estimate, largest = problem.at(problem.y * alpha / scale**2, w / scale, b), alpha.max()
        if largest <= 0 or 0.01 < largest < 100:
            break
        # If there is a C, no alpha comes near it, so the optimum is that of the hard margin.
        scale, scaled_c = scale / largest**0.5, None
    return estimate


def _sharpen(problem: LinearProblem, estimate: Estimate) -> Estimate:
    """cvxpy leaves every alpha a little off its bounds. Put them there, and solve for the free rows' alphas.

    That may only change the last digits: otherwise cvxpy's answer stands as it is, for the KKT check.
    """
    signed, _, _, residual = estimate
    largest = np.abs(signed).max()
    # Either a row's alpha is on a bound or its residual is 0: whichever is nearer to being true.
    nearest = problem.clip(signed + 100 * largest * residual / max(problem.range_of_f(estimate), 1e-6))
    free = problem.is_free(nearest)
    on_bounds = estimate._replace(signed=np.where(free, signed, nearest))
    exact = problem.solve_free_rows(on_bounds, np.flatnonzero(free))
    same_f = np.allclose(exact.residual, residual, rtol=1e-3, atol=1e-3)
    if same_f and np.abs(exact.signed - signed).max() <= 1e-3 * largest:
        return exact
    return estimate._replace(signed=problem.clip(np.where(np.abs(residual) > 1e-7, nearest, signed)))
