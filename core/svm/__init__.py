"""The support vector machine: the hyperplane f(x) = w'x + b = 0 with the widest margin, for y = -1 and +1.

    Primal:  minimise  1/2 |w|^2 + C sum_i xi_i
             subject to  y_i (w'x_i + b) >= 1 - xi_i  and  xi_i >= 0

    Dual:    maximise  sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j <x_i, x_j>
             subject to  0 <= alpha_i <= C  and  sum_i alpha_i y_i = 0

The hard margin allows no slack xi, and so has no C. At the optimum w = sum_i alpha_i y_i x_i, and the rows
with alpha_i > 0 are the support vectors. A kernel k(x_i, x_j) may take the place of <x_i, x_j>.

Read `programs` first, then `solve`, `model` and `certificate`.
"""

from .certificate import Certificate, Condition, certify
from .geometry import LineVerdict, closest_points, hull_outline, judge_line
from .kernels import Kernel, default_gamma
from .limits import MAX_CLASSES, MAX_KERNEL_ROWS
from .model import DualSolution, Solution
from .multiclass import Machine, Pair, fit, sweep, warm_up
from .solve import solve_dual, solve_primal

__all__ = [
    "MAX_CLASSES",
    "MAX_KERNEL_ROWS",
    "Certificate",
    "Condition",
    "DualSolution",
    "Kernel",
    "LineVerdict",
    "Machine",
    "Pair",
    "Solution",
    "certify",
    "closest_points",
    "default_gamma",
    "fit",
    "hull_outline",
    "judge_line",
    "solve_dual",
    "solve_primal",
    "sweep",
    "warm_up",
]
