"""Expected squared error = bias^2 + variance + noise, for regression on one feature."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from . import progress, transform
from .errors import InputError
from .floats import overflow_as_inf
from .inputs import Floats, Labels, as_count, as_vector, column_names, in_training_order
from .methods import Method
from .methods.method import Job
from .reprs import Result
from .splits import random_stream

DRAWN_FITS = 20
MAX_RESAMPLES = 10_000
MOST_MEASURED_ROWS = 2_000


@dataclass(frozen=True, repr=False, eq=False)
class Decomposition(Result):
    """One entry per value of the setting. `fits` is (values, up to 20, grid); `mean_fit` is (values, grid).

    For the bootstrap `noise` is None and `bias_squared` includes it: real data cannot tell them apart.
    """

    values: Labels
    fits: Floats
    mean_fit: Floats
    bias_squared: Floats
    variance: Floats
    noise: float | None
    error: Floats
    _shown = "values bias_squared variance noise error"


@np.errstate(all="ignore")
def simulate(
    method: Method,
    x_train: ArrayLike,
    truth: Callable[[Floats], Floats],
    noise: float,
    grid: ArrayLike,
    *,
    resamples: int = 100,
    seed: int = 0,
) -> Decomposition:
    """Refit to y = truth(x) + normal noise of standard deviation `noise`, drawn afresh on the same x.

    The terms are means over the points of `grid` within the range of x. `error` is measured against
    fresh noisy targets there, so it equals their sum only to sampling error.
    """
    x, points = as_vector(x_train, "x_train"), _grid_points(grid, x_train)
    values, resamples = _checked(method, len(x), resamples)
    if not method.linear_in_y:
        raise InputError(
            f"Simulation needs predictions that are linear in y, but those of {method.title} are not."
        )
    if not isinstance(noise, Real) or not 0 <= noise <= 1e150:
        raise InputError(f"noise must be a standard deviation from 0 to 1e+150, but it is {noise}.")
    inside = (x.min() <= points) & (points <= x.max())
    if not inside.any():
        raise InputError(
            f"The grid must have a point in the range of x, {x.min():g} to {x.max():g}, but has none."
        )
    clean = as_vector(truth(x), "truth(x_train)", rows=len(x))
    wanted = as_vector(truth(points), "truth(grid)", rows=len(points))[inside]
    # Linear in y, the fit to noiseless targets is the mean fit exactly. A mean of the resamples would
    # leak variance into the bias, and most of all where the variance is largest.
    mean_fit = method.predict_path(x, clean, points, values)
    job = Job(
        x[:, None], clean, points[:, None], values, transform.learn(x[:, None]), np.empty(0), method.options
    )
    random = random_stream(seed)
    fits, variance, error = [], np.zeros(len(values)), np.zeros(len(values))
    for index in range(resamples):
        with progress.step(index, resamples):
            fit = np.asarray(method.solve(replace(job, y=random.normal(clean, noise))))
        variance += np.square(fit - mean_fit)[:, inside].mean(axis=1) / resamples
        error += np.square(fit[:, inside] - random.normal(wanted, noise)).mean(axis=1) / resamples
        if index < DRAWN_FITS:
            fits.append(fit)
    bias_squared = np.square(mean_fit[:, inside] - wanted).mean(axis=1)
    return Decomposition(
        values,
        np.stack(fits, axis=1),
        mean_fit,
        bias_squared,
        overflow_as_inf(variance),
        float(noise) ** 2,
        error,
    )


@np.errstate(all="ignore")
def bootstrap(
    method: Method,
    x_train: ArrayLike,
    y_train: ArrayLike,
    grid: ArrayLike,
    *,
    resamples: int = 100,
    seed: int = 0,
) -> Decomposition:
    """Refit to rows drawn with replacement, and judge each row only by the fits that did not draw it.

    Per row, the mean squared residual splits into the squared mean residual and the variance about it.
    """
    train = method.checked_rows(x_train, y_train, "x_train", "y_train")
    x, y = train.x, train.y
    values, resamples = _checked(method, len(x), resamples)
    if x.shape[1] != 1:
        raise InputError(f"Bias and variance are drawn for one feature, but x_train has {x.shape[1]}.")
    points = _grid_points(grid, x_train)
    random = random_stream(seed)
    measured = random.permutation(len(x))[:MOST_MEASURED_ROWS]
    fits, mean_fit = [], np.zeros((len(values), len(points)))
    count = np.zeros(len(measured))
    mean, scatter, squares = np.zeros((3, len(measured), len(values)))
    for index in range(resamples):
        draws = np.bincount(random.randint(len(x), size=len(x)), minlength=len(x))
        out = np.flatnonzero(draws[measured] == 0)
        query = np.append(points, x[measured[out]])
        with progress.step(index, resamples):
            path = method.predict_path(x.repeat(draws, axis=0), y.repeat(draws), query, values)
        mean_fit += path[:, : len(points)] / resamples
        if index < DRAWN_FITS:
            fits.append(path[:, : len(points)])
        residuals = (path[:, len(points) :] - y[measured[out]]).T
        # Welford's update: a variance that is not the difference of two large sums.
        count[out] += 1
        step = residuals - mean[out]
        mean[out] += step / count[out, None]
        scatter[out] += step * (residuals - mean[out])
        squares[out] += np.square(residuals)
    seen = count > 0
    if not seen.any():
        raise InputError(
            f"The bootstrap needs a row that some resample leaves out, but {resamples:,} resamples of "
            f"{len(x):,} training row(s) left out none. Use more rows."
        )
    bias_squared, variance, error = (
        overflow_as_inf(np.abs(term[seen]).mean(axis=0))
        for term in (np.square(mean), scatter / count[:, None], squares / count[:, None])
    )
    return Decomposition(
        values, np.stack(fits, axis=1), overflow_as_inf(mean_fit), bias_squared, variance, None, error
    )


def _grid_points(grid: ArrayLike, x_train: ArrayLike) -> Floats:
    return as_vector(in_training_order(grid, column_names(x_train), "grid"), "grid")


def _checked(method: Method, rows: int, resamples: int) -> tuple[Labels, int]:
    if method.task != "regression":
        raise InputError(
            f"Bias and variance need a regression method, but {method.title} is set to classify."
        )
    return method.values(rows, 1), as_count(resamples, "resamples", 2, MAX_RESAMPLES)
