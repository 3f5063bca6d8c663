"""Support vector machines: both programs, their certificate, kernels and any number of classes."""

from .certificate import Certificate, certify
from .evidence import Condition
from .geometry import LineVerdict, closest_points, hull_outline, judge_line
from .kernels import Kernel, default_gamma
from .limits import MAX_CLASSES, MAX_KERNEL_ROWS, estimated_seconds
from .multiclass import Machine, Pair, fit, sweep
from .solution import DualSolution, Solution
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
    "estimated_seconds",
    "fit",
    "hull_outline",
    "judge_line",
    "solve_dual",
    "solve_primal",
    "sweep",
]
