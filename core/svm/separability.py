"""Two classes are separable exactly when their convex hulls do not meet."""

import numpy as np
import scipy

from ..errors import NotSeparableError, Overlap
from ..inputs import Floats, Ints
from .duplicates import contradiction

TOUCHING = 1e-12  # of each feature's typical spread


class HullsMeet(Exception):
    """These rows of a program, mixed by these weights, give the same point in both classes."""

    def __init__(self, rows: Ints, weights: Floats) -> None:
        self.rows, self.weights = rows, weights


def check_hulls_apart(points: Floats, signs: Floats, rows: Ints) -> None:
    """Look among `rows` for weights >= 0 that sum to 1 in each class, with sum weight_i y_i x_i = 0."""
    chosen, positive = points[rows], signs[rows] > 0
    sizes = np.sort(np.abs(chosen), axis=0)
    typical = sizes[len(rows) // 2]
    # Neither a feature's unit nor one far row may make the other rows seem to touch.
    spreads = np.where(typical > 1e-9 * sizes[-2], typical, sizes[-1])
    system = np.vstack([(chosen / np.where(spreads > 0, spreads, 1)).T * signs[rows], positive, ~positive])
    lengths = np.abs(system).max(axis=0)
    system /= lengths
    sums = np.append(np.zeros(points.shape[1]), [1.0, 1.0])
    # An active-set method ends on a vertex, so on at most features + 2 rows, none of them redundant.
    weights = scipy.optimize.nnls(system, sums, maxiter=30 * len(rows))[0]
    if np.abs(system @ weights - sums).max() <= TOUCHING:
        used = weights > TOUCHING
        raise HullsMeet(rows[used], (weights / lengths)[used])


def not_separable(x: Floats, signs: Floats, numbers: Ints, meeting: HullsMeet, linear: bool) -> Exception:
    """The error for a student. `numbers` gives each row's place in the table that they see."""
    twins = contradiction(x, signs)
    rows, weights = (meeting.rows, meeting.weights) if twins is None else (twins, np.ones(2))
    positive = signs[rows] > 0
    if twins is not None:
        reason = f"{_listed(numbers[rows])} are the same point with different labels"
    else:
        where = "" if linear else " in the kernel's feature space"
        reason = (
            f"their convex hulls meet{where}. One point is both a mix of {_listed(numbers[rows[~positive]])} "
            f"from one class and a mix of {_listed(numbers[rows[positive]])} from the other, "
            "and no hyperplane can have it on both sides"
        )
    overlap = Overlap(weights[positive] @ x[rows[positive]], numbers[rows].astype(np.intp), weights)
    return NotSeparableError(
        f"The classes are not separable: {reason}. Use a soft margin, by giving C a value.",
        overlap if linear else None,
    )


def _listed(rows: Ints) -> str:
    names = [str(row + 1) for row in rows]
    if len(names) > 8:
        names[7:] = [f"{len(names) - 7} more"]
    return f"row {names[0]}" if len(names) == 1 else f"rows {', '.join(names[:-1])} and {names[-1]}"
