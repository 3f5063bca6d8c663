"""The SVM on explicit coordinates: the features themselves, or a polynomial kernel's monomials."""

import numpy as np

from ..inputs import Floats
from .functions import Plane, coordinates
from .kernels import Kernel, is_linear
from .limits import Deadline, check_spread
from .linear_program import LinearProgram
from .program import Iterate
from .separability import HullsMeet, not_separable
from .solution import DualSolution
from .task import Task, tidy
from .ties import most_even
from .working_set import solve_linear


class PlaneSolver:
    """Solves one task for one C after another, each starting from the last."""

    def __init__(self, task: Task, kernel: Kernel | None) -> None:
        self.task, self.kernel = task, kernel
        self.polynomial = None if is_linear(kernel) else kernel
        # The median: an outlier cannot pull it away, and a constant column becomes exactly 0.
        sample = np.sort(task.x[:: 1 + len(task.x) // 256], axis=0)
        self.centre = sample[len(sample) // 2].copy()
        self.points = coordinates(task.x, self.centre, self.polynomial)
        check_spread(self.points)
        self.axes: Floats | None = None
        if self.points.shape[1] > len(self.points):  # w lies in the span of the rows
            self.axes, triangle = np.linalg.qr(self.points.T)
            self.points = triangle.T
        self.last: tuple[float | None, Iterate] | None = None

    def solve(self, c: float | None, deadline: Deadline) -> DualSolution:
        program, point = self.optimum(c, deadline)
        solution = self.answer(program, point, c)
        self.last = c, point
        return solution

    def optimum(self, c: float | None, deadline: Deadline) -> tuple[LinearProgram, Iterate]:
        task = self.task
        program = LinearProgram(self.points, task.signs, np.full(len(task.signs), c or np.inf))
        try:
            return program, solve_linear(program, self._start(program, c), deadline)
        except HullsMeet as meeting:
            raise not_separable(task.x, task.signs, task.numbers, meeting, self.polynomial is None) from None

    def _start(self, program: LinearProgram, c: float | None) -> Iterate | None:
        """The last answer, with its alphas scaled to this C if C held them back."""
        if self.last is None:
            return None
        last_c, point = self.last
        if c is None or last_c is None:
            return None
        largest = np.abs(point.signed).max()
        if largest < min(c, last_c):
            return point
        return point._replace(signed=program.clip(point.signed / largest * c))

    def answer(self, program: LinearProgram, point: Iterate, c: float | None) -> DualSolution:
        signed = program.clip(point.signed)
        rows = np.flatnonzero((np.abs(point.residual) <= program.tolerance(point)) | program.is_free(signed))
        signed[rows] = most_even(program.points[rows], signed[rows], program.low[rows], program.high[rows])
        point = tidy(program, point._replace(signed=program.snap(signed)))
        # A weight that is only rounding, both in f and in sum s_i x_i, is 0.
        effect = np.abs(point.weights) * program.magnitudes.max(axis=0)
        noise = (effect <= 1e-13) & (np.abs(point.weights) <= 1e-13 * (np.abs(signed) @ program.magnitudes))
        weights = np.where(noise, 0.0, point.weights)
        if self.axes is not None:
            weights = self.axes @ weights
        plane = Plane(self.polynomial, self.centre, weights, float(point.bias))
        return self.task.answer(plane, point.signed, c, self.kernel)
