"""The proof that a solution is optimal: the KKT conditions on every row, and a duality gap of zero."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SolveError
from ..inputs import Floats, Labels
from .kernels import is_linear
from .limits import TwoClasses
from .model import DualSolution, Hyperplane, KernelSum, ReadOnlyResult, kernel_sum, solved_rows
from .problem import b_shifts, bounds
from .ties import has_other_alphas

TOLERANCE = 1e-6
SUM_TOLERANCE = 1e-9
ROLES = np.array(["outside", "on the margin", "inside", "misclassified"])
# Primal feasibility, dual feasibility and complementary slackness.
HARD_FORMULAS = (r"y_i f(x_i) \ge 1", r"\alpha_i \ge 0", r"\alpha_i \, (y_i f(x_i) - 1) = 0")
SOFT_FORMULAS = (
    r"y_i f(x_i) \ge 1 - \xi_i, \quad \xi_i \ge 0",
    r"0 \le \alpha_i \le C",
    r"\alpha_i \, (y_i f(x_i) - 1 + \xi_i) = 0, \quad (C - \alpha_i) \, \xi_i = 0",
)


@dataclass(frozen=True)
class Condition:
    """`formula` is LaTeX. The residual is the worst over all rows, and has no unit."""

    name: str
    formula: str
    residual: float
    tolerance: float

    @property
    def holds(self) -> bool:
        return self.residual <= self.tolerance


@dataclass(frozen=True, repr=False, eq=False)
class KKTCheck(ReadOnlyResult):
    """Both objectives and every condition. `margins` is y f(x), `slack` is xi and `squared_norm` is |w|^2."""

    primal_objective: float
    dual_objective: float
    gap: float
    relative_gap: float
    conditions: tuple[Condition, ...]
    margins: Floats
    slack: Floats
    squared_norm: float

    @property
    def holds(self) -> bool:
        return all(condition.holds for condition in self.conditions)


@dataclass(frozen=True, repr=False, eq=False)
class Certificate(KKTCheck):
    """`b_range` is the least and greatest optimal b. `w_from_alpha` is None for a non-linear kernel."""

    w_from_alpha: Floats | None
    roles: Labels
    alpha_unique: bool
    b_range: tuple[float, float]
    _shown = "holds primal_objective dual_objective gap alpha_unique b_range"


def check_kkt(
    x: Floats, y: Floats, alpha: Floats, c: float | None, f: Hyperplane | KernelSum, values: Floats
) -> KKTCheck:
    """Primal: 1/2 |w|^2 + C sum max(0, 1 - y f(x)). Dual: sum alpha - 1/2 |sum alpha y phi(x)|^2."""
    margins, bound = y * values, c or np.inf
    hinge = np.maximum(1 - margins, 0)
    slack = np.where(alpha >= bound, hinge, 0.0)
    support = np.flatnonzero(alpha)
    signed, total = y[support] * alpha[support], float(np.abs(alpha).sum()) or 1.0

    conditions = []
    if isinstance(f, Hyperplane):
        vectors = f.phi(x[support])
        w_from_alpha = signed @ vectors
        squared_norm, double_sum = float(f.w @ f.w), float(w_from_alpha @ w_from_alpha)
        terms = total * np.abs(vectors).max(axis=1).sum() / max(len(support), 1) or 1.0
        formula = r"w = \sum_i \alpha_i y_i " + ("x_i" if is_linear(f.kernel) else r"\varphi(x_i)")
        error = float(np.abs(w_from_alpha - f.w).max() / terms)
        conditions.append(Condition("Stationarity in w", formula, error, SUM_TOLERANCE))
    else:  # here w is the sum by definition, so there is nothing to compare
        squared_norm = double_sum = max(float(signed @ (values[support] - f.b)), 0.0)
    primal = squared_norm / 2 + (c or 0) * float(hinge.sum())
    dual = float(alpha.sum()) - double_sum / 2
    relative_gap = abs(primal - dual) / (max(primal, abs(dual)) or 1.0)

    feasible, bounded, complementary = HARD_FORMULAS if c is None else SOFT_FORMULAS
    imbalance = float(abs(signed.sum())) / total
    out_of_bounds = max(0.0, -alpha.min(), alpha.max() - bound) / total
    off_margin = np.abs(margins + slack - 1)[support].max(initial=0)
    conditions += [
        Condition("Stationarity in b", r"\sum_i \alpha_i y_i = 0", imbalance, SUM_TOLERANCE),
        Condition("Primal feasibility", feasible, float((hinge - slack).max()), TOLERANCE),
        Condition("Dual feasibility", bounded, float(out_of_bounds), 0.0),
        Condition("Complementary slackness", complementary, float(off_margin), TOLERANCE),
        Condition("Zero duality gap", r"P(w, b) = D(\alpha)", relative_gap, TOLERANCE),
    ]
    gap = primal - dual
    return KKTCheck(primal, dual, gap, relative_gap, tuple(conditions), margins, slack, squared_norm)


def checked_solution(
    rows: TwoClasses,
    f: Hyperplane | KernelSum,
    signed: Floats,
    c: float | None,
    solver: str,
    values: Floats | None = None,
) -> DualSolution:
    """The solution for f and signed = y alpha, or a `SolveError` if any row fails a condition.

    `values` is f on the rows, from a caller that has a quicker way to compute it.
    """
    alpha = rows.y * signed + 0.0  # no -0.0
    check = check_kkt(rows.x, rows.y, alpha, c, f, f.values(rows.x) if values is None else values)
    for condition in check.conditions:
        if not condition.holds:
            raise SolveError(
                f'The solver\'s answer failed the check "{condition.name}": it is off by '
                f"{condition.residual:.1e}, and {condition.tolerance:.0e} is allowed. These settings need "
                "too many digits. Standardise the features, or use a soft margin with a smaller C."
            )
    margin = check.squared_norm**-0.5 if check.squared_norm else np.inf
    resolution = 1e-15 + 1e-12 * min(1.0, float(np.abs(check.margins).max()))
    return DualSolution(
        f, rows.classes, rows.columns, c, check.dual_objective, margin, resolution, solver, alpha, f.kernel
    )


def certify(x: ArrayLike, y: ArrayLike, dual: DualSolution) -> Certificate:
    """Check `dual` afresh on its training rows, give each row's role, and say if there are other optima."""
    x, y = solved_rows(x, y, dual)
    f, signed = dual.function, y * dual.alpha
    if isinstance(f, KernelSum):
        f = kernel_sum(f.kernel, x, signed, f.b)
    check = check_kkt(x, y, dual.alpha, dual.c, f, f.values(x))
    values, (low, high) = y * check.margins, bounds(y, dual.c or np.inf)
    least, most = b_shifts(signed, y - values, low, high)
    b_range = (dual.b + least, dual.b + most) if most - least > SUM_TOLERANCE else (dual.b, dual.b)

    distance, free = np.abs(check.margins - 1), (low < signed) & (signed < high)
    # The free rows are on the margin by definition, so they show how precisely it is known.
    precision = 1e-10 * min(1.0, float(np.ptp(values))) + 1e-14 + 2 * distance[free].max(initial=0)
    on = free | (distance <= precision)
    roles = ROLES[np.select([on, dual.alpha == 0, dual.class_codes(values) == (y > 0)], [1, 0, 2], 3)]

    unique = not has_other_alphas(f, x[on], signed[on], low[on], high[on])
    w_from_alpha = signed @ f.phi(x) if isinstance(f, Hyperplane) and is_linear(f.kernel) else None
    return Certificate(
        **vars(check), w_from_alpha=w_from_alpha, roles=roles, alpha_unique=unique, b_range=b_range
    )
