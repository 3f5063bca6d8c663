"""The duality gap and the KKT conditions on every row. No solve returns without passing them."""

from dataclasses import dataclass

import numpy as np

from ..errors import SolveError
from ..inputs import Floats
from .functions import Expansion, Plane

TOLERANCE = 1e-6
SUM_TOLERANCE = 1e-9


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


@dataclass(frozen=True)
class Evidence:
    """Both objectives and every condition. `margins` is y f(x), `slack` is xi and `squared_norm` is |w|^2."""

    primal_objective: float
    dual_objective: float
    gap: float
    relative_gap: float
    conditions: tuple[Condition, ...]
    margins: Floats
    slack: Floats
    squared_norm: float

    def require(self) -> None:
        for condition in self.conditions:
            if not condition.holds:
                raise SolveError(
                    f'The solver\'s answer failed the check "{condition.name}": it is off by '
                    f"{condition.residual:.1e}, and {condition.tolerance:.0e} is allowed. These settings "
                    "need more digits than float64 has. Standardise the features, or use a soft margin "
                    "with a smaller C."
                )


def weigh(x: Floats, signs: Floats, alpha: Floats, c: float | None, f: Plane | Expansion) -> Evidence:
    """Primal: 1/2 |w|^2 + C sum max(0, 1 - y f(x)). Dual: sum alpha - 1/2 |sum alpha y phi(x)|^2."""
    values = f.values(x)
    margins, bound = signs * values, np.inf if c is None else c
    hinge = np.maximum(1 - margins, 0)
    slack = hinge * (alpha >= bound)
    support = np.flatnonzero(alpha)
    signed, total = signs[support] * alpha[support], float(np.abs(alpha).sum()) or 1.0

    conditions = []
    if isinstance(f, Plane):
        coordinates = f.coordinates(x[support])
        rebuilt = signed @ coordinates
        squared_norm, rebuilt_squared_norm = float(f.weights @ f.weights), float(rebuilt @ rebuilt)
        terms = total * np.abs(coordinates).max(axis=1).sum() / max(len(support), 1) or 1.0
        row = "x_i" if f.polynomial is None else r"\varphi(x_i)"
        formula = rf"w = \sum_i \alpha_i y_i {row}"
        error = float(np.abs(rebuilt - f.weights).max() / terms)
        conditions.append(Condition("Stationarity in w", formula, error, SUM_TOLERANCE))
    else:  # here w is the sum by definition, so there is nothing to compare
        squared_norm = rebuilt_squared_norm = max(float(signed @ (values[support] - f.intercept)), 0.0)
        squared_norm *= len(f.points) > 0
    primal = squared_norm / 2 + (0.0 if c is None else c * float(hinge.sum()))
    dual = float(alpha.sum()) - rebuilt_squared_norm / 2
    relative_gap = abs(primal - dual) / (max(primal, abs(dual)) or 1.0)

    feasible, boxed, complementary = _HARD_FORMULAS if c is None else _SOFT_FORMULAS
    outside_box = max(0.0, -alpha.min(), alpha.max() - bound) / total
    off_margin = np.abs(margins + slack - 1)[support].max(initial=0)
    conditions += [
        Condition(
            "Stationarity in b", r"\sum_i \alpha_i y_i = 0", float(abs(signed.sum())) / total, SUM_TOLERANCE
        ),
        Condition("Primal feasibility", feasible, float((hinge - slack).max()), TOLERANCE),
        Condition("Dual feasibility", boxed, float(outside_box), 0.0),
        Condition("Complementary slackness", complementary, float(off_margin), TOLERANCE),
        Condition("Zero duality gap", r"P(w, b) = D(\alpha)", relative_gap, TOLERANCE),
    ]
    return Evidence(
        primal, dual, primal - dual, relative_gap, tuple(conditions), margins, slack, squared_norm
    )


_HARD_FORMULAS = (r"y_i f(x_i) \ge 1", r"\alpha_i \ge 0", r"\alpha_i \, (y_i f(x_i) - 1) = 0")
_SOFT_FORMULAS = (
    r"y_i f(x_i) \ge 1 - \xi_i, \quad \xi_i \ge 0",
    r"0 \le \alpha_i \le C",
    r"\alpha_i \, (y_i f(x_i) - 1 + \xi_i) = 0, \quad (C - \alpha_i) \, \xi_i = 0",
)
