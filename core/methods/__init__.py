"""Every method that can be compared. To add one, write a file with a `Method` and list it here."""

from ..inputs import check_choice
from . import baseline, knn, least_squares, linear_regression, linear_svm, polynomial, rbf_svm
from .method import Method

__all__ = ["METHODS", "Method", "named", "suitable"]

METHODS = (
    baseline.MAJORITY,
    baseline.MEAN,
    knn.CLASSIFIER,
    knn.REGRESSOR,
    least_squares.METHOD,
    linear_svm.METHOD,
    rbf_svm.METHOD,
    polynomial.METHOD,
    linear_regression.METHOD,
)


def suitable(task: str, rows: int, features: int, classes: int = 0) -> list[Method]:
    """The methods for `task` that accept this many rows, features and classes; the baseline comes first."""
    return [method for method in _for_task(task).values() if method.suits(rows, features, classes)]


def named(task: str, name: str) -> Method:
    offered = _for_task(task)
    check_choice(name, "The method", list(offered))
    return offered[name]


def _for_task(task: str) -> dict[str, Method]:
    check_choice(task, "task", ("classification", "regression"))
    return {method.name: method for method in METHODS if method.task == task}
