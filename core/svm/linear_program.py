"""The program over explicit coordinates, where every linear system is features x features."""

from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dposv

from ..inputs import Floats, Ints
from .program import EPSILON, Iterate, Program, box


class LinearProgram(Program):
    """Centred `points` (rows, features) with their signs, and each row's bound on alpha."""

    def __init__(self, points: Floats, signs: Floats, upper: Floats) -> None:
        super().__init__(signs, *box(signs, upper))
        self.points, self.upper = points, upper

    @cached_property
    def magnitudes(self) -> Floats:
        return np.abs(self.points)

    @cached_property
    def unit(self) -> float:
        """The squared length of a typical row."""
        sample = self.points[:: 1 + len(self.points) // 500]
        lengths = np.sort(np.einsum("ij,ij->i", sample, sample))
        return float(lengths[len(lengths) // 2] or lengths[-1] or 1.0)

    def at(self, signed: Floats, weights: Floats, bias: float) -> Iterate:
        return Iterate(signed, weights, bias, self.target - bias - self.points @ weights)

    def rounding(self, point: Iterate) -> Floats:
        return 8 * EPSILON * (1 + abs(point.bias) + self.magnitudes @ np.abs(point.weights))

    def newton_goal(self, point: Iterate, base: Floats, free: Ints, sigma: float) -> tuple[Iterate, float]:
        width = len(point.weights)
        design = np.ones((len(free), width + 1))
        design[:, :width] = self.points.take(free, axis=0)
        downhill = sigma * (point.residual[free] @ design)
        downhill[:width] += base @ self.points - point.weights
        downhill[width] += base.sum()
        hessian = sigma * (design.T @ design)
        diagonal = hessian.reshape(-1)[:: width + 2]
        diagonal *= 1 + 1e-14 * width  # keeps it positive definite where sigma swamps the 1
        diagonal[:width] += 1
        if len(free) == 0:
            diagonal[width], downhill[width] = 1, 0
        step = dposv(hessian, downhill)[1]
        turn, shift = step[:width], step[width]
        residual = point.residual - shift - self.points @ turn
        return Iterate(base, point.weights + turn, point.bias + shift, residual), float(turn @ turn)

    def solve_face(self, point: Iterate, free: Ints) -> Iterate:
        signed, weights = point.signed.copy(), point.weights
        if len(free) == 0:
            return self.at(signed, weights + self._drift(signed, weights), point.bias)
        # Measuring from one free row takes b, and the sum of s, out of the system.
        nearest = self.magnitudes[free].sum(axis=1).argmin()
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
