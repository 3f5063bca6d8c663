"""What a two-class solve returns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..inputs import Floats, Ints, Labels, as_matrix, as_vector
from .functions import Expansion, Plane
from .kernels import Kernel


@dataclass(frozen=True)
class Solution:
    """`classes` holds the -1 label, then the +1 label. `margin` is 1 / |w|, in the kernel's feature space.

    A value of f up to `resolution` is 0 but for rounding.
    """

    function: Plane | Expansion
    classes: Labels
    c: float | None
    objective: float
    margin: float
    resolution: float

    @property
    def w(self) -> Floats | None:
        """None for a non-linear kernel."""
        function = self.function
        return function.weights if isinstance(function, Plane) and function.polynomial is None else None

    @property
    def b(self) -> float:
        return self.function.intercept

    def decision_function(self, x: ArrayLike) -> Floats:
        return _finite(self.function.values, as_matrix(x, features=self.function.features))

    def predict(self, x: ArrayLike) -> Labels:
        """The +1 label where f(x) > 0. A point on the boundary gets the -1 label."""
        return self.classes[(self.decision_function(x) > self.resolution).astype(np.intp)]

    def surface(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """f on the grid of xs by ys, shape (len(ys), len(xs))."""
        if self.function.features != 2:
            raise InputError(f"A surface needs 2 features, but this SVM has {self.function.features}.")
        return _finite(self.function.surface, as_vector(xs, "xs"), as_vector(ys, "ys"))


@dataclass(frozen=True)
class DualSolution(Solution):
    """`alpha` has one entry per row: exactly 0 off the support, and exactly C at the bound."""

    alpha: Floats
    kernel: Kernel | None

    @property
    def support(self) -> Ints:
        return np.flatnonzero(self.alpha)


def _finite(evaluate: Callable[..., Floats], *arguments: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        values = evaluate(*arguments)
    if not np.isfinite(values).all():
        largest = max(np.abs(argument).max() for argument in arguments)
        raise InputError(
            f"The SVM's decision value overflows on features as large as {largest:.3g}. "
            "Give points on the scale of the training rows."
        )
    return values
