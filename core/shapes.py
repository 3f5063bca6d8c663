"""The shapes on which generated rows lie before noise is added.

Each shape takes `dimensions` uniform numbers from 0 to 1 per row, which `at` turns into points on it.
`log_density` is the log of the density of such a point plus normal noise of standard deviation `noise`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, roots_sh_legendre

from .inputs import Floats

ARC_NODES, ARC_WEIGHTS = roots_sh_legendre(128)
# Few enough for their distances to every centre to stay in the processor's cache.
BLOCK_ROWS = 512


class Centres:
    """One or more points, each as likely as the others."""

    def __init__(self, centres: ArrayLike) -> None:
        self.centres = np.array(centres, dtype=float, ndmin=2)
        self.dimensions = 1 if len(self.centres) > 1 else 0

    def at(self, uniform: Floats) -> Floats:
        chosen = uniform[:, 0] * len(self.centres) if self.dimensions else np.zeros(len(uniform))
        return self.centres[chosen.astype(int)]

    def log_density(self, x: Floats, noise: float) -> Floats:
        return _log_mixture(x, self.centres, 1 / len(self.centres), noise)


@dataclass(frozen=True)
class Arc:
    """The points `path(t)`, for t uniform from 0 to 1."""

    path: Callable[[Floats], Floats] = field(repr=False)
    dimensions = 1

    def at(self, uniform: Floats) -> Floats:
        return self.path(uniform[:, 0])

    def log_density(self, x: Floats, noise: float) -> Floats:
        """The integral along the arc, by Gauss-Legendre quadrature."""
        return _log_mixture(x, self.path(ARC_NODES), ARC_WEIGHTS, noise)


@dataclass(frozen=True)
class Box:
    """The points origin + a axes[0] + b axes[1], for a and b uniform in their ranges.

    The axes must be at right angles.
    """

    a: tuple[float, float]
    b: tuple[float, float]
    origin: tuple[float, float] = (0, 0)
    axes: tuple[tuple[float, float], tuple[float, float]] = ((1, 0), (0, 1))
    dimensions = 2

    def at(self, uniform: Floats) -> Floats:
        start, end = np.transpose([self.a, self.b])
        return self.origin + (start + (end - start) * uniform) @ np.array(self.axes)

    def log_density(self, x: Floats, noise: float) -> Floats:
        """Along each axis, t from the middle of a side of 2h: (Φ((h - t) / σ) - Φ((-h - t) / σ)) / 2h."""
        lengths = np.linalg.norm(self.axes, axis=1)
        h = np.ptp([self.a, self.b], axis=1) * lengths / 2
        t = np.abs((x - self.at(np.array([0.5, 0.5]))) @ np.transpose(self.axes) / lengths)
        near, far = log_ndtr((h - t) / noise), log_ndtr((-h - t) / noise)
        return (near + np.log(-np.expm1(far - near) / (2 * h))).sum(axis=1)


Shape = Centres | Arc | Box


def _log_mixture(x: Floats, centres: Floats, weights: Floats | float, noise: float) -> Floats:
    """For each row of x, the log of Σ weight exp(-|x - centre|² / 2σ²) / 2πσ²."""
    # -|x - c|² / 2 = c·x - |c|² / 2 - |x|² / 2, and the last term is the same for every centre.
    slopes = centres / noise**2
    offsets = np.log(weights) - (centres**2).sum(axis=1) / (2 * noise**2)
    blocks = np.split(x, range(BLOCK_ROWS, len(x), BLOCK_ROWS))
    log_sum = np.concatenate([_log_sum_exp(slopes @ rows.T + offsets[:, None]) for rows in blocks])
    return log_sum - (x**2).sum(axis=1) / (2 * noise**2) - np.log(2 * np.pi * noise**2)


def _log_sum_exp(exponents: Floats) -> Floats:
    """log Σ exp of each column, without overflow."""
    largest = exponents.max(axis=0)
    # Terms below exp(-40) add nothing, and exp is slow where it underflows.
    return largest + np.log(np.exp(np.maximum(exponents - largest, -40)).sum(axis=0))
