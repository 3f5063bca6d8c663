"""Sheet B's six functions, in its MATLAB layout: **one sample per column**. A 1-D x is one feature."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import knn, neighbors, polynomial
from ..errors import InputError
from ..inputs import ColumnNames, Floats, Ints, as_count, as_matrix, as_vector, column_names
from ..reprs import Result


@dataclass(frozen=True, repr=False, eq=False)
class KnnModel(Result):
    """All there is to a k-NN model: the training set (`x` is features x N), and k."""

    x: Floats
    y: Floats
    k: int
    feature_names: ColumnNames = None


def map_for_polynom(x: ArrayLike, k: int) -> Floats:
    """(k + 1) x N floats: the rows x^k, ..., x, 1. A power past float64's range is infinite."""
    with np.errstate(over="ignore"):
        return _one_row(x, "x") ** np.arange(as_count(k, "k", 0, polynomial.MAX_DEGREE), -1, -1)[:, None]


def train_regr_polynom(x: ArrayLike, y: ArrayLike, k: int) -> polynomial.Polynomial:
    """The model's `coefficients` follow the rows of `map_for_polynom`."""
    return polynomial.fit(_one_row(x, "x"), _one_row(y, "y"), k)


def pred_regr_polynom(model: polynomial.Polynomial, x: ArrayLike) -> Floats:
    return model.predict(_one_row(x, "x"))


def find_knn(xtr: ArrayLike, xtst: ArrayLike, k: int) -> Ints:
    """k x M indices from 0: column j lists test point j's neighbours, nearest first."""
    train = _samples(xtr, "xtr")
    return neighbors.nearest(train, _samples(xtst, "xtst", train.shape[1], _feature_names(xtr)), k).indices.T


def train_regr_knn(x: ArrayLike, y: ArrayLike, k: int) -> KnnModel:
    samples, targets = _samples(x, "x"), _one_row(y, "y")
    if len(targets) != len(samples):
        raise InputError(
            f"y must hold one value per column of x ({len(samples):,}), but it holds {len(targets):,}."
        )
    k = as_count(k, "k", 1, len(samples), "the number of training samples")
    return KnnModel(samples.T.copy(), targets.copy(), k, _feature_names(x))


def pred_regr_knn(model: KnnModel, x: ArrayLike) -> Floats:
    return knn.regress(model.x.T, model.y, _samples(x, "x", len(model.x), model.feature_names), model.k)


def _feature_names(x: Any) -> ColumnNames:
    """With one sample per column, a DataFrame's features are named by its index."""
    return column_names(x.T) if hasattr(x, "iloc") else None


def _samples(x: Any, name: str, features: int | None = None, names: ColumnNames = None) -> Floats:
    """The rest of `core` takes one sample per row."""
    if hasattr(x, "iloc"):
        samples = as_matrix(x.T, name, columns=names)
    else:
        matrix = as_matrix(x, name)
        samples = matrix.T if np.ndim(x) == 2 else matrix
    if features is not None and samples.shape[1] != features:
        raise InputError(
            f"{name} must be {features} x N, one sample per column, "
            f"but it is {samples.shape[1]} x {len(samples)}."
        )
    return samples


def _one_row(x: ArrayLike, name: str) -> Floats:
    return as_vector(_samples(x, name, 1), name)
