"""The SVM through kernel values. Many rows are solved a block at a time, with no rows x rows matrix."""

from itertools import count

import numpy as np

from ... import progress
from ...duplicates import distinct_rows
from ...floats import EPSILON
from ...inputs import Floats, Ints
from ..certificate import checked_solution
from ..kernels import Kernel, gram, weighted_sum
from ..limits import Deadline, TwoClasses, check_kernel_values
from ..model import DualSolution, kernel_sum
from ..problem import Estimate, bounds
from ..separability import require_one_label_per_point
from ..ties import with_final_b, with_middle_b
from .newton import NAME, minimise
from .steps import OverKernel

DENSE_ROWS = 1500
NEW_ROWS = 300
FEW_FREE = 300  # this many free rows join every block
MAX_FREE = 3000  # and this many do, once the error is down to COARSE or every row has had three turns
COARSE = 0.03


class KernelSolver:
    """Equal rows with equal labels enter once, and share their alpha."""

    def __init__(self, rows: TwoClasses, kernel: Kernel, deadline: Deadline) -> None:
        check_kernel_values(kernel, rows.x)
        self.rows, self.kernel, self.deadline = rows, kernel, deadline
        self.first, self.inverse = distinct_rows(np.column_stack([rows.x, rows.y]))
        self.x, self.y, self.copies = rows.x[self.first], rows.y[self.first], np.bincount(self.inverse)
        # Many features make the kernel costly and most rows free, and then blocks gain less.
        dense = len(self.x) <= DENSE_ROWS * (2 if self.x.shape[1] > 10 else 1)
        self.matrix = gram(kernel, self.x, self.x) if dense else None

    def solve(self, c: float | None, last: DualSolution | None) -> DualSolution:
        """The solution, starting from the `last` one, of whatever kernel."""
        if c is None:
            require_one_label_per_point(self.rows, linear=False)
        upper = self.copies * np.float64(c or np.inf)
        low, high = bounds(self.y, upper)
        signed, b = np.zeros(len(self.x)), 0.0
        if c and last and last.c:
            # Rows at the last C move to this one. Blocks need sum(s) to stay 0, so there all alphas do.
            scaled = (last.alpha == last.c) | (c < last.c) | (self.matrix is None)
            alpha = np.where(scaled, last.alpha / last.c * c, last.alpha)
            signed, b = self.y * self.copies * alpha[self.first], last.b
        if self.matrix is None:
            signed, _, b, _ = self._in_blocks(signed, low, high)
        else:
            problem = OverKernel(self.matrix, self.y, low, high)
            signed, _, b, _ = with_final_b(problem, self._minimise(problem, problem.at(signed, b), False))
        signed = np.where(np.abs(signed) == upper, self.y * (c or 0), signed / self.copies)[self.inverse]
        return checked_solution(self.rows, kernel_sum(self.kernel, self.rows.x, signed, b), signed, c, NAME)

    def _minimise(self, problem: OverKernel, start: Estimate, rough: bool) -> Estimate:
        """Newton's method, with a first sigma that is the larger the better the start is."""
        c, typical_square = float((problem.high - problem.low).min()), problem.typical_length**2
        alpha = max(min(c, 10 * np.abs(start.signed).max() or 100 / typical_square), 1 / typical_square)
        error = float(np.clip(problem.violation(start).max(), 1e-4, 1))
        return minimise(problem, start, 10 * alpha / error, self.deadline, rough)

    def _in_blocks(self, signed: Floats, low: Floats, high: Floats) -> Estimate:
        """The optimum from a feasible `signed`, or the estimate at which blocks stop helping."""
        kernel, x, support = self.kernel, self.x, np.flatnonzero(signed)
        residual = self.y - weighted_sum(kernel, x, x[support], signed[support])
        b, rng, done, all_free_rows = 0.0, np.random.default_rng(0), 0.0, False
        for blocks in count():
            # Positive where a row's s should rise, or fall.
            rise, fall = (
                np.where(signed < high, residual, -np.inf),
                np.where(signed > low, -residual, -np.inf),
            )
            free, violation = np.flatnonzero((low < signed) & (signed < high)), np.maximum(rise, fall)
            # With too many free rows for one block, convergence is gradual and must stop sooner.
            tolerance = (1e-9 if len(free) <= MAX_FREE else 2e-7) + 8 * EPSILON * np.abs(signed).sum()
            error = rise.max() + fall.max()
            if error <= tolerance:
                break
            progress.report(done := max(done, 1 - float(np.mean(violation > tolerance))))
            late = all_free_rows or error < COARSE or blocks * NEW_ROWS > 3 * len(x)
            if len(free) > (MAX_FREE if late else FEW_FREE):  # take those most like the worst violator
                similarity = gram(kernel, x[free], x[[violation.argmax()]])[:, 0]
                free = free[np.argpartition(-similarity, FEW_FREE)[:FEW_FREE]]
            else:
                all_free_rows = len(free) > FEW_FREE
            block = _with_violators(free, rise, fall, tolerance / 2, rng)
            before, rough = signed[block], error > 10 * COARSE
            matrix = gram(kernel, x[block], x[block])
            y, total = residual[block] + matrix @ before, before.sum() - signed.sum()
            problem = OverKernel(matrix, y, low[block], high[block], total)
            optimum = self._minimise(problem, problem.at(before, 0.0), rough)
            stuck = not rough and problem.violation(optimum).max() > 1e-4
            del matrix, problem  # before the next one is built
            signed[block], b = optimum.signed, b + optimum.b
            moved = signed[block] != before
            residual -= weighted_sum(kernel, x, x[block[moved]], (signed[block] - before)[moved]) + optimum.b
            if stuck or not moved.any():
                break
        for bound in (low, high):  # a row that only rounding keeps free would fix b at one end of its range
            signed = np.where(np.abs(signed - bound) <= 2 * EPSILON * np.abs(signed).sum(), bound, signed)
        return with_middle_b(Estimate(signed, signed, b, residual), low, high)


def _with_violators(
    rows: Ints, rise: Floats, fall: Floats, tolerance: float, rng: np.random.Generator
) -> Ints:
    """`rows`, plus violators from both sides; if those are few, the rows nearest to violating.

    They are drawn at random: the worst ones are a biased sample, and fitting them makes f oscillate.
    """
    parts = [rows]
    for violation in (rise, fall):
        priority = np.where(violation > tolerance, 1 + rng.random(len(violation)), violation)
        priority[rows] = -np.inf
        parts += [np.argpartition(-priority, NEW_ROWS // 2)[: NEW_ROWS // 2], np.array([violation.argmax()])]
    return np.unique(np.concatenate(parts))
