"""The two-class SVM: its primal and its dual."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SolveError, TimeLimitError
from . import cvxpy_programs
from .kernel_solver import KernelSolver
from .kernels import Kernel, is_linear, monomial_count
from .limits import Deadline, check_setting
from .linear_program import LinearProgram
from .newton import polish
from .plane_solver import PlaneSolver
from .program import Iterate
from .solution import DualSolution, Solution
from .task import Task, two_classes
from .working_set import Reduction, nearest_rows

MAX_MONOMIALS = 300
ALL_ROWS = 100  # up to here cvxpy gets every row
NEAR_ROWS = 40  # beyond, those on the margin and this many of the nearest


def solve_primal(x: ArrayLike, y: ArrayLike, c: float | None = None) -> Solution:
    """min 1/2 |w|^2 + C sum xi, subject to y_i (w'x_i + b) >= 1 - xi_i; `c=None` allows no slack."""
    task = two_classes(x, y)
    check_setting(len(task.x), c, None)
    found = _by_cvxpy(cvxpy_programs.primal, PlaneSolver(task, None), c)
    hinge = np.maximum(1 - task.signs * found.function.values(task.x), 0)
    objective = found.margin**-2 / 2 + (c or 0) * float(hinge.sum())
    return Solution(found.function, found.classes, c, objective, found.margin, found.resolution)


def solve_dual(
    x: ArrayLike, y: ArrayLike, c: float | None = None, kernel: Kernel | None = None
) -> DualSolution:
    """max sum alpha - 1/2 sum_ij alpha_i alpha_j y_i y_j k(x_i, x_j); 0 <= alpha <= C, sum alpha y = 0."""
    task = two_classes(x, y)
    check_setting(len(task.x), c, kernel)
    if is_linear(kernel):
        return _by_cvxpy(cvxpy_programs.dual, PlaneSolver(task, kernel), c)
    return Series(task, Deadline()).solve(c, kernel)


class Series:
    """Solves one task for one setting after another, each starting from the last answer."""

    def __init__(self, task: Task, deadline: Deadline) -> None:
        self.task, self.deadline = task, deadline
        self.solver: PlaneSolver | KernelSolver | None = None
        self.last: DualSolution | None = None

    def solve(self, c: float | None, kernel: Kernel | None) -> DualSolution:
        self.deadline.remaining()
        if self.solver is None or self.solver.kernel != kernel:
            self.solver = self._solver_for(kernel)
        try:
            self.last = self.solver.solve(c, self.deadline)
        except SolveError as error:
            if self.last is None or isinstance(error, TimeLimitError):
                raise
            self.solver = self.last = None  # a start from a distant setting can be worse than none
            return self.solve(c, kernel)
        return self.last

    def _solver_for(self, kernel: Kernel | None) -> PlaneSolver | KernelSolver:
        """A polynomial kernel with few monomials is both faster and more accurate written out."""
        if kernel is None or is_linear(kernel):
            return PlaneSolver(self.task, kernel)
        if kernel.name == "polynomial" and monomial_count(kernel, self.task.x.shape[1]) <= MAX_MONOMIALS:
            return PlaneSolver(self.task, kernel)
        return KernelSolver(self.task, kernel, self.last)


def _by_cvxpy(
    run: Callable[[LinearProgram, float, Deadline], Iterate], solver: PlaneSolver, c: float | None
) -> DualSolution:
    """The fast solver only chooses the rows and the units; cvxpy solves the program from nothing."""
    deadline = Deadline()
    program, scout = solver.optimum(c, deadline)
    distance = np.abs(scout.residual)
    kept = program.is_free(scout.signed) | (distance <= 1e-6)
    kept |= nearest_rows(program, distance, NEAR_ROWS) | (len(kept) <= ALL_ROWS)
    reduction = Reduction(program, kept, scout.signed != 0)
    size = float(np.abs(scout.signed).max()) or 1 / program.typical_length**2
    point = polish(reduction.program, run(reduction.program, size, deadline), size, deadline)
    return solver.answer(program, reduction.extend(point), c)
