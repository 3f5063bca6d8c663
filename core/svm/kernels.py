"""Kernels by LIBSVM's formulas: <a, b>, (gamma <a, b> + coef0)^degree and exp(-gamma |a - b|^2)."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import combinations_with_replacement
from numbers import Real

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .. import progress
from ..duplicates import distinct_rows
from ..errors import InputError
from ..inputs import Floats, as_count, as_matrix, check_choice

MAX_DEGREE = 10
MAX_MONOMIALS = 300
TILE = 320  # a tile of 640 x 320 kernel values stays in the processor's cache


@dataclass(frozen=True)
class Kernel:
    """`name` is "linear", "polynomial" or "rbf". Only the polynomial uses `degree` and `coef0`."""

    name: str
    _: KW_ONLY
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 1.0

    def __post_init__(self) -> None:
        check_choice(self.name, "The kernel", ("linear", "polynomial", "rbf"))
        as_count(self.degree, "The kernel's degree", 1, MAX_DEGREE)
        if not (isinstance(self.gamma, Real) and 0 < self.gamma < math.inf):
            raise InputError(f"gamma must be a positive, finite number, but it is {self.gamma}.")
        if not (isinstance(self.coef0, Real) and 0 <= self.coef0 < math.inf):
            raise InputError(
                f"coef0 must be a finite number, 0 or more, but it is {self.coef0}. "
                "Below 0 the polynomial is not an inner product."
            )


def is_linear(kernel: Kernel | None) -> bool:
    if not isinstance(kernel, Kernel | None):
        raise InputError(f'kernel must be a Kernel, such as Kernel("rbf", gamma=1), but it is {kernel!r}.')
    return kernel is None or kernel.name == "linear"


def written_out_width(kernel: Kernel | None, features: int) -> int | None:
    """The length of phi(x) if it is short enough to write out, which is faster and more accurate."""
    if kernel is None or kernel.name == "linear":
        return features
    count = math.comb(features + kernel.degree, kernel.degree)
    return count if kernel.name == "polynomial" and count <= MAX_MONOMIALS else None


def default_gamma(x: ArrayLike) -> float:
    """1 / (features x the variance of all entries), scikit-learn's "scale"; 1 if nothing varies."""
    points = as_matrix(x)
    largest = float(np.abs(points).max()) or 1.0
    deviation = float((points / largest).std()) * largest
    return 1 / (points.shape[1] * min(max(deviation, 1e-150), 1e150) ** 2) if deviation else 1.0


def gram(kernel: Kernel, a: Floats, b: Floats) -> Floats:
    """k(a_i, b_j) for a polynomial or RBF kernel, shape (len(a), len(b))."""
    if kernel.name == "polynomial":
        return _polynomial(kernel, a, b.T, np.matmul)
    from . import rbf

    values = np.empty((len(a), len(b)))
    for part in between_reports(len(a), b):
        rbf.gram(float(kernel.gamma), _packed(a[part]), _packed(b), values[part])
    return values


def between_reports(count: int, x: Floats) -> Iterator[slice]:
    """Slices of `count` points whose kernel values with x take some 30 ms each, so that a job can stop."""
    size = 1 + 500_000_000 // (1 + len(x) * (12 + x.shape[1]))
    for start in range(0, count, size):
        if start:
            progress.report(0)
        yield slice(start, start + size)


def lengths(kernel: Kernel, x: Floats) -> Floats:
    """|phi(x_i)|, the root of k(x_i, x_i), for a polynomial or RBF kernel."""
    return np.sqrt(_polynomial(kernel, x, x, np.vecdot)) if kernel.name == "polynomial" else np.ones(len(x))


def weighted_sum(kernel: Kernel, x: Floats, points: Floats, coefficients: Floats) -> Floats:
    """sum_j coefficients_j k(x_i, points_j) for each row of x, with no large matrix."""
    sums = np.zeros(len(x))
    if kernel.name == "rbf":
        from . import rbf

        rbf.add_weighted_sum(float(kernel.gamma), _packed(x), _packed(points), _packed(coefficients), sums)
        return sums
    for left in range(0, len(points), TILE):
        columns = slice(left, left + TILE)
        for top in range(0, len(x), 2 * TILE):
            rows = slice(top, top + 2 * TILE)
            sums[rows] += gram(kernel, x[rows], points[columns]) @ coefficients[columns]
    return sums


def gram_factor(kernel: Kernel, x: Floats) -> Floats:
    """One point for each row of x, such that their inner products are the kernel's values: K = L L'."""
    first, inverse = distinct_rows(x)
    factor, order, rank, _ = scipy.linalg.lapack.dpstrf(gram(kernel, x[first], x[first]), lower=True)
    return np.tril(factor)[np.argsort(order), :rank][inverse]


def feature_map(kernel: Kernel | None, x: Floats, origin: Floats) -> Floats:
    """phi(x) - phi(origin), where k(a, b) = <phi(a), phi(b)>, for a linear or polynomial kernel."""
    if kernel is None or kernel.name == "linear":
        with np.errstate(over="ignore"):
            return np.subtract(x, origin, order="F")  # column by column is faster for few features
    # Each monomial's difference is built factor by factor, to keep the digits that x and the origin share.
    root, constant = math.sqrt(kernel.gamma), math.sqrt(kernel.coef0)
    terms = list(combinations_with_replacement(range(x.shape[1] + 1), kernel.degree))[1:]
    columns = np.zeros((len(terms), len(x)))
    with np.errstate(over="ignore", invalid="ignore"):
        factors, steps = (np.ascontiguousarray(root * part.T) for part in (x, x - origin))
        for column, term in zip(columns, terms, strict=True):  # 0 in a term stands for the constant
            orders = math.factorial(kernel.degree) / math.prod(map(math.factorial, Counter(term).values()))
            at_origin = math.sqrt(orders) * np.power(constant, term.count(0))
            for feature in (index - 1 for index in term if index):
                column *= factors[feature]
                column += at_origin * steps[feature]
                at_origin *= root * origin[feature]
    return columns.T


@np.errstate(over="ignore", invalid="ignore")
def _polynomial(kernel: Kernel, a: Floats, b: Floats, product: np.ufunc) -> Floats:
    base = product(kernel.gamma * a, b) + kernel.coef0
    power = base.copy()
    for _ in range(kernel.degree - 1):
        power *= base
    return power


def _packed(values: Floats) -> Floats:
    """A writable copy in row order: numba would compile anew for each other kind of array."""
    return np.array(values, np.float64, order="C")
