"""The kernel SVM on many rows: solve for a block of alphas at a time, so no rows x rows matrix exists."""

import numpy as np

from .. import progress
from ..inputs import Floats, Ints
from .kernel_program import KernelProgram
from .kernels import Kernel, gram, weighted_sum
from .limits import Deadline
from .newton import minimise
from .program import EPSILON, Iterate

NEW_ROWS = 600
MAX_BLOCK = 2500


def solve_dense(program: KernelProgram, start: Iterate, deadline: Deadline) -> Iterate:
    """The optimum of a program whose kernel matrix is at hand."""
    c, unit = float((program.high - program.low).min()), program.typical_length**2
    reach = min(c, 10 * np.abs(start.signed).max() or 100 / unit)
    return minimise(program, start, 10 * max(reach, 1 / unit), deadline)


def solve_in_blocks(
    kernel: Kernel, x: Floats, signs: Floats, low: Floats, high: Floats, signed: Floats, deadline: Deadline
) -> Iterate:
    """The optimum from a feasible `signed`. Each block holds the free rows and the worst violators."""
    support = np.flatnonzero(signed)
    unexplained = signs - weighted_sum(kernel, x, x[support], signed[support])
    signed, bias = signed.copy(), 0.0
    while True:
        rising = np.where(signed < high, unexplained, -np.inf)
        falling = np.where(signed > low, unexplained, np.inf)
        error = rising.max() - falling.min()
        tolerance = 1e-8 + 32 * EPSILON * np.abs(signed).sum()
        if error <= tolerance:
            return Iterate(signed, signed, bias, unexplained - bias)
        progress.report(float(np.log(error / 2) / np.log(1e-8)))
        block = _choose_block(rising, falling)
        matrix, before = gram(kernel, x[block], x[block]), signed[block]
        program = KernelProgram(
            matrix, unexplained[block] + matrix @ before, low[block], high[block], before.sum()
        )
        point = solve_dense(program, program.at(before, bias), deadline)
        signed[block], bias = program.clip(point.signed), point.bias
        moved = signed[block] != before
        unexplained -= weighted_sum(kernel, x, x[block[moved]], (signed[block] - before)[moved])


def _choose_block(rising: Floats, falling: Floats) -> Ints:
    free = np.flatnonzero(np.isfinite(rising) & np.isfinite(falling))
    half = NEW_ROWS // 2
    if len(free) > MAX_BLOCK - NEW_ROWS:
        free, half = free[:0], MAX_BLOCK // 4
    rising, falling = rising.copy(), falling.copy()
    rising[free], falling[free] = -np.inf, np.inf
    worst = [np.argpartition(-rising, half)[:half], np.argpartition(falling, half)[:half]]
    return np.unique(np.concatenate([free, *worst]))
