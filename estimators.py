"""Fitscope's methods as scikit-learn estimators, for `Pipeline`, `GridSearchCV` and the like.

Each class checks its input as scikit-learn does, calls `core`, and gives the result scikit-learn's names.
"""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fitscope.core import knn, least_squares, neighbors, polynomial, svm
from fitscope.core.errors import InputError
from fitscope.core.inputs import (
    Floats,
    Ints,
    Labels,
    as_count,
    as_vector,
    check_choice,
    class_code,
    encode_classes,
    in_training_order,
)
from fitscope.core.neighbors.distances import TrainingPoints

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'fitscope.estimators needs scikit-learn 1.6 or later. Run: pip install "scikit-learn>=1.6"'
    ) from error

__all__ = ["KNNClassifier", "KNNRegressor", "LeastSquaresClassifier", "PolynomialRegressor", "SVMClassifier"]


class _Estimator(BaseEstimator):
    n_features_in_: int
    feature_names_in_: Labels

    def _training_rows(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels]:
        """Checked copies, so that a later change to the caller's arrays leaves the fit alone."""
        # Forget the last fit, which must not answer for this one if this one fails.
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        classifies = isinstance(self, ClassifierMixin)
        x, targets = validate_data(
            self,
            X,
            y,
            dtype=np.float64,
            copy=True,
            y_numeric=not classifies,
            ensure_min_samples=2 if classifies else 1,
        )
        if classifies:
            check_classification_targets(targets)
        return x, targets.copy()

    def _queries(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)


class _KNN(_Estimator):
    k: int
    weights: str
    metric: str
    scale: ArrayLike | None
    exact_ties: bool

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_samples_fit_")

    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances and rows of each query's neighbours, nearest first. Without `X`, leave-one-out."""
        check_is_fitted(self)
        k = self.k if n_neighbors is None else n_neighbors
        near = neighbors.nearest(self._x, None if X is None else self._queries(X), k, **self._distance)
        return (near.distances, near.indices) if return_distance else near.indices

    @property
    def _distance(self) -> dict[str, Any]:
        return {"metric": self.metric, "scale": self._scale, "exact_ties": self.exact_ties}

    def _keep(self, x: Floats, y: Labels) -> Self:
        """The training rows are the model, so fitting only checks the parameters and keeps the rows."""
        as_count(self.k, "k", 1, len(x), f"the number of training rows, n_samples={len(x)}")
        check_choice(self.weights, "weights", knn.WEIGHTS)
        names = tuple(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        scale = in_training_order(self.scale, names, "scale")
        self._x, self._y = x, y
        self._scale = TrainingPoints(x, self.metric, scale, self.exact_ties).scale.copy()
        self.n_samples_fit_ = len(x)
        return self


class KNNClassifier(ClassifierMixin, _KNN):
    """The vote of the k nearest rows. Of rows equally far away, the earlier is nearer.

    A level vote goes to `y_tie` if that is among the leaders, and else to the leader with the nearest member.
    """

    def __init__(
        self,
        k: int = 5,
        y_tie: object = None,
        *,
        weights: str = "uniform",
        metric: str = "euclidean",
        scale: ArrayLike | None = None,
        exact_ties: bool = True,
    ) -> None:
        self.k, self.y_tie, self.weights = k, y_tie, weights
        self.metric, self.scale, self.exact_ties = metric, scale, exact_ties

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, labels = self._training_rows(X, y)
        self.classes_, codes = encode_classes(labels)
        self._tie_code()
        return self._keep(x, codes)

    def predict(self, X: ArrayLike) -> Labels:
        query = self._queries(X)
        codes = knn.classify(
            self._x, self._y, query, self.k, self._tie_code(), self.weights, **self._distance
        )
        return self.classes_[codes]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote, (rows, classes). Level votes have equal shares, whoever wins."""
        query = self._queries(X)
        return knn.vote_shares(self._x, self._y, query, self.k, weights=self.weights, **self._distance)

    def _tie_code(self) -> int | None:
        return None if self.y_tie is None else class_code(self.classes_, self.y_tie, "y_tie")


class KNNRegressor(RegressorMixin, _KNN):
    """The mean or median target of the k nearest rows. Of rows equally far away, the earlier is nearer."""

    def __init__(
        self,
        k: int = 5,
        *,
        aggregate: str = "mean",
        weights: str = "uniform",
        metric: str = "euclidean",
        scale: ArrayLike | None = None,
        exact_ties: bool = True,
    ) -> None:
        self.k, self.aggregate, self.weights = k, aggregate, weights
        self.metric, self.scale, self.exact_ties = metric, scale, exact_ties

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, targets = self._training_rows(X, y)
        check_choice(self.aggregate, "aggregate", knn.AGGREGATES)
        return self._keep(x, as_vector(targets))

    def predict(self, X: ArrayLike) -> Floats:
        query = self._queries(X)
        return knn.regress(self._x, self._y, query, self.k, self.aggregate, self.weights, **self._distance)


class _Solved(_Estimator):
    """An estimator whose fit is one result of `core`, kept as `model_`."""

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")


class PolynomialRegressor(RegressorMixin, _Solved):
    """The polynomial of at most `degree` with the least squared error. The features need no scaling.

    `coef_` follows the columns of `PolynomialFeatures(degree, include_bias=False)`: lowest power first.
    """

    model_: polynomial.Polynomial | least_squares.Regression

    def __init__(self, degree: int = 3, *, ridge: float = 0.0) -> None:
        self.degree, self.ridge = degree, ridge

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, targets = self._training_rows(X, y)
        if x.shape[1] == 1 or self.degree == 0:
            self.model_ = polynomial.fit(x[:, 0], targets, self.degree, ridge=self.ridge)
        elif self.ridge == 0:
            self.model_ = least_squares.fit_regression(x, targets, degree=self.degree)
        else:
            raise InputError(f"A ridge needs exactly one feature, but X has {x.shape[1]}. Set ridge=0.")
        return self

    def predict(self, X: ArrayLike) -> Floats:
        query = self._queries(X)
        return self.model_.predict(query[:, 0] if isinstance(self.model_, polynomial.Polynomial) else query)

    @property
    def coef_(self) -> Floats:
        return self._weights()[1:]

    @property
    def intercept_(self) -> float:
        return float(self._weights()[0])

    def _weights(self) -> Floats:
        """Lowest power first."""
        check_is_fitted(self)
        if isinstance(self.model_, polynomial.Polynomial):
            return self.model_.coefficients[::-1]
        return np.append(self.model_.b, self.model_.w)


class LeastSquaresClassifier(ClassifierMixin, _Solved):
    """Least squares on one-hot targets, over all monomials of the features up to a total `degree`.

    `coef_` and `intercept_` have a row per class. Two classes have one row: the second's less the first's.
    """

    def __init__(self, degree: int = 1) -> None:
        self.degree = degree

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.model_ = least_squares.fit_classifier(*self._training_rows(X, y), degree=self.degree)
        self.classes_ = self.model_.classes
        weights = self._per_decision(self.model_.weights)
        self.intercept_, self.coef_ = weights[0], weights[1:].T
        return self

    def predict(self, X: ArrayLike) -> Labels:
        query = self._queries(X)
        return self.model_.predict(query)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, (rows, classes). For two classes, (rows,): positive on the side of `classes_[1]`."""
        query = self._queries(X)
        scores = self._per_decision(self.model_.scores(query))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def _per_decision(self, per_class: Floats) -> Floats:
        return np.diff(per_class) if len(self.classes_) == 2 else per_class


class SVMClassifier(ClassifierMixin, _Solved):
    """The support vector machine, solved exactly. `C=None` or `C=inf` is the hard margin.

    The other parameters, and the attributes' signs and layout, are those of scikit-learn's `SVC`.
    More than two classes go one against one, in the order (0, 1), (0, 2), ..., (1, 2), ...
    """

    def __init__(
        self,
        C: float | None = 1.0,
        kernel: str = "linear",
        *,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
    ) -> None:
        self.C, self.kernel, self.gamma, self.degree, self.coef0 = C, kernel, gamma, degree, coef0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, labels = self._training_rows(X, y)
        self.model_ = svm.fit(x, labels, None if math.inf == self.C else self.C, self._kernel(x))
        self._x, self._codes = x, encode_classes(labels)[1]
        self.classes_ = self.model_.classes
        support = self.model_.support
        self.support_: Ints = support[self._codes[support].argsort(kind="stable")]
        self.support_vectors_: Floats = x[self.support_]
        self.n_support_: Ints = np.bincount(self._codes[support], minlength=len(self.classes_))
        self.intercept_: Floats = self._sign * np.array([solution.b for solution in self._solutions])
        return self

    def predict(self, X: ArrayLike) -> Labels:
        query = self._queries(X)
        return self.model_.predict(query)

    def decision_function(self, X: ArrayLike) -> Floats:
        """For two classes f(x), positive on the side of `classes_[1]`.

        For more, (rows, classes): each class's votes, plus less than 1/3 that grows with its summed f(x).
        """
        query = self._queries(X)
        if len(self.classes_) == 2:
            return self.model_.decision_function(query)
        votes, totals = np.zeros((2, len(self.classes_), len(query)))
        for (i, j), pair in self.model_.pairs.items():
            values = pair.solution.decision_function(query)
            for_j = pair.solution.class_codes(values)
            votes[[i, j]] += 1 - for_j, for_j
            totals[[i, j]] += -values, values
        return (votes + totals / (3 * (np.abs(totals) + 1))).T

    @property
    def coef_(self) -> Floats:
        """w, (pairs, features), for the linear kernel."""
        w = [solution.w for solution in self._solutions]
        if w[0] is None:
            raise AttributeError("Only the linear kernel has coef_.")
        return self._sign * np.array(w)

    @property
    def alpha_(self) -> Floats:
        """Every training row's alpha: (rows,) for two classes, and (pairs, rows) for more."""
        alpha = np.zeros((len(self._solutions), len(self._x)))
        for of_pair, pair in zip(alpha, self.model_.pairs.values(), strict=True):
            of_pair[pair.rows] = pair.solution.alpha
        return alpha[0] if len(self.classes_) == 2 else alpha

    @property
    def dual_coef_(self) -> Floats:
        """y alpha, (classes - 1, support vectors): a column has its vector's against each other class."""
        check_is_fitted(self)
        signed = np.zeros((len(self.classes_) - 1, len(self._x)))
        for (i, j), pair in self.model_.pairs.items():
            is_j = self._codes[pair.rows] == j
            signed[np.where(is_j, i, j - 1), pair.rows] = np.where(is_j, 1, -1) * pair.solution.alpha
        return self._sign * signed[:, self.support_] + 0.0

    def certify(self, *classes: object) -> svm.Certificate:
        """The proof that the fit is optimal. With more than two classes, name the two of a pair."""
        check_is_fitted(self)
        codes = sorted({class_code(self.classes_, label, "Each class") for label in classes})
        if len(codes) != 2 and (classes or len(self.classes_) > 2):
            first, second = self.classes_[:2].tolist()
            raise InputError(f"Name two different classes, as in certify({first!r}, {second!r}).")
        i, j = codes or (0, 1)
        pair = self.model_.pairs[i, j]
        return svm.certify(self._x[pair.rows], self.classes_[self._codes[pair.rows]], pair.solution)

    @property
    def _solutions(self) -> list[svm.DualSolution]:
        check_is_fitted(self)
        return [pair.solution for pair in self.model_.pairs.values()]

    @property
    def _sign(self) -> int:
        """With more than two classes, `SVC` takes the first of each pair as +1."""
        return 1 if len(self.classes_) == 2 else -1

    def _kernel(self, x: Floats) -> svm.Kernel:
        check_choice(self.kernel, "kernel", ("linear", "poly", "polynomial", "rbf"))
        gamma = self.gamma
        if isinstance(gamma, str):
            check_choice(gamma, "gamma, unless it is a number,", ("scale", "auto"))
            gamma = svm.default_gamma(x) if gamma == "scale" and self.kernel != "linear" else 1 / x.shape[1]
        name = "polynomial" if self.kernel == "poly" else self.kernel
        return svm.Kernel(name, gamma=gamma, degree=self.degree, coef0=self.coef0)
