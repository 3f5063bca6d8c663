"""The program over explicit coordinates, where every linear system is features x features."""

from contextlib import suppress

import numpy as np

from ..inputs import Floats, Ints
from .program import EPSILON, Iterate, Program, box, solve_factored


class LinearProgram(Program):
    """Centred `points` (rows, features) with their signs, and each row's bound on alpha."""

    def __init__(self, points: Floats, signs: Floats, upper: Floats) -> None:
        super().__init__(signs, *box(signs, upper))
        self.points, self.upper = points, upper
        self.magnitudes = np.abs(points)
        self.lengths = self.magnitudes @ np.ones(points.shape[1])
        sample = np.sort(self.magnitudes[:: 1 + len(points) // 64], axis=0)
        self.typical = sample[len(sample) // 2] ** 2
        self.typical_length = float(np.sqrt(self.typical.sum()) or self.lengths.max() or 1.0)

    def at(self, signed: Floats, weights: Floats, bias: float) -> Iterate:
        return Iterate(signed, weights, bias, self.target - bias - self.points @ weights)

    def refreshed(self, point: Iterate) -> Iterate:
        # Only after a wild step: otherwise the updated residual resolves more than a fresh one does.
        fresh = self.at(point.signed, point.weights, point.bias)
        return fresh if np.abs(fresh.residual - point.residual).max() > 1e-11 else point

    def squared_norm(self, point: Iterate) -> float:
        return float(point.weights @ point.weights)

    def rounding(self, point: Iterate) -> Floats:
        return 8 * EPSILON * (1 + abs(point.bias) + self.magnitudes @ np.abs(point.weights))

    def newton_goal(self, point: Iterate, base: Floats, free: Ints, sigma: float) -> tuple[Iterate, float]:
        width = len(point.weights)
        design = np.ones((len(free), width + 1))
        design[:, :width] = self.points.take(free, axis=0)
        downhill = sigma * (point.residual[free] @ design)
        downhill[:width] += base @ self.points - point.weights
        downhill[width] += base.sum()
        # Where sigma swamps the 1, this damping keeps the rounding in sum s_i x_i from moving w.
        ridge = np.zeros(width + 1)
        ridge[:width] = 1 / sigma + 1e-14 * len(free) * self.typical
        if len(free) == 0:
            ridge[width], downhill[width] = 1, 0
        step = solve_factored(_factor(design, ridge), downhill / sigma)
        turn, shift = step[:width], step[width]
        residual = point.residual - shift - self.points @ turn
        signed = base.copy()
        signed[free] += sigma * residual[free]
        return Iterate(signed, point.weights + turn, point.bias + shift, residual), float(turn @ turn)

    def solve_face(self, point: Iterate, free: Ints) -> Iterate:
        signed, weights = point.signed.copy(), point.weights
        if len(free) == 0:
            return self.at(signed, weights + self._drift(signed, weights), point.bias)
        # Measuring from one free row takes b, and the sum of s, out of the system.
        nearest = self.lengths[free].argmin()
        pivot, others = free[nearest], np.delete(free, nearest)
        edges = self.points[others] - self.points[pivot]
        left, values, right = np.linalg.svd(edges, full_matrices=False)
        rank = np.count_nonzero(values > 1e-14 * values.max(initial=0))
        left, right = left[:, :rank] / values[:rank], right[:rank]
        for _ in range(2):  # the second pass removes the rounding of the first
            signed[pivot] -= signed.sum()
            drift = self._drift(signed, weights)
            if rank < len(weights):
                weights = weights + (drift - (right @ drift) @ right)
            misfit = self.target[others] - self.target[pivot] - edges @ weights
            weights = weights + (misfit @ left) @ right
            correction = left @ (right @ (weights - signed @ self.points))
            signed[others] += correction
            signed[pivot] -= correction.sum()
        return self.at(signed, weights, self.target[pivot] - self.points[pivot] @ weights)

    def _drift(self, signed: Floats, weights: Floats) -> Floats:
        """sum s_i x_i - w, unless it is all rounding: under a huge C the sum cancels and w knows better."""
        drift = signed @ self.points - weights
        return drift * (np.abs(drift) > 8 * EPSILON * (np.abs(signed) @ self.magnitudes)).any()


def _factor(design: Floats, ridge: Floats) -> Floats:
    """L with L L' = design'design + diag(ridge); by QR where forming the product loses too many digits."""
    product = design.T @ design
    product.reshape(-1)[:: len(ridge) + 1] += ridge
    with suppress(np.linalg.LinAlgError):
        lower = np.asarray(np.linalg.cholesky(product), np.float64)
        if (lower.diagonal() ** 2 > 1e-9 * product.diagonal()).all():
            return lower
    longest_first = np.argsort(-np.abs(design).max(axis=1))
    stacked = np.vstack([design[longest_first], np.diag(np.sqrt(ridge))])
    return np.asarray(np.linalg.qr(stacked, mode="r")).T
