"""The kernel SVM on many rows: solve for a block of alphas at a time, so no rows x rows matrix exists."""

from itertools import count

import numpy as np

from .. import progress
from ..inputs import Floats, Ints
from .kernel_program import KernelProgram
from .kernels import Kernel, gram, weighted_sum
from .limits import Deadline
from .newton import minimise
from .program import EPSILON, Iterate, centred

NEW_ROWS = 300
FEW_FREE = 300  # this many free rows join every block
MAX_FREE = 3000  # and this many do, once the error is down to COARSE or every row has had three turns
COARSE = 0.03


def solve_dense(program: KernelProgram, start: Iterate, deadline: Deadline, rough: bool = False) -> Iterate:
    """The optimum of a program whose kernel matrix is at hand."""
    c, unit = float((program.high - program.low).min()), program.typical_length**2
    reach = min(c, 10 * np.abs(start.signed).max() or 100 / unit)
    error = float(np.clip(program.violation(start).max(), 1e-4, 1))
    return minimise(program, start, 10 * max(reach, 1 / unit) / error, deadline, rough)


def solve_in_blocks(
    kernel: Kernel, x: Floats, signs: Floats, low: Floats, high: Floats, signed: Floats, deadline: Deadline
) -> Iterate:
    """The optimum from a feasible `signed`, or the point at which blocks stop helping."""
    support = np.flatnonzero(signed)
    residual = signs - weighted_sum(kernel, x, x[support], signed[support])
    signed, bias, rng, done = signed.copy(), 0.0, np.random.default_rng(0), 0.0
    whole = False
    for blocks in count():
        # Positive where a row's s should rise, or fall.
        rise, fall = np.where(signed < high, residual, -np.inf), np.where(signed > low, -residual, -np.inf)
        free = np.flatnonzero((low < signed) & (signed < high))
        # With too many free rows for one block, convergence is gradual and must stop sooner.
        tolerance = (1e-9 if len(free) <= MAX_FREE else 2e-7) + 8 * EPSILON * np.abs(signed).sum()
        error = rise.max() + fall.max()
        if error <= tolerance:
            break
        progress.report(done := max(done, 1 - float(np.mean(np.maximum(rise, fall) > tolerance))))
        late = whole or error < COARSE or blocks * NEW_ROWS > 3 * len(x)
        if len(free) > (MAX_FREE if late else FEW_FREE):
            core = _around_the_worst(kernel, x, free, np.maximum(rise, fall))
        else:
            core, whole = free, len(free) > FEW_FREE
        block = _with_violators(core, rise, fall, tolerance / 2, rng)
        before, rough = signed[block], error > 10 * COARSE
        matrix = gram(kernel, x[block], x[block])
        target, total = residual[block] + matrix @ before, before.sum() - signed.sum()
        program = KernelProgram(matrix, target, low[block], high[block], total)
        point = solve_dense(program, program.at(before, 0.0), deadline, rough)
        stuck = not rough and program.violation(point).max() > 1e-4
        del matrix, program  # before the next one is built
        signed[block], bias = point.signed, bias + point.bias
        moved = signed[block] != before
        residual -= weighted_sum(kernel, x, x[block[moved]], (signed[block] - before)[moved]) + point.bias
        if stuck or not moved.any():
            break
    return centred(Iterate(signed, signed, bias, residual), low, high)


def _around_the_worst(kernel: Kernel, x: Floats, free: Ints, violation: Floats) -> Ints:
    """The free rows that interact most with the worst violator."""
    closeness = gram(kernel, x[free], x[[violation.argmax()]])[:, 0]
    return free[np.argpartition(-closeness, FEW_FREE)[:FEW_FREE]]


def _with_violators(
    core: Ints, rise: Floats, fall: Floats, tolerance: float, rng: np.random.Generator
) -> Ints:
    """Add violators from both sides; if those are few, the rows nearest to violating.

    They are drawn at random: the worst ones are a biased sample, and fitting them makes f zigzag.
    """
    parts = [core]
    for urge in (rise, fall):
        priority = np.where(urge > tolerance, 1 + rng.random(len(urge)), urge)
        priority[core] = -np.inf
        parts += [np.argpartition(-priority, NEW_ROWS // 2)[: NEW_ROWS // 2], np.array([urge.argmax()])]
    return np.unique(np.concatenate(parts))
