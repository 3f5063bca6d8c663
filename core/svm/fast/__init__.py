"""The solvers for sweeps and large data. They find the same optimum as cvxpy, and face the same checks."""

from ...errors import SolveError, TimeLimitError
from ..kernels import Kernel, written_out_width
from ..limits import TwoClasses
from ..model import DualSolution
from .kernel import KernelSolver
from .linear import LinearSolver


class Solver:
    """Solves the same rows and kernel for one C after another, each starting from the last answer."""

    def __init__(self, rows: TwoClasses, kernel: Kernel | None) -> None:
        self.rows, self.kernel = rows, kernel
        self.solver: LinearSolver | KernelSolver | None = None

    def solve(self, c: float | None) -> DualSolution:
        rows, kernel = self.rows, self.kernel
        if self.solver is None:
            if kernel is None or written_out_width(kernel, rows.x.shape[1]):
                self.solver = LinearSolver(rows, kernel)
            else:
                self.solver = KernelSolver(rows, kernel)
        try:
            return self.solver.solve(c)
        except SolveError as error:
            if self.solver.last is None or isinstance(error, TimeLimitError):
                raise
            self.solver.last = None  # a start from a distant C can be worse than none
            return self.solver.solve(c)
