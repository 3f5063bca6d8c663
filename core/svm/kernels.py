"""Kernels by LIBSVM's formulas: <a, b>, (gamma <a, b> + coef0)^degree and exp(-gamma |a - b|^2)."""

import math
from collections import Counter
from dataclasses import KW_ONLY, dataclass
from itertools import combinations_with_replacement
from numbers import Real

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..duplicates import distinct_rows
from ..errors import InputError
from ..inputs import Floats, as_count, as_matrix, check_choice

MAX_DEGREE = 10
MAX_MONOMIALS = 300
TILE = 320  # a tile of 640 x 320 kernel values stays in the processor's cache
# exp(-200) is nothing beside 1, and smaller values lead to slow subnormal arithmetic.
LEAST_EXPONENT = -200.0
FULL_PRECISION = 1e-14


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


def gram(kernel: Kernel, a: Floats, b: Floats, error: float = FULL_PRECISION) -> Floats:
    """k(a_i, b_j) for a polynomial or RBF kernel, shape (len(a), len(b)), to about this relative error."""
    with np.errstate(over="ignore", invalid="ignore"):
        if kernel.name == "polynomial":
            base = (kernel.gamma * a) @ b.T + kernel.coef0
            power = base.copy()
            for _ in range(kernel.degree - 1):
                power *= base
            return power
        exponent = _rbf_exponent(kernel.gamma, a, b, error)
    return np.exp(exponent, out=exponent)


def weighted_sum(kernel: Kernel, x: Floats, points: Floats, coefficients: Floats) -> Floats:
    """sum_j coefficients_j k(x_i, points_j) for each row of x, a block at a time."""
    sums = np.zeros(len(x))
    error = max(FULL_PRECISION, 1e-11 / np.abs(coefficients).max(initial=1))
    for left in range(0, len(points), TILE):
        columns = slice(left, left + TILE)
        for top in range(0, len(x), 2 * TILE):
            rows = slice(top, top + 2 * TILE)
            sums[rows] += gram(kernel, x[rows], points[columns], error) @ coefficients[columns]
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


def _rbf_exponent(gamma: float, a: Floats, b: Floats, error: float) -> Floats:
    """-gamma |a_i - b_j|^2, and no less than LEAST_EXPONENT."""
    origin, features = b.mean(axis=0), a.shape[1]
    left, right = np.ones((len(a), features + 2)), np.ones((len(b), features + 2))
    left[:, :features], right[:, :features] = a - origin, b - origin
    left[:, -1], right[:, -2] = (
        -gamma * np.einsum("ij,ij->i", side[:, :features], side[:, :features]) for side in (left, right)
    )
    largest = -min(left[:, -1].min(), right[:, -2].min())
    # |a|^2 + |b|^2 - 2 <a, b> is one fast product, but it cancels badly where the norms are large.
    if 2e-16 * largest <= error:
        right[:, :features] *= 2 * gamma
        exponent = left @ right.T
    else:
        exponent = scipy.spatial.distance.cdist(a, b, "sqeuclidean")
        exponent *= -gamma
    if 4 * largest < -LEAST_EXPONENT:
        return exponent
    return np.clip(exponent, LEAST_EXPONENT, 0, out=exponent)
