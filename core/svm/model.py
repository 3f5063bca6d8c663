"""What a two-class solve returns: the decision function f(x), and the class that it gives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..duplicates import distinct_rows
from ..errors import InputError
from ..inputs import ColumnNames, Floats, Ints, Labels, as_labels, as_matrix, as_vector
from ..reprs import Result
from .kernels import Kernel, feature_map, gram, is_linear, weighted_sum

BLOCK_ROWS = 8192


class ReadOnlyResult(Result):
    """A result whose arrays cannot be changed."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)


@dataclass(frozen=True, repr=False, eq=False)
class Hyperplane(ReadOnlyResult):
    """f(x) = <w, phi(x) - phi(centre)> + at_centre. Unlike w'x + b, it loses no digits to a large offset."""

    kernel: Kernel | None
    centre: Floats
    w: Floats
    at_centre: float
    _shown = "w b kernel"

    @property
    def features(self) -> int:
        return len(self.centre)

    @property
    def b(self) -> float:
        return float(self.values(np.zeros((1, self.features)))[0])

    def phi(self, x: Floats) -> Floats:
        return feature_map(self.kernel, x, self.centre)

    def values(self, x: Floats) -> Floats:
        blocks = [self.phi(x[top : top + BLOCK_ROWS]) @ self.w for top in range(0, len(x), BLOCK_ROWS)]
        return np.concatenate(blocks) + self.at_centre

    def surface(self, xs: Floats, ys: Floats) -> Floats:
        if not is_linear(self.kernel):
            return _on_grid(self, xs, ys)
        across, up = (xs - self.centre[0]) * self.w[0], (ys - self.centre[1]) * self.w[1]
        return np.add.outer(up + self.at_centre, across)


@dataclass(frozen=True, repr=False, eq=False)
class KernelSum(ReadOnlyResult):
    """f(x) = sum_j coefficients_j k(vectors_j, x) + b, over the support vectors."""

    kernel: Kernel
    vectors: Floats
    coefficients: Floats
    b: float

    @property
    def features(self) -> int:
        return self.vectors.shape[1]

    def values(self, x: Floats) -> Floats:
        return weighted_sum(self.kernel, x, self.vectors, self.coefficients) + self.b

    def surface(self, xs: Floats, ys: Floats) -> Floats:
        if self.kernel.name != "rbf" or len(self.vectors) == 0:
            return _on_grid(self, xs, ys)
        # exp(-gamma (dx^2 + dy^2)) is a product of one factor per axis.
        across = gram(self.kernel, xs[:, None], self.vectors[:, :1])
        up = gram(self.kernel, ys[:, None], self.vectors[:, 1:])
        return (up * self.coefficients) @ across.T + self.b


def kernel_sum(kernel: Kernel, x: Floats, signed: Floats, b: float) -> KernelSum:
    """f for signed = y alpha. Equal rows make one term, so that a point with both labels cancels exactly."""
    support = np.flatnonzero(signed)
    first, inverse = distinct_rows(x[support])
    coefficients = np.bincount(inverse, signed[support]).astype(np.float64)
    used = np.abs(coefficients) > 1e-13 * np.bincount(inverse, np.abs(signed[support]))
    return KernelSum(kernel, x[support[first[used]]], coefficients[used], float(b))


@dataclass(frozen=True, repr=False, eq=False)
class Solution(ReadOnlyResult):
    """`classes` holds the -1 label, then the +1 label. `margin` is 1 / |w|, in the kernel's feature space.

    A value of f up to `resolution` is 0 but for rounding. `solver` names what found the answer.
    """

    function: Hyperplane | KernelSum
    classes: Labels
    columns: ColumnNames
    c: float | None
    objective: float
    margin: float
    resolution: float
    solver: str
    _shown = "w b margin objective c solver"

    @property
    def w(self) -> Floats | None:
        """None for a non-linear kernel."""
        f = self.function
        return f.w if isinstance(f, Hyperplane) and is_linear(f.kernel) else None

    @property
    def b(self) -> float:
        return self.function.b

    def decision_function(self, x: ArrayLike) -> Floats:
        """f(x) for each row."""
        points = as_matrix(x, features=self.function.features, columns=self.columns)
        return _without_overflow(self.function.values, points)

    def class_codes(self, values: Floats) -> Ints:
        """Indices into `classes` for values of f: 1 where f > 0, and 0 elsewhere, the boundary included."""
        return (values > self.resolution).view(np.int8)

    def predict(self, x: ArrayLike) -> Labels:
        return self.classes[self.class_codes(self.decision_function(x))]

    def surface(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """f on the grid of xs by ys, shape (len(ys), len(xs))."""
        if self.function.features != 2:
            raise InputError(f"A surface needs 2 features, but this SVM has {self.function.features}.")
        return _without_overflow(self.function.surface, as_vector(xs, "xs"), as_vector(ys, "ys"))


@dataclass(frozen=True, repr=False, eq=False)
class DualSolution(Solution):
    """`alpha` has one entry per row: exactly 0 off the support, and exactly C at the bound."""

    alpha: Floats
    kernel: Kernel | None
    _shown = "w b support margin objective c kernel solver"

    @property
    def support(self) -> Ints:
        return np.flatnonzero(self.alpha)


def solved_rows(x: ArrayLike, y: ArrayLike, dual: DualSolution) -> tuple[Floats, Floats]:
    """x, and y as -1 and +1, once it is clear that `dual` was solved on as many rows of these classes."""
    if not isinstance(dual, DualSolution):
        raise InputError(f"dual must be a result of svm.solve_dual, but it is a {type(dual).__name__}.")
    points = as_matrix(x, features=dual.function.features, columns=dual.columns)
    labels = as_labels(y, rows=len(points))
    if len(points) != len(dual.alpha) or not np.array_equal(np.unique(labels), dual.classes):
        raise InputError(
            f"x and y must be the {len(dual.alpha):,} solved rows, of classes {dual.classes[0]} and "
            f"{dual.classes[1]}, but they are {len(points):,} rows of {len(np.unique(labels)):,} classes."
        )
    return points, np.where(labels == dual.classes[1], 1.0, -1.0)


def _on_grid(f: Hyperplane | KernelSum, xs: Floats, ys: Floats) -> Floats:
    nodes = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    return f.values(nodes).reshape(len(ys), len(xs))


def _without_overflow(evaluate: Callable[..., Floats], *arguments: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        values = evaluate(*arguments)
    if not np.isfinite(values).all():
        largest = max(np.abs(argument).max() for argument in arguments)
        raise InputError(
            f"The SVM's decision value overflows on features as large as {largest:.3g}. "
            "Give points on the scale of the training rows."
        )
    return values
