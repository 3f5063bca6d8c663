"""The solver for sweeps and large data. It finds the same optimum as cvxpy, and faces the same checks."""

from ...errors import SolveError, TimeLimitError
from ..kernels import Kernel, written_out_width
from ..limits import Deadline, TwoClasses
from ..model import DualSolution
from .kernel import KernelSolver
from .linear import LinearSolver


class Solver:
    """Solves the same rows for one setting after another, each starting from the last answer."""

    def __init__(self, rows: TwoClasses, deadline: Deadline) -> None:
        self.rows, self.deadline = rows, deadline
        self.solver: LinearSolver | KernelSolver | None = None
        self.last: DualSolution | None = None

    def solve(self, c: float | None, kernel: Kernel | None) -> DualSolution:
        self.deadline.check()
        if self.solver is None or self.solver.kernel != kernel:
            if kernel is None or written_out_width(kernel, self.rows.x.shape[1]):
                self.solver = LinearSolver(self.rows, kernel, self.deadline)
            else:
                self.solver = KernelSolver(self.rows, kernel, self.deadline)
        try:
            self.last = self.solver.solve(c, self.last)
        except SolveError as error:
            if self.last is None or isinstance(error, TimeLimitError):
                raise
            self.solver = self.last = None  # a start from a distant setting can be worse than none
            return self.solve(c, kernel)
        return self.last
