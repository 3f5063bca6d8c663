"""With any kernel, the SVM is the linear SVM on the points phi(x_i). This goes to those points and back."""

import numpy as np

from ..inputs import Floats, Ints
from .certificate import checked_solution
from .kernels import Kernel, feature_map, gram_factor, is_linear, written_out_width
from .limits import TwoClasses, check_kernel_values, check_spread
from .model import DualSolution, Hyperplane, kernel_sum
from .problem import Estimate, LinearProblem
from .separability import require_hulls_apart, require_one_label_per_point
from .ties import with_final_b, with_least_alphas


class FeatureSpace:
    """`points` holds phi(x_i) - phi(centre) for each row, in no more columns than there are rows."""

    def __init__(self, rows: TwoClasses, kernel: Kernel | None) -> None:
        self.rows, self.kernel = rows, kernel
        self.axes: Floats | None = None
        # A kernel whose phi is not written out. A factor of its matrix gives the points.
        self.implicit = None if written_out_width(kernel, rows.x.shape[1]) else kernel
        if self.implicit:
            check_kernel_values(self.implicit, rows.x)
            factor = gram_factor(self.implicit, rows.x)
            self.centre = _median(factor)
            self.points = factor - self.centre
            return
        self.centre = _median(rows.x)
        self.points = feature_map(kernel, rows.x, self.centre)
        check_spread(self.points)
        if self.points.shape[1] > len(self.points):  # w lies in the span of the rows
            self.axes, triangle = np.linalg.qr(self.points.T)
            self.points = triangle.T

    def require_separable(self, subset: Ints) -> None:
        """Raise `NotSeparableError` if this `subset` of the rows proves a hard margin impossible."""
        if self.implicit:  # the factor is rounded, so hulls that meet in it prove nothing
            require_one_label_per_point(self.rows, linear=False)
        else:
            require_hulls_apart(self.rows, self.points, is_linear(self.kernel), subset)

    def solution(
        self, problem: LinearProblem, optimum: Estimate, c: float | None, solver: str
    ) -> DualSolution:
        """An optimum on `points` as a function of x, after the rules for ties and the KKT check."""
        signed, w, b, _ = with_final_b(problem, with_least_alphas(problem, optimum))
        if self.implicit:
            f = kernel_sum(self.implicit, self.rows.x, signed, b - float(w @ self.centre))
            return checked_solution(self.rows, f, signed, c, solver)
        # A weight that is only rounding, both in f and in sum s_i x_i, is 0.
        no_effect = np.abs(w) * problem.magnitudes.max(axis=0) <= 1e-13
        w = np.where(no_effect & (np.abs(w) <= 1e-13 * (np.abs(signed) @ problem.magnitudes)), 0.0, w)
        plane = Hyperplane(self.kernel, self.centre, w if self.axes is None else self.axes @ w, float(b))
        return checked_solution(self.rows, plane, signed, c, solver)


def _median(x: Floats) -> Floats:
    """Of a sample of the rows. An outlier cannot pull it away, and it makes a constant column exactly 0."""
    sample = np.sort(x[:: 1 + len(x) // 256], axis=0)
    return sample[len(sample) // 2].copy()
