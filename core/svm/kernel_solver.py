"""The SVM through a kernel matrix. Equal rows with equal labels enter once, and share their alpha."""

import numpy as np

from ..inputs import Floats
from .decomposition import solve_dense, solve_in_blocks
from .duplicates import contradiction, distinct_rows
from .functions import expansion
from .kernel_program import KernelProgram
from .kernels import Kernel, gram
from .limits import Deadline, check_spread
from .program import box
from .separability import HullsMeet, not_separable
from .solution import DualSolution
from .task import Task, tidy

DENSE_ROWS = 1500


class KernelSolver:
    """Solves one task for one C after another, each starting from the `last`, of whatever kernel."""

    def __init__(self, task: Task, kernel: Kernel, last: DualSolution | None) -> None:
        self.task, self.kernel = task, kernel
        first, self.inverse = distinct_rows(np.column_stack([task.x, task.signs]))
        self.first = first
        self.x, self.signs, self.counts = task.x[first], task.signs[first], np.bincount(self.inverse)
        if kernel.name == "polynomial":
            longest = self.x[[np.abs(self.x).max(axis=1).argmax()]]
            check_spread(np.sqrt(gram(kernel, longest, longest)))
        # Many features make the kernel dear and most rows free, and then blocks gain less.
        dense = len(first) <= DENSE_ROWS * (2 if task.x.shape[1] > 10 else 1)
        self.matrix = gram(kernel, self.x, self.x) if dense else None
        self.last = last

    def solve(self, c: float | None, deadline: Deadline) -> DualSolution:
        task = self.task
        if c is None and (twins := contradiction(task.x, task.signs)) is not None:
            raise not_separable(task.x, task.signs, task.numbers, HullsMeet(twins, np.ones(2)), False)
        upper = self.counts * np.float64(c or np.inf)
        low, high = box(self.signs, upper)
        signed, bias = self._start(c)
        if self.matrix is None:
            point = solve_in_blocks(self.kernel, self.x, self.signs, low, high, signed, deadline)
        else:
            program = KernelProgram(self.matrix, self.signs, low, high)
            point = tidy(program, solve_dense(program, program.at(signed, bias), deadline))
        shares = np.where(np.abs(point.signed) == upper, self.signs * (c or 0), point.signed / self.counts)
        signed = shares[self.inverse]
        self.last = task.answer(
            expansion(self.kernel, task.x, signed, float(point.bias)), signed, c, self.kernel
        )
        return self.last

    def _start(self, c: float | None) -> tuple[Floats, float]:
        """The last answer, with the rows that were at its C moved to this one."""
        last = self.last
        if last is None or c is None or last.c is None:
            return np.zeros(len(self.x)), 0.0
        # Blocks need the sum of s to stay 0, which only scaling every alpha does.
        scaled = (last.alpha == last.c) | (c < last.c) | (self.matrix is None)
        shares = np.where(scaled, last.alpha / last.c * c, last.alpha)
        return self.signs * self.counts * shares[self.first], last.b
