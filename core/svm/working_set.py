"""The linear SVM on many rows: only those near the margin need to enter the solver one by one."""

import numpy as np

from ..inputs import Bools, Floats, Ints
from .limits import Deadline
from .linear_program import LinearProgram
from .newton import minimise
from .program import Iterate
from .separability import HullsMeet, check_hulls_apart

DIRECT_ROWS = 3000
THINNING = 8


class Reduction:
    """A program on the `kept` rows, plus one mean row per class for the other rows that are `inside`.

    Hinge losses add up to that of their mean while all of them stay inside the margin, and rows outside it
    cost nothing. So the small optimum is the whole one if no row that was left out has changed sides.
    """

    def __init__(self, whole: LinearProgram, kept: Bools, inside: Bools) -> None:
        self.whole, self.rows = whole, np.flatnonzero(kept)
        merged = inside & ~kept
        sides = [merged & (whole.target == sign) for sign in (-1.0, 1.0)] if merged.any() else []
        self.groups = [side * whole.upper for side in sides if side.any()]
        sizes = [group.sum() for group in self.groups]
        means = [group @ whole.points / size for group, size in zip(self.groups, sizes, strict=True)]
        self.program = LinearProgram(
            np.vstack([whole.points[self.rows], *means]),
            np.append(whole.target[self.rows], [whole.target[group.argmax()] for group in self.groups]),
            np.append(whole.upper[self.rows], sizes),
        )

    def restrict(self, point: Iterate) -> Iterate:
        merged = (self.program.target * self.program.upper)[len(self.rows) :]
        return self.program.at(np.append(point.signed[self.rows], merged), point.weights, point.bias)

    def extend(self, point: Iterate) -> Iterate:
        signed = np.zeros(len(self.whole.target))
        for place, group in enumerate(self.groups, len(self.rows)):
            signed += group * (point.signed[place] / self.program.upper[place])
        signed[self.rows] = point.signed[: len(self.rows)]
        return self.whole.at(signed, point.weights, point.bias)


def solve_linear(
    program: LinearProgram, start: Iterate | None, deadline: Deadline, rough: bool = False
) -> Iterate:
    """The optimum over all rows. `start` is the optimum for a nearby C, if one is known."""
    rows, width = program.points.shape
    hard = np.isinf(program.upper[0])
    if rows <= max(DIRECT_ROWS, 40 * width):
        if hard:
            check_hulls_apart(program.points, program.target, np.arange(rows))
        return _solve_directly(program, start, deadline, rough)
    point = _solve_sample(program, deadline) if start is None else start
    held_back = np.abs(point.signed).max() >= program.upper[0]
    point = program.at(np.zeros(rows), point.weights, point.bias)
    shortfall = program.target * point.residual
    if not held_back:  # C plays no part so far, so few rows will be inside the margin
        count, inside = 100 + 30 * width, np.zeros(rows, bool)
        kept = nearest_rows(program, -shortfall, count)
    else:
        count, inside = int(8 * np.sqrt(rows * (width + 1))), shortfall > 0
        kept = nearest_rows(program, np.abs(shortfall), count)
        point = point._replace(signed=inside * program.target * program.upper)
    while True:
        if hard:
            check_hulls_apart(program.points, program.target, np.flatnonzero(kept))
        reduction = Reduction(program, kept, inside)
        point = reduction.extend(
            _solve_directly(reduction.program, reduction.restrict(point), deadline, rough)
        )
        violation = program.violation(point) * ~kept
        wrong = np.flatnonzero(violation > 0)
        if len(wrong) == 0 or rough:
            return point
        kept[wrong[_smallest(-violation[wrong], count)]] = True
        count *= 2


def nearest_rows(program: LinearProgram, distance: Floats, count: int) -> Bools:
    """About `count` rows of least distance, half of them from each class."""
    kept = np.zeros(len(distance), bool)
    for side in (program.target < 0, program.target > 0):
        rows = np.flatnonzero(side)
        kept[rows[_smallest(distance[rows], count // 2)]] = True
    return kept


def _smallest(values: Floats, count: int) -> Ints:
    return np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))


def _solve_sample(program: LinearProgram, deadline: Deadline) -> Iterate:
    """The optimum for every eighth row of each class, each standing in for eight."""
    sides = [np.flatnonzero(side)[::THINNING] for side in (program.target < 0, program.target > 0)]
    rows = np.sort(np.concatenate(sides))
    sample = LinearProgram(program.points[rows], program.target[rows], program.upper[rows] * THINNING)
    try:
        return solve_linear(sample, None, deadline, rough=True)
    except HullsMeet as meeting:
        raise HullsMeet(rows[meeting.rows], meeting.weights) from None


def _solve_directly(
    program: LinearProgram, start: Iterate | None, deadline: Deadline, rough: bool
) -> Iterate:
    c = float(program.upper[0])
    unit = program.typical_length**2
    if start is None:
        origin = program.at(np.zeros(len(program.target)), np.zeros(program.points.shape[1]), 0.0)
        return minimise(program, origin, min(2 * c, 30 / unit), deadline, rough)
    size = min(c, np.abs(start.signed).max() or program.squared_norm(start) or 1 / unit)
    return minimise(program, start, 10 * size, deadline, rough)
