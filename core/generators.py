"""Seeded toy data. Each generator maps (size, noise, random stream) to features and a target.

A classification set is a `Recipe`. Its rows are drawn here, and `truth` works out its Bayes classifier.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from .inputs import Floats, Labels
from .reprs import ShortRepr
from .shapes import Arc, Box, Centres, Shape

Sample = tuple[Floats, Labels]
Generator = Callable[[int, float, RandomState], Sample]

# What a table on screen shows is all there is to the number.
DECIMALS = 3
# Draws means whose Bayes error is near the book's, with a boundary that no straight line follows.
MIXTURE_SEED = 105


@dataclass(frozen=True, repr=False, eq=False)
class Recipe(ShortRepr):
    """Deal the rows evenly among the shapes, put each at random on its shape, and add normal noise."""

    shapes: Sequence[Shape]  # all of one kind
    labels: Sequence[Any]  # the class of each shape
    order: Literal["C", "F"] = "C"  # random numbers are dealt row by row, or column by column
    _shown = "labels"

    def __call__(self, size: int, noise: float, random: RandomState) -> Sample:
        dealt = random.permutation(size) % len(self.shapes)
        dimensions = self.shapes[0].dimensions
        uniform = random.random_sample(size * dimensions).reshape((size, dimensions), order=self.order)
        points = np.empty((size, 2))
        for number, shape in enumerate(self.shapes):
            rows = np.flatnonzero(dealt == number)
            points[rows] = shape.at(uniform.take(rows, axis=0))
        return _add_noise(points, noise, random), np.array(self.labels)[dealt]


def _polar(radius: ArrayLike, angle: ArrayLike) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _spiral(t: Floats) -> Floats:
    # The square root spreads the rows about evenly along the arm.
    along = np.sqrt(0.02 + 0.98 * t)
    return _polar(2.5 * along, 3 * np.pi * along)


def _mixture_means(seed: int) -> Floats:
    """Ten means from N((1, 0), I) and ten from N((0, 1), I), as in The Elements of Statistical Learning."""
    return np.array([[[1, 0]], [[0, 1]]]) + RandomState(seed).standard_normal((2, 10, 2))


moons = Recipe([Arc(lambda t: _polar(1, np.pi * t)), Arc(lambda t: [1, 0.5] - _polar(1, np.pi * t))], [0, 1])

circles = Recipe(
    [Arc(lambda t: _polar(1.5, 2 * np.pi * t)), Arc(lambda t: _polar(0.5, 2 * np.pi * t))], [0, 1]
)

spirals = Recipe([Arc(_spiral), Arc(lambda t: -_spiral(t))], [0, 1])

xor = Recipe(
    [Box((0.1 * s1, 1.5 * s1), (0.1 * s2, 1.5 * s2)) for s1, s2 in [(1, 1), (-1, 1), (-1, -1), (1, -1)]],
    [0, 1, 0, 1],
)

# Either side of an empty band; noise pushes points into it.
separable = Recipe(
    [Box((-4, 4), (0.7 * side, 3 * side), (5, 5), ((0.94, 0.34), (-0.34, 0.94))) for side in (-1, 1)],
    [-1, 1],
    order="F",
)

blobs = Recipe([Centres(_polar(1, np.pi * (0.5 + third * 2 / 3))) for third in range(3)], ["A", "B", "C"])

# Least squares on the raw features cannot predict all three of these classes.
row_of_three = Recipe([Centres([-1.6, -0.9]), Centres([0, 0]), Centres([1.6, 0.9])], ["A", "B", "C"])

mixture = Recipe([Centres(means) for means in _mixture_means(MIXTURE_SEED)], [0, 1])


def sine_truth(x: Floats) -> Floats:
    return np.sin(2 * np.pi * x)


def sine(size: int, noise: float, random: RandomState) -> Sample:
    x = random.uniform(0, 1, (size, 1)).round(DECIMALS)
    return x, _add_noise(sine_truth(x[:, 0]), noise, random)


def _add_noise(points: Floats, noise: float, random: RandomState) -> Floats:
    return (points + noise * random.standard_normal(points.shape)).round(DECIMALS)
