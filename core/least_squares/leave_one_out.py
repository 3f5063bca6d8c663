"""Leave-one-out from one fit, for speed: leaving out a row of leverage h divides its residual by 1 - h."""

from collections.abc import Iterator

import numpy as np

from ..inputs import Floats, Ints
from ..qr import HIGH_LEVERAGE, reported
from .solver import RANK_TOLERANCE, Fit, Problem, best_classes, shortest

# Rows of leverage near 1 are refitted for real while there are this few, or it takes this few operations.
_FEW_REFITS, _CHEAP_REFITS = 4, 2e7


def classes(problem: Problem, solution: Fit) -> Ints:
    """(2, rows): the index of each training row's predicted class, and the same with that row left out."""
    predicted = np.empty((2, len(problem.x)), dtype=int)
    for rows, fitted, left_out in residuals(problem, solution):
        targets = problem.targets(rows)
        predicted[0, rows], predicted[1, rows] = (
            best_classes(targets - fitted),
            best_classes(targets - left_out),
        )
    return predicted


def residuals(problem: Problem, solution: Fit) -> Iterator[tuple[slice | Ints, Floats, Floats]]:
    """(rows, their residuals, their residuals when left out of the fit), covering each row once."""
    count = len(problem.x)
    high = np.zeros(count, dtype=bool)
    for block in reported(solution.blocks(count)):
        design = solution.basis.at(problem.x[block])
        q = design @ solution.r_inverse
        leverage = np.einsum("ij,ij->i", q, q)
        errors = problem.targets(block) - design @ solution.weights
        low = leverage <= HIGH_LEVERAGE
        if low.all():
            yield block, errors, errors / (1 - leverage)[:, None]
        else:
            high[block] = ~low
            yield block.start + np.flatnonzero(low), errors[low], errors[low] / (1 - leverage[low, None])
    if len(rows := np.flatnonzero(high)):
        cost = len(rows) * count * len(solution.weights) * solution.rank
        left_out = _by_refitting if len(rows) <= _FEW_REFITS or cost <= _CHEAP_REFITS else _by_updating
        yield (
            rows,
            problem.targets(rows) - solution.predict(problem.x[rows]),
            left_out(problem, solution, rows),
        )


def _by_refitting(problem: Problem, solution: Fit, rows: Ints) -> Floats:
    if len(problem.x) == 1:
        return np.full_like(problem.targets(rows), np.nan)
    every_row, degree = np.arange(len(problem.x)), solution.basis.monomials.degree
    predictions = [
        problem.subset(np.delete(every_row, row)).solve(degree).predict(problem.x[[row]]) for row in rows
    ]
    return problem.targets(rows) - np.concatenate(predictions)


def _by_updating(problem: Problem, solution: Fit, rows: Ints) -> Floats:
    """Left-out residuals of rows with leverage near 1, without forming 1 - h.

    With H the hat matrix and e the residuals, row i's is -sum(H_ij e_j) / sum(H_ij^2) over j != i.
    If those H_ij all vanish, the row alone fixes one direction a of the weights w. Without the row, the
    shortest weights have nothing in that direction, and the residual is <a, w> / <a, a>.
    """
    basis, r_inverse, count = solution.basis, solution.r_inverse, len(problem.x)
    directions = r_inverse @ (basis.at(problem.x[rows]) @ r_inverse).T
    numerator, denominator = np.zeros((len(rows), solution.weights.shape[1])), np.zeros(len(rows))
    for block in solution.blocks(count):
        design = basis.at(problem.x[block])
        hat = design @ directions
        hat[np.arange(block.start, block.stop)[:, None] == rows] = 0.0
        numerator -= hat.T @ (problem.targets(block) - design @ solution.weights)
        denominator += np.square(hat).sum(axis=0)
    alone = np.sqrt(denominator / count) <= RANK_TOLERANCE * np.linalg.norm(directions, axis=0)
    counted = slice(1 if problem.free_bias else 0, None)
    a = basis.in_own_units(shortest(basis, solution.row_space, directions))[counted]
    w = basis.in_own_units(solution.weights)[counted]
    size = np.abs(a).max(axis=0)
    along_a = (a / size).T @ w / (np.square(a / size).sum(axis=0) * size)[:, None]
    return np.where(alone[:, None], along_a, numerator / denominator[:, None])
