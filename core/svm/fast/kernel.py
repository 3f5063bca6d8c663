"""The SVM through kernel values: SMO comes near the optimum, and the active-set method ends on it.

Many rows are solved a block at a time, with the others held still, so that no rows x rows matrix is needed.
"""

import numpy as np

from ... import progress
from ...duplicates import distinct_rows
from ...floats import EPSILON
from ...inputs import Floats, Ints
from ..certificate import checked_solution
from ..kernels import Kernel, between_reports, gram, lengths, weighted_sum
from ..limits import TwoClasses, check_kernel_values
from ..model import DualSolution, kernel_sum
from ..problem import HOPELESS_ROUNDING, Estimate, Problem, bounds
from ..separability import require_one_label_per_point
from ..ties import with_final_b, with_middle_b

NAME = "SMO and active sets"
WHOLE_ROWS = 4000  # up to here, one block holds every row
NEW_ROWS = 500
MAX_FREE = 4000  # in one block, whose matrix and factor then take about 250 MB
NEAR = 0.02  # blocks are solved roughly until no two residuals are further out of order than this
# With more free rows than a block holds, every digit costs several passes over all of them.
CROWDED_ERROR = 2e-7
MAX_STALLS = 3


class KernelProblem(Problem):
    def __init__(self, y: Floats, upper: Floats, lengths: Floats) -> None:
        self.y, self.lengths = y, lengths
        self.low, self.high = bounds(y, upper)
        self.typical_length = float(np.sort(lengths)[len(y) // 2]) or 1.0

    def rounding(self, estimate: Estimate) -> Floats:
        return 8 * EPSILON * (1 + abs(estimate.b) + self.lengths * (self.lengths @ np.abs(estimate.signed)))


class KernelSolver:
    """Solves for one C after another, each from the last answer. Equal rows with equal labels enter once."""

    def __init__(self, rows: TwoClasses, kernel: Kernel) -> None:
        check_kernel_values(kernel, rows.x)
        self.rows, self.kernel = rows, kernel
        self.first, self.inverse = distinct_rows(np.column_stack([rows.x, rows.y]))
        self.x, self.y, self.copies = rows.x[self.first], rows.y[self.first], np.bincount(self.inverse)
        self.matrix = gram(kernel, self.x, self.x) if len(self.x) <= WHOLE_ROWS else None
        self.last: DualSolution | None = None

    def solve(self, c: float | None) -> DualSolution:
        if c is None:
            require_one_label_per_point(self.rows, linear=False)
        upper = self.copies * np.float64(c or np.inf)
        problem = KernelProblem(self.y, upper, lengths(self.kernel, self.x))
        signed, _, b, _ = optimum = with_final_b(problem, self._optimum(problem, self._start(c)))
        # K s gives f quickly, but its rounding is not that of `decision_function`.
        is_precise = problem.rounding(optimum).max() < 1e-8
        values = (self._times(signed) + b)[self.inverse] if is_precise else None
        signed = np.where(np.abs(signed) == upper, self.y * (c or 0), signed / self.copies)[self.inverse]
        f = kernel_sum(self.kernel, self.rows.x, signed, b)
        self.last = checked_solution(self.rows, f, signed, c, NAME, values)
        return self.last

    def _start(self, c: float | None) -> Floats:
        """The last s, scaled with C if any alpha was at the last C or is over this one."""
        if self.last is None:
            return np.zeros(len(self.x))
        alpha = self.last.alpha[self.first]
        largest = alpha.max()
        if c and (largest > c or largest == self.last.c):
            alpha = alpha / largest * c
        return self.y * self.copies * alpha

    def _times(self, signed: Floats) -> Floats:
        """K s."""
        from .active_set import add_product

        support, product = np.flatnonzero(signed), np.zeros(len(signed))
        if self.matrix is not None:
            add_product(self.matrix, signed, product)
            return product
        for part in between_reports(len(support), self.x):
            product += weighted_sum(self.kernel, self.x, self.x[support[part]], signed[support[part]])
        return product

    def _optimum(self, problem: KernelProblem, signed: Floats) -> Estimate:
        """The optimum from a feasible start, or where rounding ends progress; the KKT check decides."""
        current = Estimate(signed, signed, 0.0, self.y - self._times(signed))
        blocks = stalls = 0
        while True:
            current = with_middle_b(current, problem.low, problem.high)
            error = 2 * problem.violation(current).max()  # how far two residuals are out of order
            tolerance = problem.tolerance(current).min() if current.signed.any() else 1e-12
            is_crowded = np.count_nonzero(problem.is_free(current.signed)) > MAX_FREE
            if stalls == MAX_STALLS or not error > (CROWDED_ERROR if is_crowded else 2 * tolerance):
                return current
            block: Ints = np.arange(len(signed))
            matrix, gap = self.matrix, 0.0
            # One block of all rows gives no sign of how far it is.
            progress.report(_fraction_done(problem, current, error) if matrix is None else 0.5)
            if matrix is None:
                block = _block(problem, current, blocks := blocks + 1)
                matrix = gram(self.kernel, self.x[block], self.x[block])
                if is_crowded or error > NEAR * problem.range_of_f(current):
                    gap = error / (30 if is_crowded else 5)
            signed = _solve_block(problem, current, block, matrix, gap, tolerance)
            del matrix  # before the next one is built
            change, last = signed - current.signed, current
            current = Estimate(signed, signed, last.b, last.residual - self._times(change))
            stalls += self.matrix is not None or _is_stalled(problem, last, current)


def _solve_block(
    problem: Problem, start: Estimate, block: Ints, matrix: Floats, gap: float, tolerance: float
) -> Floats:
    """s with the `block` rows at their optimum, or with no two residuals over `gap` out of order."""
    from . import active_set, smo

    signed, part = start.signed.copy(), start.signed[block]
    arguments = matrix, start.residual[block], part, problem.low[block], problem.high[block]
    # Where it is cheap, SMO too goes on to the last digit, as the active-set method does.
    finest = tolerance if len(block) > NEW_ROWS else 4 * EPSILON
    if not smo.approach(*arguments, gap or finest):
        active_set.finish(*arguments, max(gap, tolerance) / 2)
    signed[block] = part
    return problem.round_to_bounds(signed)


def _is_stalled(problem: Problem, last: Estimate, current: Estimate) -> bool:
    """Whether rounding explains the dual objective's gain, or is too large for any answer to pass."""
    change, rounding = current.signed - last.signed, problem.rounding(current)
    gain = change @ (current.residual + last.residual) / 2
    return bool(rounding.min() > HOPELESS_ROUNDING or not gain > np.abs(change) @ rounding / 200)


def _block(problem: Problem, estimate: Estimate, seed: int) -> Ints:
    """The free rows (or their worst), plus violators from both sides, or else the rows nearest to violating.

    Violators are drawn at random: the worst ones are a biased sample, and fitting them makes f oscillate.
    """
    signed, _, _, residual = estimate
    random = np.random.default_rng(seed)
    free = np.flatnonzero(problem.is_free(signed))
    if len(free) > MAX_FREE:
        free = free[np.argsort(-np.abs(residual[free] - np.median(residual[free])))[:MAX_FREE]]
    parts, most = [free], min(len(free) // 2, MAX_FREE - len(free)) // 2
    for may_move, slope in ((signed < problem.high, residual), (signed > problem.low, -residual)):
        violation = np.where(may_move, slope, -np.inf)
        priority = np.where(violation > 0, 1 + random.random(len(signed)), violation)
        priority[free] = -np.inf
        count = max(NEW_ROWS // 2, min(int(np.count_nonzero(priority > 0)), most))
        parts += [np.argpartition(-priority, count)[:count], np.array([violation.argmax()])]
    return np.unique(np.concatenate(parts))


def _fraction_done(problem: Problem, estimate: Estimate, error: float) -> float:
    """Most of the work goes into finding the rows that belong on a bound, and the rest into the digits."""
    misplaced = (problem.violation(estimate) > 0) & ~problem.is_free(estimate.signed)
    digits = min(max(-np.log10(error), 0), 3)
    return float(0.6 * (1 - misplaced.mean()) ** 3 + 0.1 * digits)
