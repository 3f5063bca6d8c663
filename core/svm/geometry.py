"""The SVM as a picture: convex hulls, the shortest segment between them, and a line placed by eye."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..errors import InputError
from ..floats import EPSILON
from ..inputs import Floats, Ints, as_matrix, as_vector
from .limits import check_spread, two_classes
from .model import DualSolution, ReadOnlyResult, solved_rows


@dataclass(frozen=True, repr=False, eq=False)
class LineVerdict(ReadOnlyResult):
    """The line w'x + b = 0, with |w| = 1 and the +1 class on its positive side.

    `violated` rows are on the wrong side or on the line; with any of them, `margin` is 0.
    `nearest` holds every row at the least distance from the line.
    """

    w: Floats
    b: float
    margin: float
    nearest: Ints
    violated: Ints
    _shown = "w b margin nearest violated"


def hull_outline(points_2d: ArrayLike) -> Floats:
    """The convex hull's corners anticlockwise, shape (corners, 2): one for a point, two for a segment."""
    points = _in_the_plane(as_matrix(points_2d))
    halves = points / 2 - points[0] / 2
    ranges = np.abs(halves).max(axis=0)
    if not ranges.any():
        return points[:1].copy()
    unit = halves / np.where(ranges > 0, ranges, 1)
    along = unit[np.abs(unit).sum(axis=1).argmax()]
    if np.abs(unit @ [along[1], -along[0]]).max() <= 1e-12:
        return points[[(unit @ along).argmin(), (unit @ along).argmax()]]
    return points[scipy.spatial.ConvexHull(unit).vertices]


def closest_points(x: ArrayLike, y: ArrayLike, dual: DualSolution) -> Floats:
    """The ends of the shortest segment between the hulls, shape (2, features): the -1 class's end first.

    Each end is its class's support vectors, averaged with the alphas as weights.
    """
    points, signs = solved_rows(x, y, dual)
    if dual.c is not None or dual.w is None:
        raise InputError("The shortest segment between the hulls needs a linear SVM with a hard margin.")
    origin = points[dual.support[0]]
    ends = [np.average(points - origin, axis=0, weights=dual.alpha * (signs == sign)) for sign in (-1, 1)]
    return origin + np.array(ends)


def judge_line(x: ArrayLike, y: ArrayLike, p: ArrayLike, q: ArrayLike) -> LineVerdict:
    """The line through p and q as a classifier, facing the way that gets more rows right."""
    rows = two_classes(x, y)
    start, end = as_vector(p, "p"), as_vector(q, "q")
    if len(start) != 2 or len(end) != 2:
        raise InputError(f"p and q need 2 coordinates each, but they have {len(start)} and {len(end)}.")
    if (start == end).all():
        raise InputError(f"A line needs two different points, but both are ({start[0]:g}, {start[1]:g}).")
    with np.errstate(over="ignore"):
        offsets = np.vstack([_in_the_plane(rows.x), end]) - start
    check_spread(offsets)
    w = np.array([-offsets[-1, 1], offsets[-1, 0]]) / np.hypot(*offsets[-1])
    distances = rows.y * (offsets[:-1] @ w)
    rounding = 4 * EPSILON * ((np.abs(rows.x) + np.abs(start)) @ np.abs(w))
    if np.count_nonzero(distances < -rounding) > np.count_nonzero(distances > rounding):
        w, distances = -w, -distances
    violated = np.flatnonzero(distances <= rounding)
    least = float(np.abs(distances).min())
    nearest = np.flatnonzero(np.abs(distances) <= least * (1 + 1e-9) + rounding)
    return LineVerdict(w + 0.0, float(-w @ start) + 0.0, 0.0 if len(violated) else least, nearest, violated)


def _in_the_plane(points: Floats) -> Floats:
    if points.shape[1] != 2:
        raise InputError(f"This picture needs 2 features, but the rows have {points.shape[1]}.")
    return points
