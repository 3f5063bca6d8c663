"""The known answer for generated data: the best possible model, its error, and any model's true error.

    posterior          P(c | x) = p(x, c) / p(x)
    Bayes classifier   the class with the largest posterior
    true error of g    E[1 - P(g(x) | x)], which for the Bayes classifier is the Bayes error

For y = f(x) + noise, the best model is f, and the true error of g is σ² + E[(g(x) - f(x))²].
Each expectation is a sum over fixed `points`: ask a model about them, and pass its answers to `error`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, softmax

from .datasets import DATASETS
from .errors import InputError
from .floats import overflow_as_inf
from .generators import DECIMALS, Recipe
from .inputs import Floats, Labels, as_labels, as_matrix, check_choice, encode_classes
from .reprs import ShortRepr
from .shapes import Centres, Shape

# Divides evenly among 2, 3 or 4 shapes, and among the mixture's 20 means.
POINTS = 7_980
MAX_NOISE = 100
# Without noise there is no density. This little gives the limit, in which the nearest shape wins.
LEAST_NOISE = 1e-6
# Beyond this, only the direction of x decides its posterior, and its square may overflow.
FAR = 1e8


@dataclass(frozen=True, repr=False, eq=False)
class Classification(ShortRepr):
    """The distribution of a recipe's rows, whose noise has the standard deviation `noise`."""

    recipe: Recipe
    noise: float
    _shown = "classes noise bayes_error"

    @property
    def classes(self) -> Labels:
        return np.unique(self.recipe.labels)

    def posterior(self, x: ArrayLike) -> Floats:
        """P(class | x), as (rows, classes)."""
        rows = as_matrix(x, features=2, columns=("x1", "x2"))
        rows = rows / np.maximum(1, np.hypot(*rows.T / FAR))[:, None]
        noise = max(self.noise, LEAST_NOISE)
        # The shapes are equally likely, so Bayes' rule is each one's share of the summed densities.
        of_shape = softmax([shape.log_density(rows, noise) for shape in self.recipe.shapes], axis=0)
        return of_shape.T @ (np.array(self.recipe.labels)[:, None] == self.classes)

    def predict(self, x: ArrayLike) -> Labels:
        """The Bayes classifier: the likeliest class of each row."""
        return self.classes[self.posterior(x).argmax(axis=1)]

    @cached_property
    def points(self) -> Floats:
        """Rows from the recipe, (M, 2), spread more evenly than random ones."""
        each = POINTS // len(self.recipe.shapes)
        return _read_only(np.vstack([_even_sample(shape, self.noise, each) for shape in self.recipe.shapes]))

    @cached_property
    def bayes_error(self) -> float:
        """The least error rate that any classifier can have."""
        return float(np.mean(1 - self._posterior_at_points.max(axis=1)))

    def error(self, predicted: ArrayLike) -> Any:
        """The true error rate of the labels predicted at `points`, given as (M,) or (settings, M)."""
        labels = _one_per_point(predicted, len(self.points))
        chosen = labels[..., None] == self.classes
        if np.count_nonzero(chosen) != labels.size:
            raise InputError(
                f"predicted must hold the labels {self.classes.tolist()}, "
                f"but it holds {labels[~chosen.any(axis=-1)].tolist()[0]!r}."
            )
        return np.tensordot(chosen, 1 - self._posterior_at_points, axes=2)[()] / len(self.points)

    @cached_property
    def _posterior_at_points(self) -> Floats:
        return self.posterior(self.points)


@dataclass(frozen=True, repr=False, eq=False)
class Regression(ShortRepr):
    """y = function(x) + normal noise of standard deviation `noise`, for x uniform from 0 to 1."""

    function: Callable[[Floats], Floats]
    noise: float
    _shown = "noise bayes_error"

    @cached_property
    def points(self) -> Floats:
        """Every value that the rounded x can take, (M, 1)."""
        return _read_only(np.linspace(0, 1, 10**DECIMALS + 1).round(DECIMALS)[:, None])

    @property
    def bayes_error(self) -> float:
        """The least mean squared error that any model can have: the noise's variance."""
        return self.noise**2

    def error(self, predicted: ArrayLike) -> Any:
        """The expected squared error of predictions at `points`, given as (M,) or (settings, M).

        It is infinite for a model that overflows.
        """
        values, x = _one_per_point(predicted, len(self.points)), self.points[:, 0]
        if values.dtype.kind not in "fiu":
            raise InputError(f"predicted must hold numbers, but its type is {values.dtype}.")
        with np.errstate(over="ignore"):
            # Half as many rows round to 0 or 1 as to any other x, so the trapezoid rule is exact.
            return self.bayes_error + np.trapezoid(overflow_as_inf((values - self.function(x)) ** 2), x)


Distribution = Classification | Regression


def of(name: str, noise: float | None = None) -> Distribution | None:
    """The distribution behind `datasets.load(name, noise=noise)`, or None if that set is not generated."""
    check_choice(name, "The data set", list(DATASETS))
    return _distribution(name, _as_noise(DATASETS[name].noise if noise is None else noise))


def mixture(means_by_class: Mapping[Any, ArrayLike], noise: float) -> Classification:
    """Equally likely classes, each an even mixture of N(mean, noise² I) over its rows of means."""
    labels = as_labels(list(means_by_class), "means_by_class")
    encode_classes(labels, "means_by_class")
    shapes = [
        Centres(as_matrix(means, f"The means of class {label}", features=2, columns=("x1", "x2")))
        for label, means in means_by_class.items()
    ]
    return Classification(Recipe(shapes, labels.tolist()), _as_noise(noise))


@lru_cache(maxsize=32)
def _distribution(name: str, noise: float) -> Distribution | None:
    dataset = DATASETS[name]
    if isinstance(dataset.generator, Recipe):
        return Classification(dataset.generator, noise)
    return Regression(dataset.truth, noise) if dataset.truth else None


def _even_sample(shape: Shape, noise: float, count: int) -> Floats:
    """`count` noisy points of a shape, made from quasi-random numbers in place of random ones."""
    uniform = _quasi_random(count, shape.dimensions + 2)
    return shape.at(uniform[:, :-2]) + noise * ndtri(uniform[:, -2:])


def _quasi_random(count: int, dimensions: int) -> Floats:
    """Points that fill the unit cube evenly: equal steps on the first axis, irrational ones on the others."""
    steps = [1 / count, (5**0.5 - 1) / 2, 2**0.5 - 1, 3**0.5 - 1][:dimensions]
    return np.outer(np.arange(count) + 0.5, steps) % 1


def _as_noise(noise: float) -> float:
    if not isinstance(noise, Real) or not 0 <= noise <= MAX_NOISE:
        raise InputError(f"noise must be a number from 0 to {MAX_NOISE}, but it is {noise!r}.")
    return float(noise)


def _one_per_point(predicted: ArrayLike, count: int) -> Labels:
    wanted = f"predicted must hold a value for each of `points`, as ({count},) or (settings, {count})"
    try:
        values = np.asarray(predicted)
    except ValueError:
        raise InputError(f"{wanted}, but its rows differ in length.") from None
    if values.shape[-1:] != (count,):
        raise InputError(f"{wanted}, but its shape is {values.shape}.")
    return values


def _read_only(values: Floats) -> Floats:
    """Distributions are cached and shared, so no caller may change their arrays."""
    values.flags.writeable = False
    return values
