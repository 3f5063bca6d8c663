"""Two classes are separable exactly when their convex hulls do not meet."""

import numpy as np
import scipy

from ..duplicates import distinct_rows
from ..errors import NotSeparableError, Overlap
from ..inputs import Floats, Ints
from .limits import TwoClasses

TOUCHING = 1e-12  # of each feature's typical spread


def require_hulls_apart(rows: TwoClasses, points: Floats, linear: bool, subset: Ints) -> None:
    """Raise `NotSeparableError` if the hulls of a `subset` of the rows meet. `points` is phi(x), centred.

    They meet if there are weights >= 0 that sum to 1 in each class, with sum weight_i y_i phi(x_i) = 0.
    """
    chosen, y = points[subset], rows.y[subset]
    magnitudes = np.sort(np.abs(chosen), axis=0)
    typical = magnitudes[len(subset) // 2]
    # Neither a feature's unit nor one far row may make the other rows seem to touch.
    spreads = np.where(typical > 1e-9 * magnitudes[-2], typical, magnitudes[-1])
    system = np.vstack([(chosen / np.where(spreads > 0, spreads, 1)).T * y, y > 0, y < 0])
    lengths = np.abs(system).max(axis=0)
    system /= lengths
    sums = np.append(np.zeros(points.shape[1]), [1.0, 1.0])
    # An active-set method ends on a vertex, so on at most features + 2 rows, none of them redundant.
    weights = scipy.optimize.nnls(system, sums, maxiter=30 * len(subset))[0]
    if np.abs(system @ weights - sums).max() > TOUCHING:
        return
    require_one_label_per_point(rows, linear)  # the simpler reason, where there is one
    mixed, weights = subset[weights > TOUCHING], (weights / lengths)[weights > TOUCHING]
    negative, positive = (_listed(rows.numbers[mixed[rows.y[mixed] == sign]]) for sign in (-1, 1))
    where = "" if linear else " in the kernel's feature space"
    reason = (
        f"their convex hulls meet{where}. One point is both a mix of {negative} from one class and a mix of "
        f"{positive} from the other, and no hyperplane can have it on both sides"
    )
    raise _not_separable(rows, mixed, weights, reason, linear)


def require_one_label_per_point(rows: TwoClasses, linear: bool) -> None:
    """Raise `NotSeparableError` if two rows are the same point with different labels."""
    column = rows.x[:, 0]
    suspects = np.flatnonzero(np.isin(column, np.intersect1d(column[rows.y > 0], column[rows.y < 0])))
    first, inverse = distinct_rows(rows.x[suspects])
    pairs = np.column_stack([suspects[first[inverse]], suspects])
    clashes = pairs[rows.y[pairs[:, 0]] != rows.y[suspects]]
    if len(clashes):
        reason = f"{_listed(rows.numbers[clashes[0]])} are the same point with different labels"
        raise _not_separable(rows, clashes[0], np.ones(2), reason, linear)


def _not_separable(rows: TwoClasses, mixed: Ints, weights: Floats, reason: str, linear: bool) -> Exception:
    positive = rows.y[mixed] > 0
    point = weights[positive] @ rows.x[mixed[positive]]
    return NotSeparableError(
        f"The classes are not separable: {reason}. Use a soft margin, by giving C a value.",
        Overlap(point, rows.numbers[mixed].astype(np.intp), weights) if linear else None,
    )


def _listed(rows: Ints) -> str:
    names = [str(row + 1) for row in rows]
    if len(names) > 8:
        names[7:] = [f"{len(names) - 7} more"]
    return f"row {names[0]}" if len(names) == 1 else f"rows {', '.join(names[:-1])} and {names[-1]}"
