"""The SVM on written-out features. Of many rows, only a working set near the margin is solved one by one."""

import numpy as np

from ...inputs import Bools, Floats, Ints
from ..feature_space import FeatureSpace
from ..kernels import Kernel
from ..limits import TwoClasses
from ..model import DualSolution
from ..problem import Estimate
from .newton import NAME, minimise
from .steps import OverFeatures

DIRECT_ROWS = 3000
SAMPLE_STEP = 8


class LinearSolver:
    """Solves for one C after another, each from the last answer."""

    def __init__(self, rows: TwoClasses, kernel: Kernel | None) -> None:
        self.space = FeatureSpace(rows, kernel)
        self.last: tuple[float | None, Estimate] | None = None

    def solve(self, c: float | None) -> DualSolution:
        y, start = self.space.rows.y, None
        problem = OverFeatures(self.space.points, y, np.full(len(y), c or np.inf))
        if c and self.last and self.last[0]:
            last_c, start = self.last[0], self.last[1]
            largest = np.abs(start.signed).max()
            if largest >= min(c, last_c):  # alphas that are bounded by C change with it
                start = start._replace(signed=problem.clip(start.signed / largest * c))
        optimum = self._optimum(problem, np.arange(len(y)), start, rough=False)
        solution = self.space.solution(problem, optimum, c, NAME)
        self.last = c, optimum
        return solution

    def _optimum(self, problem: OverFeatures, rows: Ints, start: Estimate | None, rough: bool) -> Estimate:
        """The optimum of a problem on these `rows` of the feature space."""
        width, y, hard = problem.x.shape[1], problem.y, np.isinf(problem.upper[0])
        if len(rows) <= max(DIRECT_ROWS, 40 * width):
            if hard:
                self.space.require_separable(rows)
            return self._minimise(problem, start, rough)
        if start is None:  # from every eighth row of each class, each standing in for eight
            few = np.sort(np.concatenate([np.flatnonzero(side)[::SAMPLE_STEP] for side in (y < 0, y > 0)]))
            sample = OverFeatures(problem.x[few], y[few], problem.upper[few] * SAMPLE_STEP)
            start = self._optimum(sample, rows[few], None, rough=True)
        current = problem.at(np.zeros(len(rows)), start.w, start.b)
        slack = y * current.residual
        if np.abs(start.signed).max() < problem.upper[0]:  # no alpha is at C, so few rows will be inside
            count, inside = 100 + 30 * width, np.zeros(len(rows), bool)
            working = _nearest_of_each_class(y, -slack, count)
        else:
            count, inside = int(8 * np.sqrt(len(rows) * (width + 1))), slack > 0
            working = _nearest_of_each_class(y, np.abs(slack), count)
            current = current._replace(signed=inside * y * problem.upper)
        while True:
            if hard:
                self.space.require_separable(rows[working])
            current = self._on_working_set(
                problem, current, np.flatnonzero(working), inside & ~working, rough
            )
            violation = problem.violation(current) * ~working
            wrong = np.flatnonzero(violation > 0)
            if len(wrong) == 0 or rough:
                return current
            working[wrong[_smallest(-violation[wrong], count)]] = True
            count *= 2

    def _on_working_set(
        self, whole: OverFeatures, start: Estimate, working: Ints, inside: Bools, rough: bool
    ) -> Estimate:
        """The optimum for the `working` rows, plus one mean row per class for the other rows `inside`.

        Hinge losses add up to that of their mean while all of them stay inside the margin, and rows outside
        it cost nothing. So this is the whole optimum if no row that was left out has changed sides.
        """
        sides = [inside & (whole.y == sign) for sign in (-1.0, 1.0)] if inside.any() else []
        groups = [side * whole.upper for side in sides if side.any()]
        totals, signs = np.array([g.sum() for g in groups]), np.array([whole.y[g.argmax()] for g in groups])
        means = [group @ whole.x / total for group, total in zip(groups, totals, strict=True)]
        x, y = np.vstack([whole.x[working], *means]), np.append(whole.y[working], signs)
        small = OverFeatures(x, y, np.append(whole.upper[working], totals))
        start = small.at(np.append(start.signed[working], signs * totals), start.w, start.b)
        optimum, signed = self._minimise(small, start, rough), np.zeros(len(whole.y))
        for group, share in zip(groups, optimum.signed[len(working) :] / totals, strict=True):
            signed += group * share
        signed[working] = optimum.signed[: len(working)]
        return whole.at(signed, optimum.w, optimum.b)

    def _minimise(self, problem: OverFeatures, start: Estimate | None, rough: bool) -> Estimate:
        """Newton's method, with a first sigma somewhat above the alphas that are to be expected."""
        c, typical_square = float(problem.upper[0]), problem.typical_length**2
        if start is None:
            start = problem.at(np.zeros(len(problem.y)), np.zeros(problem.x.shape[1]), 0.0)
            sigma = min(2 * c, 30 / typical_square)
        else:
            sigma = 10 * min(
                c, np.abs(start.signed).max() or problem.squared_norm(start) or 1 / typical_square
            )
        return minimise(problem, start, sigma, rough)


def _nearest_of_each_class(y: Floats, distance: Floats, count: int) -> Bools:
    """About `count` rows of least distance, half of them from each class."""
    nearest = np.zeros(len(y), bool)
    for rows in (np.flatnonzero(y < 0), np.flatnonzero(y > 0)):
        nearest[rows[_smallest(distance[rows], count // 2)]] = True
    return nearest


def _smallest(values: Floats, count: int) -> Ints:
    return np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
