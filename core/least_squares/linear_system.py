"""Least squares on the monomials of several features, for any number of target columns.

The work is done on u = (x - centre) / scale, where offsets and units cost no digits.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular

from .. import progress
from ..factorisation import SMALLEST_SLACK, overflow_as_inf, row_blocks, triangularise
from ..inputs import Floats, Ints
from . import monomials

# Singular values under this share of the largest count as zero, once every column has length 1.
RANK_TOLERANCE = 1e-12
# The shortest weights in x's units are given up if they are this much longer in u's: rounding would show.
_LARGEST_GROWTH = 1e7
# Rows of leverage near 1 are refitted for real while there are this few, or it takes this few operations.
_FEW_REFITS, _CHEAP_REFITS = 4, 2e7
# A row is far if it lies this many times further from the median than three quarters of the rows do.
_FAR = 10

# Target rows on demand, so that a one-hot matrix never has to exist whole.
Targets = Callable[[slice | Ints], Floats]


@dataclass(frozen=True)
class Basis:
    """Monomials of u. `centre`, `scale` and `origin` apply to x / 2, whose differences cannot overflow.

    Where the rank falls short, the weights made shortest are those on the monomials of x - origin.
    """

    monomials: monomials.Monomials
    centre: Floats
    scale: Floats
    origin: Floats

    def at(self, x: Floats) -> Floats:
        by_feature = np.multiply(x.T, 0.5, order="C")
        by_feature -= self.centre[:, None]
        by_feature /= self.scale[:, None]
        return self.monomials.at(by_feature.T)

    def sizes(self) -> Floats:
        """(terms, 1): how large each monomial is in x's units when it is 1 in u's."""
        return self.monomials.at(2 * self.scale[None]).T

    def in_own_units(self, weights: Floats) -> Floats:
        """Weights on the monomials of x - origin, from weights on those of u."""
        return self.monomials.shift((self.origin - self.centre) / self.scale) @ weights / self.sizes()


@dataclass(frozen=True)
class Solution:
    """`weights` is (terms, targets). `basis.at(x) @ whitener` is orthonormal on the training rows."""

    basis: Basis
    weights: Floats
    whitener: Floats
    row_space: Floats

    @property
    def rank(self) -> int:
        return self.whitener.shape[1]

    def blocks(self, rows: int) -> list[slice]:
        return row_blocks(rows, len(self.weights))

    def predict(self, x: Floats) -> Floats:
        parts = [self.basis.at(x[rows]) @ self.weights for rows in self.blocks(len(x))]
        return overflow_as_inf(np.concatenate(parts))


@dataclass(frozen=True)
class System:
    """Training rows and their targets. `free_bias` leaves the bias out of the minimum norm (degree 1)."""

    x: Floats
    targets: Targets
    free_bias: bool

    def solve(self, degree: int) -> Solution:
        return next(self.solve_each(range(degree, degree + 1)))

    def solve_each(self, degrees: range) -> Iterator[Solution]:
        """A solution per degree, all from one factorisation."""
        count, features = self.x.shape
        # A median keeps the bulk of the rows apart where one outlier would drag a mean away.
        sample = np.sort(self.x[:: 1 + count // 1000], axis=0)
        centre = sample[len(sample) // 2] / 2
        scale = np.zeros(features)
        for rows in row_blocks(count, features):
            by_feature = np.ascontiguousarray(self.x[rows].T)
            reach = np.maximum(by_feature.max(axis=1) / 2 - centre, centre - by_feature.min(axis=1) / 2)
            scale = np.maximum(scale, reach)
        scale[scale == 0] = 0.5
        full = Basis(monomials.up_to(features, degrees[-1]), centre, scale, np.zeros(features))
        blocks = row_blocks(count, len(full.monomials.terms))
        r, projected = triangularise((full.at(self.x[rows]), self.targets(rows)) for rows in blocks)
        if self.free_bias:
            # About the mean, which R's first row holds, the bias does not depend on the other weights.
            full = replace(full, origin=centre + scale * (r[0, 1:] / r[0, 0]))
        for degree in degrees:
            size = monomials.count(features, degree)
            basis = replace(full, monomials=monomials.up_to(features, degree))
            yield _solve_triangle(basis, r[:size, :size], projected[:size])

    def first_swamped(self, max_degree: int) -> tuple[int, int] | None:
        """The first degree at which a far row's powers drown the other rows in rounding, and that row.

        Adding rows can never lower the rank, so if the far rows seem to, float64 has run out of digits.
        """
        sample = self.x[:: 1 + len(self.x) // 1000] / 2
        centre = np.median(sample, axis=0)
        typical = np.quantile(np.abs(sample - centre), 0.75, axis=0, method="lower")
        reach = (np.abs(self.x / 2 - centre) / np.where(typical > 0, typical, np.inf)).max(axis=1)
        if reach.max() <= _FAR or reach.min() > _FAR:
            return None
        near = np.flatnonzero(reach <= _FAR)[:: 1 + len(self.x) // 1000]
        few = np.append(near, np.argsort(reach)[-20:])
        degrees = range(1, max_degree + 1)
        without, including = (
            [solution.rank for solution in self._only(rows).solve_each(degrees)] for rows in (near, few)
        )
        lost = [degree for degree, a, b in zip(degrees, without, including, strict=True) if b < a]
        return (lost[0], int(reach.argmax())) if lost else None

    def residuals(self, solution: Solution) -> Iterator[tuple[slice | Ints, Floats, Floats]]:
        """(rows, their residuals, their residuals when left out of the fit), covering each row once."""
        count = len(self.x)
        pivotal = []
        for block in solution.blocks(count):
            progress.report(block.start / count)
            design = solution.basis.at(self.x[block])
            whitened = design @ solution.whitener
            slack = 1.0 - np.einsum("ij,ij->i", whitened, whitened)
            residuals = self.targets(block) - design @ solution.weights
            safe = slack >= SMALLEST_SLACK
            if safe.all():
                yield block, residuals, residuals / slack[:, None]
            else:
                indices = np.arange(block.start, block.stop)
                pivotal.append(indices[~safe])
                yield indices[safe], residuals[safe], residuals[safe] / slack[safe, None]
        if pivotal:
            rows = np.concatenate(pivotal)
            residuals = self.targets(rows) - solution.predict(self.x[rows])
            cost = len(rows) * count * len(solution.weights) * solution.rank
            refit = len(rows) <= _FEW_REFITS or cost <= _CHEAP_REFITS
            yield rows, residuals, (self._refit if refit else self._downdate)(solution, rows)

    def _refit(self, solution: Solution, rows: Ints) -> Floats:
        if len(self.x) == 1:
            return np.full_like(self.targets(rows), np.nan)
        degree = solution.basis.monomials.degree
        predictions = [self._without(row).solve(degree).predict(self.x[row : row + 1]) for row in rows]
        return self.targets(rows) - np.concatenate(predictions)

    def _without(self, row: int) -> "System":
        return self._only(np.delete(np.arange(len(self.x)), row))

    def _only(self, kept: Ints) -> "System":
        return System(self.x[kept], lambda rows: self.targets(kept[rows]), self.free_bias)

    def _downdate(self, solution: Solution, rows: Ints) -> Floats:
        """Left-out residuals of rows with leverage near 1, without forming 1 - leverage.

        With H the hat matrix and e the residuals, row i's is -sum(H_ij e_j) / sum(H_ij^2) over j != i.
        If those H_ij all vanish, the row alone fixes one direction a of the weights w; without it the
        minimum norm removes that direction, and the residual is <a, w> / <a, a>.
        """
        basis, whitener = solution.basis, solution.whitener
        directions = whitener @ (basis.at(self.x[rows]) @ whitener).T
        pull = np.zeros((len(rows), solution.weights.shape[1]))
        slack = np.zeros(len(rows))
        for block in solution.blocks(len(self.x)):
            design = basis.at(self.x[block])
            hat = design @ directions
            hat[np.arange(block.start, block.stop)[:, None] == rows] = 0.0
            pull -= hat.T @ (self.targets(block) - design @ solution.weights)
            slack += np.square(hat).sum(axis=0)
        design_length = np.sqrt(len(self.x))
        alone = np.sqrt(slack) <= RANK_TOLERANCE * design_length * np.linalg.norm(directions, axis=0)
        counted = slice(1 if self.free_bias else 0, None)
        a = basis.in_own_units(_shortest(basis, solution.row_space, directions))[counted]
        w = basis.in_own_units(solution.weights)[counted]
        size = np.abs(a).max(axis=0)
        removed = (a / size).T @ w / (np.square(a / size).sum(axis=0) * size)[:, None]
        return np.where(alone[:, None], removed, pull / slack[:, None])


def _solve_triangle(basis: Basis, r: Floats, projected: Floats) -> Solution:
    lengths = np.linalg.norm(r, axis=0)
    lengths[lengths == 0] = 1.0
    left, singular, right = np.linalg.svd(r / lengths, full_matrices=False)
    rank = np.count_nonzero(singular > RANK_TOLERANCE * singular[0])
    whitener = right[:rank].T / singular[:rank] / lengths[:, None]
    row_space = right[:rank] * lengths
    weights = whitener @ (left[:, :rank].T @ projected)
    if rank < len(weights):
        weights = _shortest(basis, row_space, weights)
    return Solution(basis, weights, whitener, row_space)


def _shortest(basis: Basis, row_space: Floats, weights: Floats) -> Floats:
    """Of the weights with the same `row_space @ weights`, and so the same fit, the shortest in x's units."""
    from_own_units = basis.monomials.shift((basis.centre - basis.origin) / basis.scale)
    constraints = from_own_units.T @ row_space.T * basis.sizes()
    if not np.isfinite(constraints).all():
        return weights
    # Householder QR copes with rows of very different sizes if the largest come first.
    order = np.argsort(-np.abs(constraints).max(axis=1))
    q, r = np.linalg.qr(constraints[order])
    if not r.diagonal().all():
        return weights
    own = np.empty_like(weights)
    own[order] = q @ solve_triangular(r, row_space @ weights, trans="T", check_finite=False)
    change = from_own_units @ (own * basis.sizes()) - weights
    # Whatever rounding did above, keep only the part of the change that leaves the fit alone.
    span = np.linalg.qr(row_space.T)[0]
    shorter = weights + change - span @ (span.T @ change)
    safe = np.abs(change).max() <= _LARGEST_GROWTH * np.abs(weights).max()
    gains = np.linalg.norm(basis.in_own_units(shorter)) <= np.linalg.norm(basis.in_own_units(weights))
    return shorter if safe and gains else weights
