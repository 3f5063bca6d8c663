"""Seeded toy data. Each generator maps (size, noise, random stream) to features and a target."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from .inputs import Floats, Labels

Sample = tuple[Floats, Labels]
Generator = Callable[[int, float, RandomState], Sample]


def moons(size: int, noise: float, random: RandomState) -> Sample:
    label = _balanced(size, 2, random)
    angle = random.uniform(0, np.pi, size)
    arc = np.column_stack([np.cos(angle), np.sin(angle)])
    return _jitter(np.where(label[:, None] == 0, arc, [1, 0.5] - arc), noise, random), label


def circles(size: int, noise: float, random: RandomState) -> Sample:
    label = _balanced(size, 2, random)
    return _jitter(_polar(1.5 - label, random.uniform(0, 2 * np.pi, size)), noise, random), label


def xor(size: int, noise: float, random: RandomState) -> Sample:
    quadrant = _balanced(size, 4, random)
    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[quadrant]
    return _jitter(signs * random.uniform(0.1, 1.5, (size, 2)), noise, random), quadrant % 2


def spirals(size: int, noise: float, random: RandomState) -> Sample:
    label = _balanced(size, 2, random)
    along = np.sqrt(random.uniform(0.02, 1, size))
    return _jitter(_polar(2.5 * along, np.pi * (3 * along + label)), noise, random), label


def blobs(size: int, noise: float, random: RandomState) -> Sample:
    label = _balanced(size, 3, random)
    return _jitter(_polar(np.ones(size), np.pi * (0.5 + label * 2 / 3)), noise, random), _letters(label)


def row_of_three(size: int, noise: float, random: RandomState) -> Sample:
    """Three classes along one line, which least squares on the raw features cannot all predict."""
    label = _balanced(size, 3, random)
    return _jitter(np.outer(label - 1, [1.6, 0.9]), noise, random), _letters(label)


def separable(size: int, noise: float, random: RandomState) -> Sample:
    """Labels -1 and 1 either side of an empty band; noise pushes points into it."""
    label = 2 * _balanced(size, 2, random) - 1
    along, across = random.uniform(-4, 4, size), label * random.uniform(0.7, 3, size)
    return _jitter(5 + np.outer(along, [0.94, 0.34]) + np.outer(across, [-0.34, 0.94]), noise, random), label


def sine_truth(x: Floats) -> Floats:
    return np.sin(2 * np.pi * x)


def sine(size: int, noise: float, random: RandomState) -> Sample:
    x = random.uniform(0, 1, (size, 1)).round(3)
    return x, _jitter(sine_truth(x[:, 0]), noise, random)


def _balanced(size: int, classes: int, random: RandomState) -> Labels:
    return random.permutation(size) % classes


def _letters(label: Labels) -> Labels:
    return np.array(list("ABC"))[label]


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _jitter(points: Floats, noise: float, random: RandomState) -> Floats:
    # Three decimals: what a table on screen shows is all there is to the number.
    return (points + noise * random.standard_normal(points.shape)).round(3)
