"""Check a student's answer, and name the slip that reproduces a wrong one. Nothing given is ever run.

`notation` makes the text plain. `parsing` reads a list from it, `formulas` a formula and `members` a set.
`verdict` compares what was read with the right answer, and with what each slip would give.
"""

from .best_k import check_best_k
from .coefficients import check_coefficients
from .error_curves import check_knn_curve, check_knn_regression_curve, check_polynomial_curve
from .names import Numbers
from .notation import MAX_CHARACTERS
from .parsing import parse_numbers
from .svm_answers import (
    check_alphas,
    check_b,
    check_boundary,
    check_hyperplane,
    check_support_vectors,
    check_w,
)
from .verdict import Verdict
from .weight_matrix import check_weight_matrix

__all__ = [
    "MAX_CHARACTERS",
    "Numbers",
    "Verdict",
    "check_alphas",
    "check_b",
    "check_best_k",
    "check_boundary",
    "check_coefficients",
    "check_hyperplane",
    "check_knn_curve",
    "check_knn_regression_curve",
    "check_polynomial_curve",
    "check_support_vectors",
    "check_w",
    "check_weight_matrix",
    "parse_numbers",
]
