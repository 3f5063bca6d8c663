"""The active-set method, which ends on the exact optimum even where the kernel is nearly singular.

One linear system gives the best s for the free rows. Move towards it, and bind any row that meets a bound
on the way. On arrival, free the rows that most violate the conditions. The system's Cholesky factor R, with
R'R = K on the rows `free[:count]`, is updated as they come and go.
"""

import numpy as np

from ... import progress
from ...compiled import WORK_PER_CALL, compiled
from ...floats import EPSILON
from ...inputs import Floats, Ints
from ..problem import HOPELESS_ROUNDING

BATCH = 16  # this many rows join the factor in one pass over it


def finish(
    matrix: Floats, residual: Floats, signed: Floats, low: Floats, high: Floats, tolerance: float
) -> None:
    """Move `signed` in place until no row violates the conditions, or until only rounding moves it."""
    is_free = (low < signed) & (signed < high)
    free, count = np.argsort(~is_free, kind="stable"), max(int(np.count_nonzero(is_free)), 1)
    factor, lengths = np.empty_like(matrix), np.sqrt(matrix.diagonal())
    for first in range(0, count, 16 * BATCH):
        progress.report(0)
        _append(matrix, factor, free, first, min(first + 16 * BATCH, count))
    while count:
        progress.report(0)
        last_signed, last_residual = signed.copy(), residual.copy()
        count = _rounds(matrix, residual, signed, low, high, factor, free, count, tolerance)
        change = signed - last_signed
        gain = change @ (residual + last_residual) / 2  # in the dual objective
        if not gain > _rounding(lengths, signed) * (lengths @ np.abs(change)):
            break


@compiled
def _rounds(
    matrix: Floats,
    residual: Floats,
    signed: Floats,
    low: Floats,
    high: Floats,
    factor: Floats,
    free: Ints,
    count: int,
    tolerance: float,
) -> int:
    """Do one call's work. Gives the new count, or 0 at the optimum."""
    rows, work, last_error = len(signed), 0.0, np.inf
    lengths, excess = np.empty(rows), np.empty(rows)
    for k in range(rows):
        lengths[k] = np.sqrt(matrix[k, k])
    while work < WORK_PER_CALL:
        before = count
        count, arrived = _descend(matrix, residual, signed, low, high, factor, free, count)
        work += (1 + before - count) * _cost_of_solve(before) + rows * before
        rounding, error = _rounding(lengths, signed), 0.0
        if not rounding * lengths[free[0]] < HOPELESS_ROUNDING:
            return 0
        if not arrived:
            break
        for k in range(rows):
            violation = max(residual[k] * (signed[k] < high[k]), -residual[k] * (signed[k] > low[k]))
            excess[k] = violation / (tolerance + rounding * lengths[k])
        for k in free[:count]:
            error, excess[k] = max(error, abs(residual[k]) / (tolerance + rounding * lengths[k])), 0.0
        # The free rows' residuals should be 0, so a violation of their size proves nothing.
        end = count
        for _ in range(min(1 + count // 8, BATCH)):
            worst = _argmax(excess)
            if excess[worst] > max(1.0, 2 * error):
                free[end], excess[worst], end = worst, 0.0, end + 1
        if end == count and not 1 < error < last_error / 2:
            return 0
        _append(matrix, factor, free, count, end)
        count, last_error = end, error if end == count else np.inf
    return count


@compiled
def _descend(
    matrix: Floats,
    residual: Floats,
    signed: Floats,
    low: Floats,
    high: Floats,
    factor: Floats,
    free: Ints,
    count: int,
) -> tuple[int, bool]:
    """Move the free rows towards their optimum. Gives how many stay free, and whether they arrived."""
    before, remaining, work, blocked = signed.copy(), 1.0, 0.0, -1
    while count > 1 and work < WORK_PER_CALL:  # a single row cannot move, and only sets b
        # Every free row's residual shrinks by the same factor, so they need no update on the way.
        change, length, blocked = _solve(factor, residual, free[:count]), remaining, -1
        for place, k in enumerate(free[:count]):
            room = (high[k] if change[place] > 0 else low[k]) - signed[k]
            if abs(room) < length * abs(change[place]):
                length, blocked = room / change[place], place
        for place, k in enumerate(free[:count]):
            signed[k] = min(max(signed[k] + length * change[place], low[k]), high[k])
        if blocked < 0:
            break
        signed[free[blocked]] = (high if change[blocked] > 0 else low)[free[blocked]]
        _remove(factor, free, count, blocked)
        count, remaining, work = count - 1, remaining - length, work + _cost_of_solve(count)
    _subtract(before, 1.0, signed)
    add_product(matrix, before, residual)
    db = residual[free[0]]
    for k in range(len(signed)):
        residual[k] -= db
    return count, blocked < 0 or count == 1


@compiled
def _solve(factor: Floats, residual: Floats, free: Ints) -> Floats:
    """The ds with K ds + db = residual on the free rows, for the db that makes sum(ds) = 0."""
    count = len(free)
    sides = np.empty((2, count))
    change, ones = sides[0], sides[1]
    for place, k in enumerate(free):
        change[place], ones[place] = residual[k] - residual[free[0]], 1.0
    _forward(factor, sides, count)
    _subtract(change, _dot(change, ones) / _dot(ones, ones), ones)
    total = 0.0
    for i in range(count - 1, -1, -1):
        change[i] = (change[i] - _dot(factor[i, i + 1 : count], change[i + 1 :])) / factor[i, i]
        total += change[i]
    change[0] -= total  # only rounding
    return change


@compiled
def _append(matrix: Floats, factor: Floats, free: Ints, count: int, end: int) -> None:
    """Extend R by a column for each row in `free[count:end]`."""
    for first in range(count, end, BATCH):
        stop = min(first + BATCH, end)
        columns = np.empty((stop - first, stop))
        for j in range(first, stop):
            for i in range(stop):
                columns[j - first, i] = matrix[free[j], free[i]]
        _forward(factor, columns, first)
        for j in range(first, stop):
            column = columns[j - first]
            for i in range(first, j):
                column[i] = (column[i] - _dot(column[:i], columns[i - first, :i])) / columns[i - first, i]
            # The ridge gives a singular K a factor. A step in its null space is then long, and meets a bound.
            ridge = 1e-15 * max(j, 30) * column[j] + 1e-200
            column[j] = np.sqrt(abs(column[j] + ridge - _dot(column[:j], column[:j])))
        for i in range(stop):
            for j in range(max(i, first), stop):
                factor[i, j] = columns[j - first, i]


@compiled
def _remove(factor: Floats, free: Ints, count: int, place: int) -> None:
    """Take a column out of R, and make it triangular again by Givens rotations."""
    for i in range(place):
        row = factor[i, place:count]
        for j in range(len(row) - 1):
            row[j] = row[j + 1]
    spare = factor[place, place + 1 : count].copy()
    for i in range(place, count - 1):
        free[i] = free[i + 1]
        upper, lower, rest = factor[i, i : count - 1], factor[i + 1, i + 1 : count], spare[i - place :]
        radius = np.sqrt(lower[0] ** 2 + rest[0] ** 2)
        cos, sin = lower[0] / radius, rest[0] / radius
        for j in range(len(upper)):
            upper[j], rest[j] = cos * lower[j] + sin * rest[j], cos * rest[j] - sin * lower[j]


@compiled
def _forward(factor: Floats, sides: Floats, count: int) -> None:
    """Solve R'v = side in place for each row of `sides`. Four rows of R at once save passes over v."""
    for top in range(0, count, 4):
        end = min(top + 4, count)
        for side in range(len(sides)):
            for j in range(top, end):
                for i in range(top, j):
                    sides[side, j] -= sides[side, i] * factor[i, j]
                sides[side, j] /= factor[j, j]
            if end < count:
                a, b, c, d = (
                    sides[side, top],
                    sides[side, top + 1],
                    sides[side, top + 2],
                    sides[side, top + 3],
                )
                for j in range(np.uint64(end), np.uint64(count)):  # unsigned, or numba would test for j < 0
                    sides[side, j] -= (
                        a * factor[top, j]
                        + b * factor[top + 1, j]
                        + c * factor[top + 2, j]
                        + d * factor[top + 3, j]
                    )


@compiled
def add_product(matrix: Floats, signed: Floats, total: Floats) -> None:
    """Add K s to `total`. It skips the zeros in s, and starts no BLAS threads to compete with other fits."""
    for k in range(len(signed)):
        if signed[k] != 0:
            _subtract(total, -signed[k], matrix[k])


@compiled
def _rounding(lengths: Floats, signed: Floats) -> float:
    """The likely rounding in f, for a row of length 1."""
    squares = 0.0
    for k in range(len(signed)):
        squares += (lengths[k] * signed[k]) ** 2
    return float(2 * EPSILON * np.sqrt(squares))


@compiled
def _cost_of_solve(count: int) -> int:
    return 2 * (count + 30) ** 2


@compiled
def _subtract(target: Floats, multiple: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] -= multiple * source[i]


@compiled
def _dot(a: Floats, b: Floats) -> float:
    return float(np.dot(a, b))


@compiled
def _argmax(values: Floats) -> int:
    best, largest = 0, values[0]
    for i in range(len(values)):
        if values[i] > largest:
            best, largest = i, values[i]
    return best
