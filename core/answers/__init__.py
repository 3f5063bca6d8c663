"""Check a student's numbers, and name the slip that reproduces a wrong answer. Nothing given is ever run."""

from .coefficients import check_coefficients
from .error_curves import check_knn_curve, check_knn_regression_curve, check_polynomial_curve
from .hyperplanes import check_b, check_hyperplane, check_w
from .multipliers import check_alphas
from .names import Numbers
from .parsing import MAX_CHARACTERS, parse_numbers
from .verdict import Verdict

__all__ = [
    "MAX_CHARACTERS",
    "Numbers",
    "Verdict",
    "check_alphas",
    "check_b",
    "check_coefficients",
    "check_hyperplane",
    "check_knn_curve",
    "check_knn_regression_curve",
    "check_polynomial_curve",
    "check_w",
    "parse_numbers",
]
