"""The proof that a solution is optimal, with each row's role and whether the optimum is the only one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..inputs import Floats, Labels, as_labels, as_matrix
from .evidence import SUM_TOLERANCE, Evidence, weigh
from .functions import Expansion, Plane, expansion
from .program import bias_shifts, box
from .solution import DualSolution
from .ties import has_alternative, kernel_has_alternative

ROLES = np.array(["outside", "on the margin", "inside", "misclassified"])


@dataclass(frozen=True)
class Certificate(Evidence):
    """`b_range` is the least and greatest optimal b. `w_from_alpha` is None for a non-linear kernel."""

    w_from_alpha: Floats | None
    roles: Labels
    alpha_unique: bool
    b_range: tuple[float, float]


def certify(x: ArrayLike, y: ArrayLike, dual: DualSolution) -> Certificate:
    """Judge `dual` afresh from the rows that it was solved on."""
    points, signs = training_rows(x, y, dual)
    function, signed = dual.function, signs * dual.alpha
    if isinstance(function, Expansion):
        function = expansion(function.kernel, points, signed, dual.b)
    evidence = weigh(points, signs, dual.alpha, dual.c, function)
    low, high = box(signs, np.inf if dual.c is None else dual.c)
    least, most = bias_shifts(signed, signs * (1 - evidence.margins), low, high)
    if most - least <= SUM_TOLERANCE:
        least = most = 0.0

    distance = np.abs(evidence.margins - 1)
    free = (low < signed) & (signed < high)
    # The free rows are on the margin by definition, so they show how precisely it is known.
    precision = 1e-10 * min(1.0, float(np.ptp(signs * evidence.margins))) + 1e-14
    on_margin = free | (distance <= precision + 2 * distance[free].max(initial=0))
    right = (signs * evidence.margins > dual.resolution) == (signs > 0)  # as `predict` has it
    roles = np.select([on_margin, dual.alpha == 0, right], [1, 0, 2], 3)

    rows = np.flatnonzero(on_margin)
    w_from_alpha = None
    face = points[rows], signed[rows], low[rows], high[rows]
    if isinstance(function, Plane):
        movable = has_alternative(function.coordinates(face[0]), *face[1:])
        w_from_alpha = None if dual.w is None else signed @ function.coordinates(points)
    else:
        movable = kernel_has_alternative(function.kernel, *face)
    return Certificate(
        **vars(evidence),
        w_from_alpha=w_from_alpha,
        roles=ROLES[roles],
        alpha_unique=not movable,
        b_range=(dual.b + least, dual.b + most),
    )


def training_rows(x: ArrayLike, y: ArrayLike, dual: DualSolution) -> tuple[Floats, Floats]:
    """x, and y as -1 and +1, checked against the solution."""
    points = as_matrix(x, features=dual.function.features)
    labels = as_labels(y, rows=len(points))
    if len(points) != len(dual.alpha) or not np.array_equal(np.unique(labels), dual.classes):
        raise InputError(
            f"x and y must be the {len(dual.alpha):,} solved rows, of classes {dual.classes[0]} and "
            f"{dual.classes[1]}, but they are {len(points):,} rows of {len(np.unique(labels)):,} classes."
        )
    return points, np.where(labels == dual.classes[1], 1.0, -1.0)
