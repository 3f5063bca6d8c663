"""Which basis degrees can be fitted: the limits set by time, and by float64's digits."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SolveError
from ..inputs import Floats, as_count, as_matrix
from . import monomials
from .solver import Problem

MAX_DEGREE = 10
_MAX_TERMS = 300
_MAX_OPERATIONS = 5e9
# A row is far if it lies this many times further from the median than three quarters of the rows do.
_FAR = 10


def max_degree(rows: int, features: int) -> int:
    """The highest basis degree on offer: each must have rows left to fit, and stay quick to solve."""
    degree = 1
    while degree < MAX_DEGREE and monomials.count(features, degree) < rows:
        terms = monomials.count(features, degree + 1)
        if terms > _MAX_TERMS or rows * terms**2 > _MAX_OPERATIONS:
            break
        degree += 1
    return degree


@np.errstate(all="ignore")
def reliable_degree(x: ArrayLike, limit: int) -> int:
    """`limit`, or less where a far outlier leaves float64 too few digits; never below 1."""
    unreliable = _first_unreliable(as_matrix(x), as_count(limit, "limit", 1, MAX_DEGREE))
    return max(1, unreliable[0] - 1) if unreliable else limit


def as_degree(degree: int, name: str, x: Floats) -> int:
    """A degree that can be fitted to x. Few rows never forbid one, which then gets the shortest weights."""
    rows, features = x.shape
    limit = max_degree(max(rows, _MAX_TERMS), features)
    degree = as_count(degree, name, 1, limit, f"the most for {rows:,} rows of {features:,} features")
    require_reliable(x, degree)
    return degree


def require_reliable(x: Floats, degree: int) -> None:
    if unreliable := _first_unreliable(x, degree):
        first, row = unreliable
        lower = f", or use a degree below {first}" if first > 1 else ""
        raise SolveError(
            f"Training row {row + 1:,} lies so far from the others that a fit of degree {first} "
            f"needs more digits than float64 has. Correct or remove that row{lower}."
        )


def _first_unreliable(x: Floats, limit: int) -> tuple[int, int] | None:
    """The first degree at which the other rows are lost in the rounding of a far row's powers, and that row.

    Adding rows can never lower the rank, so if the far rows seem to, float64 has run out of digits.
    """
    stride = 1 + len(x) // 1000
    centre = np.median(x[::stride] / 2, axis=0)
    typical = np.quantile(np.abs(x[::stride] / 2 - centre), 0.75, axis=0, method="lower")
    distance = np.zeros(len(x))
    for j in np.flatnonzero(typical > 0):
        np.maximum(distance, np.abs(x[:, j] / 2 - centre[j]) / typical[j], out=distance)
    if distance.max() <= _FAR or distance.min() > _FAR:
        return None
    near = np.flatnonzero(distance <= _FAR)[::stride]
    with_far = np.append(near, np.argsort(distance)[-20:])
    # The rank does not depend on the targets, so any will do.
    problem, degrees = Problem(x, lambda rows: x[rows, :1]), range(1, limit + 1)
    before, after = (problem.subset(rows).solve_each(degrees) for rows in (near, with_far))
    lost = (degree for degree, a, b in zip(degrees, before, after, strict=True) if b.rank < a.rank)
    return next(((degree, int(distance.argmax())) for degree in lost), None)
