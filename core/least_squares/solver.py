"""W~ = pinv(X~) T, computed so that the offsets and units of the features cost no digits.

The features become u = (x - centre) / scale. One QR factorisation of their monomials serves every degree,
and the singular values of R give the rank. Only the final weights are converted back to x's own units.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack, solve_triangular

from .. import qr
from ..floats import overflow_as_inf, same_to_rounding
from ..inputs import Floats, Ints
from . import monomials

# Singular values under this share of the largest count as zero, once every column has length 1.
RANK_TOLERANCE = 1e-12
# Scores this close are level. They sum to 1 over the classes, so this suits data in any units.
SCORE_TIE = 1e-9
# The shortest weights in x's units are given up if they are this much longer in u's: rounding would show.
_LARGEST_GROWTH = 1e7


@dataclass(frozen=True)
class Basis:
    """Monomials of u. `centre`, `scale` and `origin` apply to x / 2, whose differences cannot overflow.

    Weights in "own units" are those on the monomials of x - origin. They are the ones made shortest.
    """

    monomials: monomials.Monomials
    centre: Floats
    scale: Floats
    origin: Floats

    def at(self, x: Floats) -> Floats:
        """(rows, terms): the design matrix."""
        by_feature = np.multiply(x.T, 0.5, order="C")
        by_feature -= self.centre[:, None]
        by_feature /= self.scale[:, None]
        return self.monomials.at(by_feature.T)

    def term_units(self) -> Floats:
        """(terms, 1): how large each monomial is in x's units when it is 1 in u's."""
        return self.monomials.at(2 * self.scale[None]).T

    def in_own_units(self, weights: Floats) -> Floats:
        return self.monomials.shift((self.origin - self.centre) / self.scale) @ weights / self.term_units()


@dataclass(frozen=True)
class Fit:
    """`weights` is (terms, targets). On the training rows, `basis.at(x) @ r_inverse` is an orthonormal Q.

    The rows of `row_space` span those of the design matrix, so the fit depends only on `row_space @ weights`.
    """

    basis: Basis
    weights: Floats
    r_inverse: Floats
    row_space: Floats

    @property
    def rank(self) -> int:
        return len(self.row_space)

    def blocks(self, rows: int) -> list[slice]:
        return qr.row_blocks(rows, len(self.weights))

    def predict(self, x: Floats) -> Floats:
        """(rows, targets)."""
        parts = [self.basis.at(x[rows]) @ self.weights for rows in self.blocks(len(x))]
        return overflow_as_inf(np.concatenate(parts))

    def classify(self, x: Floats) -> Ints:
        """(rows,): the index of the class with the largest score."""
        return np.concatenate([best_classes(self.predict(x[rows])) for rows in self.blocks(len(x))])


@dataclass(frozen=True)
class Problem:
    """Training rows, and a function that gives rows of T, so that a one-hot matrix need not exist whole.

    `free_bias` leaves the bias out of the length of the weights, as linear regression does.
    """

    x: Floats
    targets: Callable[[slice | Ints], Floats]
    free_bias: bool = False

    def subset(self, kept: Ints) -> "Problem":
        return Problem(self.x[kept], lambda rows: self.targets(kept[rows]), self.free_bias)

    def solve(self, degree: int) -> Fit:
        return next(self.solve_each(range(degree, degree + 1)))

    def solve_each(self, degrees: range) -> Iterator[Fit]:
        count, features = self.x.shape
        x, centre, scale = _centre_and_scale(self.x)
        full = Basis(monomials.up_to(features, degrees[-1]), centre, scale, np.zeros(features))
        blocks = qr.reported(qr.row_blocks(count, len(full.monomials.terms)))
        r, projected = qr.factorise((full.at(x[rows]), self.targets(rows)) for rows in blocks)
        if self.free_bias:
            # About the mean, which R's first row holds, the bias does not depend on the other weights.
            full = replace(full, origin=centre + scale * (r[0, 1:] / r[0, 0]))
        for degree in degrees:
            size = monomials.count(features, degree)
            basis = replace(full, monomials=monomials.up_to(features, degree))
            yield _solve_triangle(basis, r[:size, :size], projected[:size])


def best_classes(scores: Floats) -> Ints:
    """The column of each row's largest score; of level scores, the first."""
    by_class = np.ascontiguousarray(scores.T)
    return (by_class >= by_class.max(axis=0) - SCORE_TIE).argmax(axis=0)


def _centre_and_scale(x: Floats) -> tuple[Floats, Floats, Floats]:
    """x with the columns that vary only by rounding made constant, and the centre and scale of x / 2."""
    # A median keeps the bulk of the rows apart where one outlier would drag a mean away.
    sample = np.sort(x[:: 1 + len(x) // 1000], axis=0)
    low = high = median = sample[len(sample) // 2]
    for rows in qr.row_blocks(*x.shape):
        by_feature = np.ascontiguousarray(x[rows].T)
        low, high = np.minimum(low, by_feature.min(axis=1)), np.maximum(high, by_feature.max(axis=1))
    centre = median / 2
    scale = np.maximum(high / 2 - centre, centre - low / 2)
    if (constant := same_to_rounding(low, high) | (scale == 0)).any():
        x = np.where(constant, median, x) if scale[constant].any() else x
        scale[constant] = np.maximum(np.abs(centre[constant]), 0.5)
    return x, centre, scale


def _solve_triangle(basis: Basis, r: Floats, projected: Floats) -> Fit:
    """The solution of R W = Q'T."""
    lengths = np.linalg.norm(r, axis=0)
    lengths[lengths == 0] = 1.0
    if len(r) == len(lengths):
        r_inverse, is_singular = lapack.dtrtri(r)
        # This bounds the condition number, so the rank is surely full and the slower SVD is not needed.
        if not is_singular and np.linalg.norm(r_inverse * lengths[:, None]) * len(r) < 1 / RANK_TOLERANCE:
            return Fit(basis, r_inverse @ projected, r_inverse, r)
    left, singular, right = np.linalg.svd(r / lengths, full_matrices=False)
    rank = np.count_nonzero(singular > RANK_TOLERANCE * singular[0])
    r_inverse = right[:rank].T / singular[:rank] / lengths[:, None]
    row_space = right[:rank] * lengths
    weights = r_inverse @ (left[:, :rank].T @ projected)
    if rank < len(weights):
        weights = shortest(basis, row_space, weights)
    return Fit(basis, weights, r_inverse, row_space)


def shortest(basis: Basis, row_space: Floats, weights: Floats) -> Floats:
    """Of the weights with the same fit, the shortest in x's own units, unless rounding would spoil them."""
    from_own_units = basis.monomials.shift((basis.centre - basis.origin) / basis.scale)
    constraints = from_own_units.T @ row_space.T * basis.term_units()
    # Householder QR copes with rows of very different sizes if the largest come first.
    order = np.argsort(-np.abs(constraints).max(axis=1))
    q, r = np.linalg.qr(constraints[order])
    if not (np.isfinite(r).all() and r.diagonal().all()):
        return weights
    own = np.empty_like(weights)
    own[order] = q @ solve_triangular(r, row_space @ weights, trans="T", check_finite=False)
    change = from_own_units @ (own * basis.term_units()) - weights
    # Whatever rounding did above, keep only the part of the change that leaves the fit alone.
    span = np.linalg.qr(row_space.T)[0]
    changed = weights + change - span @ (span.T @ change)
    is_safe = np.abs(change).max() <= _LARGEST_GROWTH * np.abs(weights).max()
    is_shorter = np.linalg.norm(basis.in_own_units(changed)) <= np.linalg.norm(basis.in_own_units(weights))
    return changed if is_safe and is_shorter else weights
